"""Whether a key that means "what I see" still does, after other writers have played."""

from typing import NamedTuple

from pasch_rules.core.event import Event
from pasch_sessions.log import Entry, Log


class Seen(NamedTuple):
    """How far the log had come when the key was pressed."""

    length: int
    last: list[Entry[Event]]

    @classmethod
    def of(cls, log: Log) -> "Seen":
        return cls(len(log), log.entries[-1:])

    def since(self, log: Log) -> range | None:
        """The entries that came since, or None if the file is another one now."""
        if log.entries[max(self.length - 1, 0) : self.length] != self.last:
            return None
        return range(self.length + 1, len(log) + 1)


def log_has_moved(log: Log, seen: Seen) -> bool:
    return seen.since(log) != range(0)


def answer_is_stale(log: Log, seen: Seen, actor: int | None) -> bool:
    """An answer holds while its own question stays as it was, whatever else is played."""
    since = seen.since(log)
    if not since:
        return since is None
    game, shown = log.game, log.moments[seen.length].table
    if question := game.question(shown, actor):
        return any(game.question(log.moments[n].table, actor) != question for n in since)
    # Enter takes the next step. Another GM may just have taken it; a player cannot have.
    by_a_gm = any(log[number].actor is None for number in since)
    now = log.now.table
    return (
        by_a_gm or bool(game.question(now, actor)) or game.next_step(now) != game.next_step(shown)
    )
