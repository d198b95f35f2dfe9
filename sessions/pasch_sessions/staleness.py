"""Whether a key that means "what I see" still does, after other writers have played."""

from typing import NamedTuple

from pasch_rules.core.event import Event
from pasch_rules.core.game import Game
from pasch_rules.core.table import Table
from pasch_rules.language import _
from pasch_rules.refusal import Refused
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


def must_be_fresh(log: Log, seen: Seen, line: str, offered: bool, actor: int | None) -> None:
    """A line that was `offered` on a key means the question or step that was shown."""
    since, command = seen.since(log), log.game.command(line)
    name = command.name if command else ""
    answers = line.isdigit() or name == "done"
    if since == range(0) or not (offered or answers or name in ("undo", "redo")):
        return
    if since is None or not (offered or answers):
        raise _stale()
    for number in since:
        if _overtakes(log, seen.length, number, actor, answers):
            raise _stale(_answered(log, number))


def _stale(answered: str = "") -> Refused:
    if answered:
        return Refused(answered + " " + _("Your key did nothing."))
    return Refused(_("Someone else has played meanwhile. Look again, then repeat it."))


def _overtakes(log: Log, shown: int, number: int, actor: int | None, answers: bool) -> bool:
    """An answer holds while its own question stays as it was, whatever else is played."""
    game, by_player = log.game, log[number].actor is not None
    was, now = (game.question(log.moments[after].table, actor) for after in (shown, number))
    if was and now and by_player:
        # What a player spends can take a choice away, and that answers nothing.
        return (was.kind, was.who, was.text) != (now.kind, now.who, now.text)
    if was or (now and answers):
        return was != now
    # Enter takes the next step. Another GM may just have taken it.
    return not by_player or _step(game, log.moments[shown].table) != _step(
        game, log.moments[number].table
    )


def _step(game: Game, table: Table) -> str:
    step = game.planned_step(table)
    return step.line if step else ""


def answered_since(log: Log, seen: Seen) -> str:
    """What to tell the GM if a player has answered what the GM's screen was asking."""
    return next(filter(None, (_answered(log, number) for number in seen.since(log) or ())), "")


def _answered(log: Log, number: int) -> str:
    game, actor, before = log.game, log[number].actor, log.moments[number - 1].table
    if actor is None:
        return ""
    was, now = game.question(before), game.question(log.moments[number].table)
    if was and now and (was.who, was.text) == (now.who, now.text):
        return ""
    if was or _step(game, before) != _step(game, log.moments[number].table):
        return _("The player of {name} has answered.", name=before[actor].name)
    return ""
