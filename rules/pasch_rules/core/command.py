"""Declaring a command, and the three that the interpreter itself understands."""

from collections.abc import Callable, Sequence
from typing import Literal, TypedDict, TypeVar, Unpack

from pasch_rules.core.feature import Outcome
from pasch_rules.core.game import Command, CommandContext
from pasch_rules.core.requests import NothingToDo
from pasch_rules.display.elements import Answer, Element
from pasch_rules.language import N_, _
from pasch_rules.parsing.params import Text
from pasch_rules.parsing.parser import Args
from pasch_rules.parsing.record import CommandRecord
from pasch_rules.refusal import Refused

A = TypeVar("A", bound=Args)
Decider = Callable[[CommandContext, A], Outcome]


class CommandOptions(TypedDict, total=False):
    """The optional fields of a command. `CommandRecord` explains them."""

    given: Sequence[str]
    waits: bool
    quiet: bool
    secret: bool
    odds_anytime: bool
    previews_log: bool
    house: str
    unavailable: Callable[[CommandContext], str | None]
    details: Callable[[CommandContext], Sequence[Element]]
    ladder: Sequence[str]
    listed: bool
    shorthand: Literal["", "check", "attack"]


def command(
    names: str,
    args: type[A],
    *,
    summary: str,
    examples: Sequence[str],
    preview: Callable[[CommandContext, A], str] | None = None,
    odds: Callable[[CommandContext, A], Answer] | None = None,
    expand: Callable[[CommandContext, A, str], str] | None = None,
    awaits_faces: Callable[[CommandContext, A], bool] | None = None,
    **settings: Unpack[CommandOptions],
) -> Callable[[Decider[A]], Command]:
    """Make a record of a handler. mypy checks that it, `preview` and `odds` all take `args`."""

    def record(decide: Decider[A]) -> Command:
        words = tuple(names.split())
        return CommandRecord(
            words,
            args,
            decide,
            preview,
            odds,
            summary,
            examples,
            expand=expand,
            awaits_faces=awaits_faces,
            **settings,
        )

    return record


class _Prefix(Args):
    rest = Text(N_("COMMAND"))


def _needs_a_command(context: CommandContext, args: _Prefix) -> Outcome:
    raise Refused(_("Next comes {what}.", what=_("COMMAND")))


SECRET = command(
    "secret geheim",
    _Prefix,
    summary=N_("Keep a roll, a check, a foe or an import from the players"),
    examples=[N_("secret roll 1d6 Ambush"), N_("secret foe Witch: {sheet}")],
    house=N_("A secret check leaves no trace: it earns nothing, spends nothing and asks nothing."),
    quiet=True,
)(_needs_a_command)

ODDS = command(
    "odds chancen o",
    _Prefix,
    summary=N_("The chances of a check, roll, exchange or contest, without rolling"),
    examples=[N_("odds roll 3d6")],
    quiet=True,
)(_needs_a_command)

DONE = command(
    "done fertig",
    Args,
    summary=N_("Take the default of the open question"),
    examples=[N_("done")],
    quiet=True,
)(lambda context, args: NothingToDo(_("No question is open.")))
