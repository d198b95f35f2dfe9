"""The table's help page and its lists to choose from, made of the command records."""

from collections.abc import Callable
from functools import partial

from pasch_rules.commands.names import Option
from pasch_rules.commands.params import pick
from pasch_rules.language import N_, _
from pasch_rules.table.game import Turn
from pasch_rules.table.help import all_help, command_help
from pasch_rules.table.interpreter import why_not
from pasch_rules.views import Element, Heading, Pair
from pasch_tui.screens.advice import Advice
from pasch_tui.screens.pager import Pager
from pasch_tui.screens.picker import Pick, Picker
from pasch_tui.screens.stage import Stage
from pasch_tui.settings import remember_theme
from pasch_tui.themes import theme_names


def help_page(advice: Advice, typed: str, keys: list[Element]) -> Pager:
    """The command that is being typed, or else what can be done now, and then everything."""
    turn = advice.turn
    if command := turn.game.command(typed.strip().partition(" ")[0]):
        return Pager(_("Help"), command_help(turn, command).page)
    now: list[Element] = []
    if question := advice.question:
        now += [question.text, *(Pair(str(c.number), c.label) for c in question.choices if c.open)]
    if step := advice.step:
        now.append(Pair("Enter", step.label) if step.line else step.label)
    if not now:
        peopled = all(turn.table.side(side) for side in ("party", "opponents"))
        names = ("check", "contest", "roll", "chapter") if peopled else ("hero", "foe", "import")
        commands = filter(None, map(turn.game.command, names))
        now += [Pair(command.word, command.examples_in(turn.game)[0]) for command in commands]
    history = Pair("↑ ↓", _("Recall earlier lines"))
    return Pager(_("Help"), [Heading(_("Now")), *now, *keys, history, *all_help(turn).page])


def palette(stage: Stage, turn: Turn, to_prompt: Callable[[str], None]) -> Picker:
    picks = []
    for command in turn.game.commands:
        reason = why_not(turn, command)
        detail = _("Not now") + f": {reason}" if reason else command.usage()
        take = partial(to_prompt, command.word + " " * bool(command.params))
        picks.append(
            Pick(command.word, _(command.summary), take, detail, not reason, command.names)
        )
    return Picker(stage, _("Commands"), sorted(picks, key=lambda each: not each.available))


def choose_theme(stage: Stage, typed: str | None) -> None:
    def take(name: str) -> None:
        stage.theme = name
        remember_theme(name)

    if typed:
        options = [Option((name,), name) for name in theme_names()]
        take(pick(typed, options, N_("There is no theme {name}.")).value)
    else:
        picks = [Pick(name, "", partial(take, name)) for name in theme_names()]
        stage.open(Picker(stage, _("Themes"), picks))
