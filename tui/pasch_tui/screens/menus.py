"""The table's help page and its lists to choose from, made of the command records."""

from collections.abc import Callable
from functools import partial

from pasch_rules.core.game import CommandContext
from pasch_rules.core.interpreter import why_not
from pasch_rules.display.elements import Element, Heading, Pair
from pasch_rules.language import N_, _
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import pick
from pasch_rules.prompt.help import all_help, command_help
from pasch_tui.screens.picker import Pick, Picker
from pasch_tui.settings import remember_theme
from pasch_tui.themes import theme_names
from pasch_tui.widgets.advice import Advice
from pasch_tui.widgets.pager import Pager
from pasch_tui.widgets.stack import ScreenStack


def help_page(advice: Advice, typed: str, keys: list[Element]) -> Pager:
    """The command that is being typed, or else what can be done now, and then everything."""
    context = advice.context
    if command := context.game.command(typed.strip().partition(" ")[0]):
        return Pager(_("Help"), command_help(context, command).page)
    now: list[Element] = []
    if question := advice.question:
        now += [question.text, *(Pair(str(c.number), c.label) for c in question.choices if c.open)]
    if step := advice.step:
        now.append(Pair("Enter", step.label) if step.line else step.label)
    if not now:
        peopled = all(context.table.side(side) for side in ("party", "opponents"))
        names = ("check", "contest", "roll", "chapter") if peopled else ("hero", "foe", "import")
        commands = filter(None, map(context.game.command, names))
        now += [Pair(command.word, context.game.examples(command)[0]) for command in commands]
    history = Pair("↑ ↓", _("Recall earlier lines"))
    return Pager(_("Help"), [Heading(_("Now")), *now, *keys, history, *all_help(context).page])


def palette(
    stack: ScreenStack, context: CommandContext, to_prompt: Callable[[str], None]
) -> Picker:
    picks = []
    for command in context.game.commands:
        reason = why_not(context, command)
        detail = _("Not now") + f": {reason}" if reason else command.usage()
        take = partial(to_prompt, f"{command.word} " if command.params else command.word)
        picks.append(
            Pick(command.word, _(command.summary), take, detail, not reason, command.names)
        )
    return Picker(stack, _("Commands"), sorted(picks, key=lambda each: not each.available))


def choose_theme(stack: ScreenStack, typed: str | None) -> None:
    def take(name: str) -> None:
        stack.theme = name
        remember_theme(name)

    if typed:
        options = [Option((name,), name) for name in theme_names()]
        take(pick(typed, options, N_("There is no theme {name}.")).value)
    else:
        picks = [Pick(name, "", partial(take, name)) for name in theme_names()]
        stack.open(Picker(stack, _("Themes"), picks))
