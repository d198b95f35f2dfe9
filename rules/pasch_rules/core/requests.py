"""What a command asks for that needs the log, a file or the screen.

The layer that has it matches on these unions, so mypy fails on a request without a handler.
"""

from collections.abc import Callable
from typing import Literal

from pasch_rules.display.elements import Answer
from pasch_rules.frozen import Frozen

EXPORT_FORMATS = ("md", "html", "txt", "csv", "roster")


class Undo(Frozen, frozen=True):
    pass


class Redo(Frozen, frozen=True):
    pass


Mending = Literal["edit", "share", "unshare", "strike", "amend"]


class Mend(Frozen, frozen=True):
    how: Mending
    entries: tuple[int, ...]
    # The new words, or the new command.
    text: str = ""

    @property
    def lacks_text(self) -> bool:
        return self.how in ("edit", "amend") and not self.text


class Prefill(Frozen, frozen=True):
    """A line for the prompt, which the GM finishes."""

    line: str


class Show(Frozen, frozen=True):
    who: int | None


class Stats(Frozen, frozen=True):
    pass


class Import(Frozen, frozen=True):
    file: str


class Export(Frozen, frozen=True):
    format: str
    players: bool
    file: str | None
    short: bool = False
    campaign: bool = False


class CopyRecap(Frozen, frozen=True):
    pass


class LoadAdventure(Frozen, frozen=True):
    file: str


class Keep(Frozen, frozen=True):
    whos: tuple[int, ...]


class Find(Frozen, frozen=True):
    words: str


class NothingToDo(Frozen, frozen=True):
    message: str


class Slow(Frozen, frozen=True):
    """An answer that may take a while, so that a screen works it out off the key path."""

    title: str
    work: Callable[[], Answer]


class Replay(Frozen, frozen=True):
    pass


class Theme(Frozen, frozen=True):
    name: str | None


class ToClipboard(Frozen, frozen=True):
    text: str


class Invite(Frozen, frozen=True):
    lan: bool = False
    port: int | None = None


class EndInvitation(Frozen, frozen=True):
    pass


class NewLink(Frozen, frozen=True):
    """For a hero, or else for those who watch."""

    who: int | None


class Quit(Frozen, frozen=True):
    pass


ScreenRequest = (
    Prefill | Slow | Replay | Theme | ToClipboard | Invite | EndInvitation | NewLink | Quit
)
FileRequest = Import | Export | CopyRecap | LoadAdventure | Keep | Find
Request = Undo | Redo | Mend | Show | Stats | FileRequest | NothingToDo | ScreenRequest
