"""A session at play. Keys, scripts, tests and demos all go through `execute`."""

from collections.abc import Callable, Iterable
from datetime import datetime
from os import PathLike
from pathlib import Path
from random import Random
from typing import Any

from pasch_rules import Refused, limits
from pasch_rules.core.carry import Carried
from pasch_rules.core.describe import tell
from pasch_rules.core.game import CommandContext, Game
from pasch_rules.core.interpreter import Decision, checked_line, concluded, decide
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Answer
from pasch_rules.games import DEFAULT_GAME
from pasch_rules.language import _
from pasch_rules.parsing.record import Request
from pasch_rules.text import clean, dotted, listing
from pasch_sessions import queries
from pasch_sessions.log import Entry, Log, Redone, Undone
from pasch_sessions.reply import Reply
from pasch_sessions.storage.session_file import SessionFile, new_meta, now
from pasch_sessions.storage.store import advice

_REFLEXES = {"undo", "redo", "done"}


def is_command(line: str) -> bool:
    """Scripts and pastes may have blank lines and comments."""
    return len(line) > limits.LINE or clean(line).strip()[:1] not in "#"


class Session:
    """Public: `open`, `create`, `execute` and `show`. All of them raise `Refused`."""

    def __init__(self, session_file: SessionFile, seed: int | None = None) -> None:
        self.file = session_file
        self.clock: Callable[[], datetime] = now
        self.on_screen = False
        self._dice = Random(seed)
        self._secret_dice = Random(None if seed is None else f"secret {seed}")

    @classmethod
    def open(cls, path: str | PathLike[str], *, seed: int | None = None) -> "Session":
        return cls(SessionFile.open(Path(path)), seed)

    @classmethod
    def create(
        cls, path: str | PathLike[str], game: str = DEFAULT_GAME, *, seed: int | None = None
    ) -> "Session":
        path = Path(path)
        if path.exists():
            raise Refused(_("{file} exists already.", file=path.name))
        return cls(SessionFile.create(path, new_meta(game, clean(path.stem))), seed)

    @property
    def log(self) -> Log:
        return self.file.log

    @property
    def game(self) -> Game:
        return self.log.game

    @property
    def table(self) -> Table:
        return self.log.now.table

    def show(self, *, at: int | None = None, players: bool = False) -> dict[str, Any]:
        """The table as JSON, now or just after entry `at`."""
        return queries.table_answer(self.file, at, players).data

    def execute(self, line: str) -> Reply:
        """Play one table command. When this returns, its entry is on disk."""
        return self.submit(line)

    def submit(self, line: str, reflex: bool = False, pasted: str | None = None) -> Reply:
        """A reflex means what was shown, and is refused if another writer has moved the log."""
        line, shown = checked_line(line), self.log.entries[-1:]
        command = self.game.command(line)
        reflex = reflex or line.isdigit() or bool(command and command.name in _REFLEXES)
        self.file.follow()

        def play() -> Reply:
            if reflex and self.log.entries[-1:] != shown:
                raise Refused(_("Someone else has played meanwhile. Look again, then repeat it."))
            return self._play(line, pasted)

        return self.file.write(play)

    def run_script(
        self, text: str, track: Callable[[list[str]], Iterable[str]] = iter
    ) -> list[Reply]:
        """All or nothing, in one write."""

        def play() -> list[Reply]:
            replies = []
            for number, line in enumerate(track(text.splitlines()), 1):
                try:
                    if is_command(line):
                        replies.append(self._play(checked_line(line)))
                        if (request := replies[-1].request) and request.name == "quit":
                            break
                except Refused as refusal:
                    raise Refused(_("Line {n}: {cause}", n=number, cause=refusal)) from None
            return replies

        self.file.follow()
        return self.file.write(play)

    def _play(self, line: str, pasted: str | None = None) -> Reply:
        context = CommandContext(self.game, self.table, self._dice, self._secret_dice)
        outcome = decide(context, line)
        if isinstance(outcome, Request) and (work := outcome.values.get("work")):
            if self.on_screen:
                return Reply(request=outcome)
            outcome = work()
        if isinstance(outcome, Answer):
            return Reply(outcome.data, answer=outcome)
        if not isinstance(outcome, Request):
            return self._enter(line, outcome)
        if outcome.name in {"undo", "redo"}:
            return self._undo(line) if outcome.name == "undo" else self._redo(line)
        if outcome.name == "import":
            return self._import(line, outcome, pasted)
        if outcome.name in {"replay", "theme"} and not self.on_screen:
            raise Refused(_("That needs the screen: pasch play opens it."))
        return queries.answer(self.file, context, outcome)

    def _enter(self, line: str, decision: Decision, message: str = "", **more: object) -> Reply:
        events, before = tuple(decision.events), self.table
        if not events:
            return Reply({"entry": None}, message=_("That changes nothing."))
        if len(self.log) >= limits.ENTRIES and not isinstance(events[0], Undone):
            full = _("This session is full at {most} entries.", most=limits.ENTRIES)
            raise Refused(f"{full} {advice()}")
        seen = tell(self.game, before, events, players=True)
        self.log.append(Entry(self.clock(), line, "all" if seen else "gm", events))
        rows, roll = tell(self.game, before, events), self.table.last_roll
        result = {"entry": len(self.log), "log": [row.sentence() for row in rows]} | more
        if any(event is roll for event in events):
            result["roll"] = roll.report(self.table)
        result |= {"message": message} if message else {}
        result |= {"warnings": list(decision.warnings)} if decision.warnings else {}
        return Reply(result, rows, message=message, warnings=decision.warnings)

    def _gist(self, number: int) -> str:
        rows = tell(self.game, self.log.table(number - 1), self.log[number].events)
        return dotted(*(row.sentence() for row in rows[:2])) or self.log[number].line

    def _undo(self, line: str) -> Reply:
        tip = self.log.now.tip
        if not tip or isinstance(self.log[tip].events[0], Carried):
            raise Refused(_("There is nothing to undo."))
        message = _("Undone: {what}", what=self._gist(tip))
        return self._enter(
            line, Decision([Undone(self.log.earlier(tip))]), message, undone=self.log[tip].line
        )

    def _redo(self, line: str) -> Reply:
        if not (redo := self.log.now.redo) or not redo[0]:
            raise Refused(_("There is nothing to redo."))
        message = _("Redone: {what}", what=self._gist(redo[0]))
        return self._enter(
            line, Decision([Redone(redo[0])]), message, redone=self.log[redo[0]].line
        )

    def _import(self, line: str, request: Request, pasted: str | None) -> Reply:
        from pasch_sessions.importing import imported

        parsed = request.values["parsed"]
        arrived, remarks = imported(parsed.parser.context, request.values["file"], pasted)
        names = [character.name for character in arrived.characters]
        message = " ".join([_("Imported {names}.", names=listing(names)), *remarks])
        return self._enter(line, concluded(parsed, [arrived]), message, imported=names)
