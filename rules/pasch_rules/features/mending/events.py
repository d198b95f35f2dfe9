"""The request to mend, and the event that stores each entry that a mend changes."""

from collections.abc import Iterable, Sequence
from typing import Annotated, ClassVar, Generic, Literal, Self, TypeVar

from msgspec import Meta

from pasch_rules.core.event import Audience, Event, EventContext, Inputs
from pasch_rules.core.requests import Request
from pasch_rules.display.elements import Row
from pasch_rules.frozen import Count, Frozen, replace
from pasch_rules.language import N_, _, ngettext
from pasch_rules.text import listing

MendKind = Literal["edit", "share", "unshare", "strike", "amend"]


class Mend(Request, frozen=True):
    """Change or strike earlier entries."""

    how: MendKind
    entries: tuple[int, ...]
    # The new words, or the new command.
    text: str = ""

    @property
    def lacks_text(self) -> bool:
        return self.how in ("edit", "amend") and not self.text


E = TypeVar("E", bound=Event)

_DONE = {
    "edit": N_("Entry {n} is edited"),
    "share": N_("Entry {n} is shown to the players"),
    "unshare": N_("Entry {n} is taken from the players"),
    "amend": N_("Entry {n} is amended"),
}


class Rewritten(Frozen, Generic[E], frozen=True):
    """An earlier entry as it now stands. Without events it is struck."""

    entry: Count
    events: tuple[E, ...] = ()
    audience: Audience = "gm"
    # Empty if it stays as it was.
    line: str = ""
    inputs: Inputs | None = None


class Mended(Event, Generic[E], frozen=True, tag="mend"):
    """A mend. The GM named its `targets`, and `entries` also has later ones that changed too."""

    topic: ClassVar[str] = "mend"
    how: MendKind
    targets: Annotated[tuple[Count, ...], Meta(min_length=1)]
    entries: Annotated[tuple[Rewritten[E], ...], Meta(min_length=1)]

    def renumbered(self, numbers: Sequence[int]) -> Self:
        """Return the mend for a repaired file, in which entry n has become `numbers[n]`."""

        def is_kept(entry: int) -> bool:
            return numbers[entry] != numbers[entry - 1]

        targets = tuple(numbers[target] for target in self.targets if is_kept(target))
        if not targets:
            raise LookupError("the entry is lost")
        entries = [replace(e, entry=numbers[e.entry]) for e in self.entries if is_kept(e.entry)]
        return replace(self, targets=targets, entries=tuple(entries))

    def sentence(self) -> str:
        numbers = listing(map(str, self.targets))
        if self.how == "strike":
            count = len(self.targets)
            return ngettext(
                "Entry {numbers} is struck", "Entries {numbers} are struck", count, numbers=numbers
            )
        return _(_DONE[self.how], n=numbers)

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(self.sentence(), tone="dim")
