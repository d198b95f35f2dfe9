"""The entries of a session, and the table after each. The log only grows: undo is an entry too."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar

from msgspec import Meta

from pasch_rules.core.event import Event
from pasch_rules.core.game import Game
from pasch_rules.core.table import Table
from pasch_rules.frozen import Count, Frozen, Value

E = TypeVar("E", bound=Event)


class Undone(Event, frozen=True, tag="undo"):
    """Back to the table after entry `to`."""

    to: Count


class Redone(Event, frozen=True, tag="redo"):
    """Forward again to the table after entry `to`."""

    to: Count


class Entry(Frozen, Generic[E], frozen=True):
    time: Annotated[datetime, Meta(tz=True)]
    line: str
    audience: Literal["all", "gm"]
    events: Annotated[tuple[E, ...], Meta(min_length=1)]
    # The hero whose player made it. None is the GM.
    actor: int | None = None


class Moment(NamedTuple):
    table: Table
    # The last entry that counts: this one, unless this one is an undo or a redo.
    tip: int = 0
    # The entry that redo would bring back, paired with the same for the redo after it.
    redo: tuple[int, Any] | None = None


class Log:
    """Entries are numbered from 1. Moment 0 is the empty table."""

    def __init__(self, game: Game, rules: dict[str, Value]) -> None:
        self.game = game
        self.entries: list[Entry[Event]] = []
        self.moments = [Moment(Table(rules=rules))]

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, number: int) -> Entry[Event]:
        return self.entries[number - 1]

    @property
    def now(self) -> Moment:
        return self.moments[-1]

    def table(self, after: int) -> Table:
        return self.moments[after].table

    def earlier(self, number: int) -> int:
        """The entry that this one follows in its story."""
        return self.moments[number - 1].tip

    def append(self, entry: Entry[Event]) -> None:
        """Raises LookupError or ValueError, and adds nothing, if the entry does not fit."""
        first, now = entry.events[0], self.now
        if isinstance(first, Undone):
            moment = self.moments[first.to]._replace(redo=(now.tip, now.redo))
        elif isinstance(first, Redone):
            moment = self.moments[first.to]._replace(redo=now.redo[1] if now.redo else None)
        else:
            moment = Moment(_checked(now.table, entry.events), len(self.moments))
        self.entries.append(entry)
        self.moments.append(moment)

    def snapshot(self) -> "Log":
        """A copy that another thread can read while this one grows."""
        log = Log(self.game, {})
        log.entries, log.moments = self.entries[:], self.moments[:]
        return log

    def cut(self, length: int) -> None:
        """Forget entries that could not be saved."""
        del self.entries[length:], self.moments[length + 1 :]

    def story(self, at: int | None = None) -> list[int]:
        """The entries that count at this moment, without what was undone."""
        numbers = []
        number = (self.now if at is None else self.moments[at]).tip
        while number:
            numbers.append(number)
            number = self.moments[number - 1].tip
        return numbers[::-1]


def _checked(table: Table, events: Iterable[Event]) -> Table:
    for event in events:
        before, table = table, event.apply(table)
        for who in event.about():
            if who not in table.characters and who not in before.characters:
                raise LookupError(who)
    return table
