"""The entries of a session, and the table after each. The log only grows: undo is an entry too.

`entries` and `moments` are as they were played. All else gives the story as it is mended now.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar

from msgspec import Meta

from pasch_rules.core.carry import Carried
from pasch_rules.core.event import Event
from pasch_rules.core.game import Game
from pasch_rules.core.table import Table
from pasch_rules.features.mending.events import Mended
from pasch_rules.frozen import Count, Frozen, Value, replace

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


class Revision(Frozen, frozen=True):
    """What all mends so far have made of the entries before them."""

    entries: dict[int, Entry[Event]] = {}
    # Each struck entry, with the table that it last stood on.
    struck: dict[int, Table] = {}
    # For each entry that the GM has mended, the entries that did it.
    mends: dict[int, tuple[int, ...]] = {}
    # The table after each entry that was not undone, up to the latest mend.
    tables: dict[int, Table] = {}

    def aside(self) -> set[int]:
        """The entries that are no part of the story: the mends, and what they struck."""
        return {*self.struck, *(number for mends in self.mends.values() for number in mends)}


class Moment(NamedTuple):
    table: Table
    # The last entry that counts: this one, unless this one is an undo or a redo.
    tip: int = 0
    # The entry that redo would bring back, paired with the same for the redo after it.
    redo: tuple[int, Any] | None = None
    revision: Revision = Revision()


class Foreseen(NamedTuple):
    """A mend's tables, which were worked out when it was tried at this moment."""

    moment: Moment
    mend: Mended[Event]
    tables: dict[int, Table]


class Log:
    """Entries are numbered from 1. Moment 0 is the empty table."""

    def __init__(self, game: Game, rules: dict[str, Value]) -> None:
        self.game = game
        self.entries: list[Entry[Event]] = []
        self.moments = [Moment(Table(rules=rules))]
        self.foreseen: Foreseen | None = None

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, number: int) -> Entry[Event]:
        return self.moments[-1].revision.entries.get(number) or self.entries[number - 1]

    @property
    def now(self) -> Moment:
        return self.moments[-1]

    def table(self, after: int) -> Table:
        """It holds nothing that has been struck or reworded since."""
        moment, revision = self.moments[after], self.moments[-1].revision
        if moment.revision is revision or not revision.tables:
            return moment.table
        number = moment.tip
        while number not in revision.tables:
            number = self.earlier(number)
        return revision.tables[number]

    def before(self, number: int) -> Table:
        """The table to tell an entry on, also one that is struck or undone."""
        revision = self.now.revision
        if number in revision.tables:
            return revision.struck.get(number) or revision.tables[self.earlier(number)]
        return self.moments[number - 1].table

    def earlier(self, number: int) -> int:
        """The entry that this one follows in its story."""
        return self.moments[number - 1].tip

    def mend_at(self, number: int) -> Mended[Event] | None:
        first = self.entries[number - 1].events[0]
        return first if isinstance(first, Mended) else None

    def append(self, entry: Entry[Event]) -> None:
        """Raises LookupError or ValueError, and adds nothing, if the entry does not fit."""
        first, now = entry.events[0], self.now
        if isinstance(first, Undone):
            moment = self.moments[first.to]._replace(redo=(now.tip, now.redo))
        elif isinstance(first, Redone):
            moment = self.moments[first.to]._replace(redo=now.redo[1] if now.redo else None)
        elif isinstance(first, Mended):
            revision = self._revised(first)
            moment = Moment(revision.tables[now.tip], len(self.moments), None, revision)
        else:
            table = _checked(now.table, entry.events)
            moment = Moment(table, len(self.moments), None, now.revision)
        self.entries.append(entry)
        self.moments.append(moment)

    def _revised(self, mend: Mended[Event]) -> Revision:
        old, own = self.now.revision, len(self.moments)
        entries, struck, mends = dict(old.entries), dict(old.struck), dict(old.mends)
        numbers = self.played()
        tables = {0: self.moments[0].table} | {n: self.moments[n].table for n in numbers}
        tables |= old.tables
        for number in (*mend.targets, *(each.entry for each in mend.entries)):
            if not number or number not in tables or isinstance(self[number].events[0], Carried):
                raise LookupError(number)
        for each in mend.entries:
            was = self[each.entry]
            if each.events:
                line = each.line or was.line
                entries[each.entry] = replace(
                    was, line=line, audience=each.audience, events=each.events
                )
                struck.pop(each.entry, None)
            else:
                struck[each.entry] = self.before(each.entry)
        for target in mend.targets:
            mends[target] = (*mends.get(target, ()), own)
            if taken_back := self.mend_at(target):
                struck[target] = self.before(target)
                mends |= {n: mends[n][:-1] for n in taken_back.targets}
        revision = Revision(entries, struck, mends, tables)
        if (known := self.foreseen) and known.moment is self.now and known.mend is mend:
            tables |= known.tables
        else:
            self._apply_again(revision, numbers, [each.entry for each in mend.entries])
        tables[own] = tables[self.now.tip]
        return revision

    def _apply_again(self, revision: Revision, numbers: list[int], changed: list[int]) -> None:
        """Fill in the tables from the first changed entry, until they are as they were."""
        tables, first, last = revision.tables, min(changed), max(changed)
        table = tables[self.earlier(first)]
        for number in numbers[numbers.index(first) :]:
            if number not in revision.struck:
                entry = revision.entries.get(number) or self.entries[number - 1]
                table = _checked(table, entry.events)
            if number >= last and table == tables[number]:
                return
            tables[number] = table

    def up_to(self, at: int) -> list[Entry[Event]]:
        """Entries that lead to the table after this one. A later mend is worked into them."""
        revision = self.now.revision
        if self.moments[at].revision is revision or self.moments[at].tip not in revision.tables:
            return self.entries[:at]
        return [self[number] for number in self.story(at)]

    def snapshot(self) -> "Log":
        """A copy that another thread can read while this one grows."""
        log = Log(self.game, {})
        log.entries, log.moments = self.entries[:], self.moments[:]
        return log

    def cut(self, length: int) -> None:
        """Forget entries that could not be saved."""
        del self.entries[length:], self.moments[length + 1 :]

    def played(self, at: int | None = None) -> list[int]:
        """The entries that were not undone at this moment, with mends and what they struck."""
        numbers, moments = [], self.moments
        number = (self.now if at is None else moments[at]).tip
        while number:
            numbers.append(number)
            number = moments[number - 1].tip
        return numbers[::-1]

    def story(self, at: int | None = None) -> list[int]:
        """The entries that count: nothing undone or struck, and no mend."""
        aside = self.now.revision.aside()
        return [number for number in self.played(at) if number not in aside]


def _checked(table: Table, events: Iterable[Event]) -> Table:
    for event in events:
        before, table = table, event.apply(table)
        for who in event.about():
            if who not in table.characters and who not in before.characters:
                raise LookupError(who)
    return table
