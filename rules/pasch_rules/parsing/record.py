"""One record a command. It feeds the parser, completion, hints, help, palette and docs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from pasch_rules.display.elements import Answer, Element
from pasch_rules.language import spoken
from pasch_rules.parsing.params import Faces
from pasch_rules.parsing.parser import Args, Param, usage_of

# What a command is given besides its line, and what it gives back.
Given = TypeVar("Given")
Returned = TypeVar("Returned")


@dataclass(frozen=True, eq=False)
class CommandRecord(Generic[Given, Returned]):
    """All that is known of one command. `core.command.command` makes it."""

    # English, German, then the short forms. All are declared, so no new command steals one.
    names: tuple[str, ...]
    args: type[Args]
    decide: Callable[[Given, Any], Returned]
    preview: Callable[[Given, Any], str] | None
    odds: Callable[[Given, Any], Answer] | None
    summary: str
    # {sheet} and {trait} stand for the game's samples. `given` is played before an example.
    examples: Sequence[str]
    given: Sequence[str] = ()
    # Waits while a question blocks.
    waits: bool = False
    # Leaves a question that does not block open: it looks, notes or answers.
    quiet: bool = False
    # May follow `secret`.
    secret: bool = False
    # Has odds even while it is unavailable.
    odds_anytime: bool = False
    # Whether the hint line may show the log's lines for it beforehand.
    previews_log: bool = True
    # The guess of ours that it follows.
    house: str = ""
    unavailable: Callable[[Given], str | None] | None = None
    # Further lines for its page of the help.
    details: Callable[[Given], Sequence[Element]] | None = None
    # Endings to show the odds of while the last parameter is still missing.
    ladder: Sequence[str] = ()
    # An unlisted command plays, but help and suggestions leave it out.
    listed: bool = True
    # What it stands for at the prompt, where a line may leave the command out.
    shorthand: Literal["", "check", "attack"] = ""
    # Returns the text after the command's word with what was left out put in. That is logged.
    expand: Callable[[Given, Any, str], str] | None = None
    # Whether the prompt should wait for more real dice, such as the damage after a hit.
    awaits_faces: Callable[[Given, Any], bool] | None = None

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def word(self) -> str:
        return spoken(*self.names[:2])

    @property
    def params(self) -> Sequence[Param[object]]:
        return self.args.params

    @property
    def faces(self) -> Faces | None:
        """Return the parameter that takes real dice, if it rolls any."""
        return next((param for param in self.params if isinstance(param, Faces)), None)

    def usage(self) -> str:
        return f"{self.word} {usage_of(self.params)}".strip()
