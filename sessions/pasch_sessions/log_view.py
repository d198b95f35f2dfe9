"""The log as one audience reads it. Entries are told when they are first needed."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from pasch_rules.core.event import Event, EventContext, in_context
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Row
from pasch_rules.views.players import players_table
from pasch_sessions.log import Log, Redone, Undone


class EntryView(NamedTuple):
    time: datetime
    rows: tuple[Row, ...]
    topics: frozenset[str]
    about: frozenset[int]


class LogView:
    def __init__(self, log: Log, players: bool = False) -> None:
        self.log = log
        self.players = players
        self._entry_views: dict[int, EntryView] = {}
        self._story: list[int] = []
        self._told_to = 0

    def story(self) -> list[int]:
        """The numbers of the entries that count, and that this audience may know of."""
        log, fresh = self.log, []
        number = log.now.tip
        while number > self._told_to:
            fresh.append(number)
            number = log.earlier(number)
        if number != self._told_to:
            self._story, fresh = [], log.story()[::-1]
        self._told_to = log.now.tip
        if fresh:
            seen = [n for n in reversed(fresh) if not self.players or log[n].audience == "all"]
            self._story = self._story + seen
        return self._story

    def with_undone(self) -> list[int]:
        """Every entry that was ever played. The players never see more than the story."""
        if self.players:
            return self.story()
        entries = enumerate(self.log.entries, 1)
        return [n for n, entry in entries if not isinstance(entry.events[0], Undone | Redone)]

    def table(self, after: int) -> Table:
        table = self.log.table(after)
        return players_table(self.log.game, table) if self.players else table

    def in_context(self, number: int) -> Iterator[tuple[Event, EventContext]]:
        log = self.log
        return in_context(log.game, log.table(number - 1), log[number].events, self.players)

    def entry_view(self, number: int) -> EntryView:
        if number not in self._entry_views:
            told = [
                (event, tuple(event.tell(context))) for event, context in self.in_context(number)
            ]
            self._entry_views[number] = EntryView(
                self.log[number].time,
                tuple(row for _event, rows in told for row in rows),
                frozenset(event.topic for event, rows in told if rows),
                frozenset(who for event, _rows in told for who in event.about()),
            )
        return self._entry_views[number]

    def is_chapter(self, number: int) -> bool:
        return any(event.topic == "chapter" for event in self.log[number].events)

    def mentions(self, number: int, text: str) -> bool:
        wanted = _searchable(text)
        return any(wanted in _searchable(row.sentence()) for row in self.entry_view(number).rows)

    def working(self, number: int) -> list[str]:
        return [
            line for event, context in self.in_context(number) for line in event.working(context)
        ]


def _searchable(text: str) -> str:
    """Case, and the spelling of an umlaut, make no difference."""
    text = text.casefold().translate(_UMLAUTS)
    return text.replace("ae", "a").replace("oe", "o").replace("ue", "u")


_UMLAUTS = str.maketrans("äöü−–", "aou--")
