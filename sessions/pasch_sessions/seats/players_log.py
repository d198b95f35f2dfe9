"""The log as the seats and the TV read it."""

from typing import NamedTuple

from pasch_rules.core.event import tell
from pasch_rules.core.viewer import PLAYERS, Viewer, player_of
from pasch_rules.display.elements import Row
from pasch_rules.features.narration import Told
from pasch_rules.features.seats import Said, player_mark, signed_rows
from pasch_sessions.log import Log
from pasch_sessions.log_view import LogView

LATEST_ENTRIES = 50


class LogEntry(NamedTuple):
    """One entry of the log, without the number that would count the secret ones."""

    time: str
    rows: tuple[Row, ...]
    # It says that a player made the entry.
    signature: str
    # The signed rows as sentences.
    lines: tuple[str, ...]
    # Whether no other seat sees it.
    is_private: bool


class PlayersLog:
    """The players' entries in one language. Each is told once for all seats, until a mend."""

    def __init__(self, log: Log) -> None:
        self._log, self._revision = log, log.now.revision
        self._views = {PLAYERS: LogView(log, PLAYERS)}
        self._entries: dict[int, LogEntry] = {}

    def is_valid_for(self, log: Log) -> bool:
        return log is self._log and log.now.revision is self._revision

    def entries(self, hero: int | None, whole: bool) -> tuple[LogEntry, ...]:
        """Return the latest entries or all of them, with this hero's whispers."""
        viewer = PLAYERS if hero is None else player_of(hero)
        if viewer not in self._views:
            self._views[viewer] = LogView(self._log, viewer)
        story = self._views[viewer].story()
        numbers = story if whole else story[-LATEST_ENTRIES:]
        for number in numbers:
            if number not in self._entries:
                self._entries[number] = self._tell(number, viewer)
        return tuple(self._entries[number] for number in numbers if self._entries[number].rows)

    def _tell(self, number: int, viewer: Viewer) -> LogEntry:
        """Tell an entry. A public one is told as the TV gets it, since all seats share it."""
        entry, before = self._log[number], self._log.before(number)
        is_private = entry.audience != "all"
        rows = tell(self._log.game, before, entry.events, viewer if is_private else PLAYERS)
        signed, by = rows, ""
        if entry.actor is not None and (hero := before.characters.get(entry.actor)):
            signed = signed_rows(rows, hero.name, entry.events)
            by = player_mark(rows, hero.name, entry.events)
        lines = tuple(row.sentence() for row in signed)
        return LogEntry(entry.time.strftime("%H:%M"), tuple(rows), by, lines, is_private)

    def read_aloud(self) -> tuple[str, ...]:
        """Return the latest entry's words if the GM told them. What players say is passed over."""
        public = self._views[PLAYERS]
        for number in reversed(public.story()[-LATEST_ENTRIES:]):
            events = [event for event, _context in public.in_context(number)]
            if not any(isinstance(event, Said) for event in events):
                return tuple(event.text for event in events if isinstance(event, Told))
        return ()
