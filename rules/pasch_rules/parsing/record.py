"""One record a command. It feeds the parser, completion, hints, help, palette and docs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from pasch_rules.display.elements import Answer
from pasch_rules.language import _, spoken
from pasch_rules.parsing.parser import Param, usage_of

if TYPE_CHECKING:
    from pasch_rules.core.event import Event
    from pasch_rules.core.game import Game
    from pasch_rules.core.table import Table


class Request(NamedTuple):
    """A command that needs the log, a file or the screen. The layer that has it carries it out."""

    name: str
    values: dict[str, Any]


Decide = Callable[..., "Sequence[Event] | Answer | Request"]


@dataclass(frozen=True, eq=False)
class Command:
    # English, German, then the short forms. All are declared, so no new command steals one.
    names: tuple[str, ...]
    params: Sequence[Param]
    summary: str
    # {sheet} and {trait} stand for the game's samples. `given` is played before an example.
    examples: Sequence[str]
    decide: Decide
    given: Sequence[str] = ()
    # Waits while a question blocks.
    waits: bool = False
    # Leaves a question that does not block open: it looks, notes or answers.
    quiet: bool = False
    # May follow `secret`.
    secret: bool = False
    # Has odds even while it is unavailable.
    imagines: bool = False
    # Whether the hint line may show the log's lines for it beforehand.
    foretold: bool = True
    # The guess of ours that it follows.
    house: str = ""
    unavailable: Callable[[Table], str | None] | None = None
    preview: Callable[..., str] | None = None
    odds: Callable[..., Answer] | None = None
    # Endings to show the odds of while the last parameter is still missing.
    ladder: Sequence[str] = ()

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def word(self) -> str:
        return spoken(*self.names[:2])

    def why_not(self, table: Table) -> str | None:
        return self.unavailable(table) if self.unavailable else None

    def usage(self) -> str:
        return f"{self.word} {usage_of(self.params)}".strip()

    def examples_in(self, game: Game) -> list[str]:
        return [game.with_samples(_(example)) for example in self.examples]


def command(
    names: str, *params: Param, summary: str, examples: Sequence[str], **more: Any
) -> Callable[[Decide], Command]:
    """Make a record of a function that takes the turn and the parameters' values."""
    return lambda decide: Command(tuple(names.split()), params, summary, examples, decide, **more)
