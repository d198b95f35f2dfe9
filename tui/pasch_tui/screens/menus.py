"""The table's help page and its lists to choose from, made of the command records."""

from collections.abc import Callable
from functools import partial

from pasch_rules.core.game import CommandContext
from pasch_rules.core.interpreter import why_not
from pasch_rules.display.elements import Element, Heading, Pair
from pasch_rules.features.help import all_help, command_help, grouped_commands
from pasch_rules.language import N_, _
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import pick
from pasch_tui.advice import Advice
from pasch_tui.app import THEMES, PaschApp
from pasch_tui.screens.picker import Picker
from pasch_tui.settings import remember_theme
from pasch_tui.widgets.choices import Pick
from pasch_tui.widgets.page import Page


def help_page(advice: Advice, typed: str, keys: list[Element]) -> Page:
    """Return help on the command that is being typed, or else on the moment and on everything."""
    context = advice.context
    if command := context.game.command(typed.strip().partition(" ")[0]):
        return Page(_("Help"), command_help(context, command).page)
    now: list[Element] = []
    if question := advice.question:
        now += [question.text, *(Pair(str(c.number), c.label) for c in question.choices if c.open)]
    if step := advice.step:
        now.append(Pair("Enter", step.label) if step.line else step.label)
    page = [*all_help(context).page, *keys, Pair("↑ ↓", _("Recall earlier lines"))]
    if now:
        # The first commands come before it, so that all of them are in sight at 80x24.
        second = [place for place, each in enumerate(page) if isinstance(each, Heading)][1]
        page[second:second] = [Heading(_("Now")), *now]
    return Page(_("Help"), page)


def palette(context: CommandContext, to_prompt: Callable[[str], None]) -> Picker:
    picks = []
    for group, commands in grouped_commands(context.game):
        for command in commands:
            reason = why_not(context, command)
            detail = _("Not now") + f": {reason}" if reason else command.usage()
            take = partial(to_prompt, f"{command.word} " if command.params else command.word)
            words = (command.word, _(command.summary))
            picks.append(Pick(*words, take, detail, not reason, command.names, _(group.title)))
    return Picker(_("Commands"), picks)


def choose_theme(app: PaschApp, typed: str | None) -> None:
    def take(name: str) -> None:
        app.theme = name
        remember_theme(name)

    if typed:
        options = [Option((name,), name) for name in THEMES]
        take(pick(typed, options, N_("There is no theme {name}.")).value)
    else:
        picks = [Pick(name, "", partial(take, name)) for name in THEMES]
        app.push_screen(Picker(_("Themes"), picks))
