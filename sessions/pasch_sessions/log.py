"""The entries of a session, and the table after each. The log only grows: undo is an entry too.

`entries` and `moments` are as they were played. All else gives the story as it is mended now.
After a mend, tables are worked out when they are asked for, so that opening a file with many mends
applies each entry once.
"""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, Generic, NamedTuple, TypeVar, cast

from msgspec import Meta, Struct

from pasch_rules import limits
from pasch_rules.core.carry import Carried
from pasch_rules.core.event import Audience, Event, Inputs, tell
from pasch_rules.core.game import Game
from pasch_rules.core.table import Table
from pasch_rules.features.mending.events import Mended, MendKind, Rewritten
from pasch_rules.frozen import Count, Frozen, Value, replace
from pasch_rules.language import _, ngettext
from pasch_rules.refusal import Refused
from pasch_rules.text import dotted

E = TypeVar("E", bound=Event)


class Undone(Event, frozen=True, tag="undo"):
    """Goes back to the table after entry `to`."""

    to: Count


class Redone(Event, frozen=True, tag="redo"):
    """Goes forward again to the table after entry `to`."""

    to: Count


_NEVER_MENDED = (Carried, Undone, Redone)


class Entry(Frozen, Generic[E], frozen=True):
    """One command that changed something, as it is saved."""

    time: Annotated[datetime, Meta(tz=True)]
    line: str
    audience: Audience
    events: Annotated[tuple[E, ...], Meta(min_length=1)]
    # The hero whose player made it. None is the GM.
    actor: int | None = None
    # None in an older save, and for a command that read a file.
    inputs: Inputs | None = None


class Misfit(Refused, LookupError):
    """An entry cannot be applied to its table, which only happens in a damaged file."""

    def __init__(self, number: int | str) -> None:
        super().__init__(_("entry {n}: {cause}", n=number, cause=_("it does not fit")))


class StoryNode(Struct, eq=False, frozen=True):
    """An entry as it was played, linked to the one that it follows in its story."""

    number: int
    events: tuple[Event, ...] = ()
    inputs: Inputs | None = None
    previous: StoryNode | None = None

    def path(self, first: int = 1) -> list[StoryNode]:
        """Return the nodes that lead to this one, from the entry `first` on."""
        nodes, node = [], self
        while node.previous and node.number >= first:
            nodes.append(node)
            node = node.previous
        return nodes[::-1]


class Corrections(Struct):
    """What a series of mends has done to the entries before them, by their numbers."""

    rewritten: dict[int, Rewritten[Event]] = {}
    # Each struck entry, with the last revision in which it counted.
    struck: dict[int, Revision] = {}
    # For each entry that the GM has mended, the entries that did it.
    mends: dict[int, tuple[int, ...]] = {}
    # For each mend, the entries that the GM named in it.
    targets: dict[int, tuple[int, ...]] = {}

    def add(self, number: int, mend: Mended[Event], before: Revision) -> None:
        for each in mend.entries:
            if not each.events:
                self.struck[each.entry] = before
                continue
            earlier = self.rewritten.get(each.entry, each)
            self.rewritten[each.entry] = replace(each, line=each.line or earlier.line)
            self.struck.pop(each.entry, None)
        for target in mend.targets:
            self.mends[target] = (*self.mends.get(target, ()), number)
            for restored in self.targets.get(target, ()):
                self.struck[target] = before
                self.mends[restored] = self.mends[restored][:-1]
        self.targets[number] = mend.targets

    def aside(self) -> set[int]:
        """Return the entries that are no part of the story: the mends, and what they struck."""
        return {*self.struck, *self.targets}


class Revision:
    """The story after a series of mends, and a cache of its tables. `node` is the last mend."""

    def __init__(self, node: StoryNode, parent: Revision | None = None) -> None:
        self.node, self.parent = node, parent
        self.cache: dict[StoryNode, Table] = {}
        # Before entry `_first_changed`, all tables are those of the story without mends.
        self._unmended: Revision = parent._unmended if parent else self
        self._first_changed: int = limits.ENTRIES
        if parent:
            self._first_changed = min(parent._first_changed, *(e.entry for e in self.mend.entries))

    @property
    def mend(self) -> Mended[Event]:
        return cast("Mended[Event]", self.node.events[0])

    @cached_property
    def corrections(self) -> Corrections:
        series, corrections = [self], Corrections()
        while parent := series[-1].parent:
            series.append(parent)
        for before, after in pairwise(reversed(series)):
            corrections.add(after.node.number, after.mend, before)
        return corrections

    @cached_property
    def played(self) -> frozenset[int]:
        """The entries up to the last mend that were not undone."""
        return frozenset([0, *(node.number for node in self.node.path())])

    def table(self, after: StoryNode, cache_all: bool = False) -> Table:
        """Return the table after an entry, by applying the entries since the last known one."""
        pending, node = [], after
        while not (table := self._known(node)):
            pending.append(node)
            assert node.previous
            node = node.previous
        for node in reversed(pending):
            if node.number not in self.corrections.struck:
                events = self.corrections.rewritten.get(node.number, node).events
                table = apply_checked(table, events, node.number)
            if cache_all or node is after:
                self.cache[node] = table
        return table

    def _known(self, node: StoryNode) -> Table | None:
        return (self._unmended if node.number < self._first_changed else self).cache.get(node)


class Moment(NamedTuple):
    """The session as it stood after one entry."""

    # The last entry that counts: this one, unless this one is an undo or a redo.
    node: StoryNode
    revision: Revision
    # The entry that redo would bring back, paired with the same for the redo after it.
    redo: tuple[int, Any] | None = None

    @property
    def tip(self) -> int:
        return self.node.number

    @property
    def table(self) -> Table:
        return self.revision.table(self.node)


class Log:
    """Entries are numbered from 1. Moment 0 is the empty table."""

    def __init__(self, game: Game, rules: dict[str, Value]) -> None:
        start = StoryNode(0)
        self.game = game
        self.entries: list[Entry[Event]] = []
        self.moments = [Moment(start, Revision(start))]
        self.now.revision.cache[start] = Table(rules=rules)
        # A mend that is about to be appended, with the tables that planning it has found.
        self.planned: tuple[Mended[Event], dict[StoryNode, Table]] | None = None

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, number: int) -> Entry[Event]:
        entry = self.entries[number - 1]
        if new := self.corrections.rewritten.get(number):
            line = new.line or entry.line
            return Entry(entry.time, line, new.audience, new.events, entry.actor, new.inputs)
        return entry

    @property
    def now(self) -> Moment:
        return self.moments[-1]

    @property
    def corrections(self) -> Corrections:
        return self.moments[-1].revision.corrections

    def no_such_entry(self, number: int) -> Refused:
        return Refused(
            ngettext(
                "There is no entry {at}: this session has {n} entry.",
                "There is no entry {at}: this session has {n} entries.",
                len(self),
                at=number,
            )
        )

    def was_undone(self, number: int) -> bool:
        """Return whether this moment was undone before the latest mend, which so passed it by."""
        moment, revision = self.moments[number], self.now.revision
        return moment.revision is not revision and moment.tip not in revision.played

    def table(self, after: int) -> Table:
        """Return the table after an entry, without anything that was struck or reworded since."""
        revision = self.now.revision
        while revision.parent and self.was_undone(after):
            after = self.earlier(self.moments[after].tip)
        return revision.table(self.moments[after].node, cache_all=True)

    def before(self, number: int) -> Table:
        """Return the table to tell an entry on, also one that is struck or undone."""
        revision, previous = self.now.revision, self.moments[number - 1]
        if last_counted := self.corrections.struck.get(number):
            return last_counted.table(previous.node)
        if number in revision.played:
            return revision.table(previous.node, cache_all=True)
        return previous.table

    def earlier(self, number: int) -> int:
        """Return the entry that this one follows in its story."""
        return self.moments[number - 1].node.number

    def gist(self, number: int) -> str:
        """Return an entry in one line: its first rows, or else its command."""
        return (
            summarize_events(self.game, self.before(number), self[number].events)
            or self[number].line
        )

    def mend_at(self, number: int) -> Mended[Event] | None:
        first = self.entries[number - 1].events[0]
        return first if isinstance(first, Mended) else None

    def mend_kinds(self, number: int) -> list[MendKind]:
        """Return how the GM has mended an entry, oldest first."""
        mends = map(self.mend_at, self.corrections.mends.get(number, ()))
        return [mend.how for mend in mends if mend]

    def append(self, entry: Entry[Event]) -> None:
        """Add an entry. If it does not fit, raise LookupError and add nothing."""
        moment = self._moment_after(entry)
        moment.revision.table(moment.node, cache_all=True)
        self.entries.append(entry)
        self.moments.append(moment)

    def extend(self, entries: Iterable[Entry[Event]]) -> None:
        """Add saved entries, and check each once. After an error the caller cuts the log back."""
        known = len(self)
        for entry in entries:
            moment = self._moment_after(entry)
            node, revision, _redo = moment
            if not revision.parent and node.previous and node not in revision.cache:
                before = revision.cache[node.previous]
                revision.cache[node] = apply_checked(before, node.events, node.number)
            self.entries.append(entry)
            self.moments.append(moment)
        if self.now.revision.parent:
            self.now.revision.table(self.now.node, cache_all=True)
            for number in sorted(set(range(known + 1, len(self) + 1)) - set(self.story())):
                self._check_outside_story(number)

    def _check_outside_story(self, number: int) -> None:
        """Check a struck or undone entry. Its own table is slow to get, so try today's first."""
        events, previous = self[number].events, self.moments[number - 1].node
        try:
            apply_checked(self.now.revision.table(previous, cache_all=True), events, number)
        except Misfit:
            apply_checked(self.before(number), events, number)

    def _moment_after(self, entry: Entry[Event]) -> Moment:
        first, now = entry.events[0], self.moments[-1]
        if isinstance(first, Undone):
            return self.moments[first.to]._replace(redo=(now.tip, now.redo))
        if isinstance(first, Redone):
            return self.moments[first.to]._replace(redo=now.redo[1] if now.redo else None)
        node = StoryNode(len(self.moments), entry.events, entry.inputs, now.node)
        if not isinstance(first, Mended):
            return Moment(node, now.revision)
        for number in (*first.targets, *(each.entry for each in first.entries)):
            if not number or isinstance(self.entries[number - 1].events[0], _NEVER_MENDED):
                raise LookupError(number)
        revision = Revision(node, now.revision)
        if self.planned and self.planned[0] is first:
            revision.cache = self.planned[1]
        return Moment(node, revision)

    def up_to(self, at: int) -> list[Entry[Event]]:
        """Return entries that lead to the table after this one, with later mends worked in."""
        if self.moments[at].revision is self.now.revision or self.was_undone(at):
            return self.entries[:at]
        return [self[number] for number in self.story(at)]

    def snapshot(self) -> Log:
        """Return a copy that another thread can read while this one grows."""
        log = Log(self.game, {})
        log.entries, log.moments = self.entries[:], self.moments[:]
        return log

    def cut(self, length: int) -> None:
        """Forget the entries after the first `length`, which could not be saved."""
        del self.entries[length:], self.moments[length + 1 :]

    def played(self, at: int | None = None) -> list[int]:
        """Return the entries that were not undone at a moment, with mends and what they struck."""
        return [node.number for node in self.moments[-1 if at is None else at].node.path()]

    def story(self, at: int | None = None) -> list[int]:
        """Return the entries that count: nothing undone or struck, and no mend."""
        aside = self.corrections.aside()
        return [number for number in self.played(at) if number not in aside]


def summarize_events(game: Game, before: Table, events: Iterable[Event]) -> str:
    """Return the first two rows of these events as one line."""
    return dotted(*(row.sentence() for row in tell(game, before, events)[:2]))


def apply_checked(table: Table, events: Iterable[Event], number: int) -> Table:
    """Apply the events of an entry, and check that all whom they concern are at the table."""
    try:
        for event in events:
            before, table = table, event.apply(table)
            for who in event.about():
                if who not in table.characters and who not in before.characters:
                    raise LookupError(who)
    except (LookupError, ValueError):
        raise Misfit(number) from None
    return table
