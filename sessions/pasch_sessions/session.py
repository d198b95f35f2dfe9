"""A session at play. Keys, scripts, tests and demos all go through `play`."""

from collections.abc import Callable
from datetime import datetime
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from random import Random
from threading import RLock
from typing import TYPE_CHECKING, Any, TypeVar, assert_never

from pasch_rules import limits
from pasch_rules.core import requests
from pasch_rules.core.event import tell
from pasch_rules.core.game import CommandContext, Game
from pasch_rules.core.interpreter import (
    Decision,
    ParsedCommand,
    Requested,
    checked_line,
    concluded,
    decide,
    parse,
)
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Answer, Json
from pasch_rules.features.rolls.last_roll import LastRoll
from pasch_rules.games import DEFAULT_GAME
from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.text import clean
from pasch_sessions import games, queries
from pasch_sessions.adventures.bestiary import BestiaryFiles
from pasch_sessions.adventures.jobs import loading, searching
from pasch_sessions.log import Entry, Log, Undone
from pasch_sessions.reply import Job, Reply
from pasch_sessions.staleness import Seen, must_be_fresh
from pasch_sessions.storage.session_file import SessionFile, new_meta, now
from pasch_sessions.storage.store import advice
from pasch_sessions.undo import redone, undone

if TYPE_CHECKING:
    from pasch_sessions.mending import Mender

T = TypeVar("T")


class Session:
    """Public: `open`, `create`, `execute` and `show`. They raise `Refused`, and are thread-safe."""

    def __init__(self, session_file: SessionFile, seed: int | None = None) -> None:
        self.file = session_file
        self.clock: Callable[[], datetime] = now
        self.on_screen = False
        self._dice = Random(seed)
        self._secret_dice = Random(None if seed is None else f"secret {seed}")
        self._lock = RLock()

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
        return cls(SessionFile.create(path, new_meta(games.find(game), clean(path.stem))), seed)

    @property
    def log(self) -> Log:
        return self.file.log

    @property
    def game(self) -> Game:
        return self.log.game

    @property
    def table(self) -> Table:
        return self.log.now.table

    @cached_property
    def mender(self) -> "Mender":
        from pasch_sessions.mending import Mender

        return Mender()

    def show(self, *, at: int | None = None, players: bool = False) -> dict[str, Any]:
        """The table as JSON, as the file has it now or just after entry `at`."""
        with self._lock:
            log = self.log
            try:
                self.file.follow()
            except Refused:
                # A damaged file has no newer table to show, and the next `execute` reports it.
                if self.log is not log:
                    raise
            return queries.table_answer(self.file, at, players).data

    def execute(self, line: str) -> Reply:
        """Play one table command. When this returns, its entry is on disk."""
        return self.submit(line)

    def submit(
        self, line: str, answers: bool = False, pasted: str | None = None, actor: int | None = None
    ) -> Reply:
        with self._lock:
            return self.saving(self.prepared(line, answers, pasted, actor))

    def prepared(
        self, line: str, answers: bool = False, pasted: str | None = None, actor: int | None = None
    ) -> Callable[[], Reply]:
        """A line that `answers` means the question or step that is shown now, and no later one."""
        line, seen = checked_line(line), Seen.of(self.log)

        def play() -> Reply:
            must_be_fresh(self.log, seen, line, answers, actor)
            return self.play(line, pasted, actor)

        return play

    def saving(self, play: Callable[[], T]) -> T:
        """Catch up with the file, and save all that `play` plays, or none of it."""
        with self._lock:
            self.file.follow()
            return self.file.write(play)

    def play(self, line: str, pasted: str | None = None, actor: int | None = None) -> Reply:
        """One checked line, inside `saving`."""
        outcome = decide(self.context(actor), line)
        if isinstance(outcome, Requested):
            return self._carry_out(line, outcome, pasted)
        if isinstance(outcome, Answer):
            return Reply.of(outcome)
        return self.enter(line, outcome, actor=actor)

    def context(self, actor: int | None = None) -> CommandContext:
        dice, kept = (self._dice, self._secret_dice), BestiaryFiles(self.game)
        return CommandContext(self.game, self.table, *dice, actor=actor, kept=kept)

    def _carry_out(self, line: str, requested: Requested, pasted: str | None) -> Reply:
        match request := requested.request:
            case requests.Undo() | requests.Redo():
                rewind = (undone if isinstance(request, requests.Undo) else redone)(self.log)
                return self.enter(line, Decision([rewind.event]), rewind.message, rewind.result)
            case requests.Mend():
                return self._mend(line, request)
            case requests.Show():
                return Reply.of(queries.shown(self.file, request))
            case requests.Stats():
                work = partial(queries.evening_stats, self.log.snapshot())
                return self._slow(requests.Slow(_("Statistics"), work))
            case requests.Slow():
                return self._slow(request)
            case requests.Import():
                log = self.log.snapshot()
                read = partial(self._import, line, requested.parsed, log, request.file, pasted)
                return self._job(Job(_("Importing"), read, changes_table=True))
            case requests.Export():
                write = partial(_export, self.file.snapshot(), request)
                return self._job(Job(_("Exporting"), write))
            case requests.CopyRecap():
                self._needs_screen()
                return self._job(Job(_("Exporting"), partial(_copy, self.file.snapshot())))
            case requests.LoadAdventure():
                return self._job(loading(self.context, request.file, partial(self.enter, line)))
            case requests.Keep():
                return BestiaryFiles(self.game).keep([self.table[who] for who in request.whos])
            case requests.Find():
                return self._job(searching(self.file.snapshot(), request.words))
            case requests.NothingToDo():
                return Reply({"entry": None}, message=request.message)
            case requests.Invite() | requests.EndInvitation():
                if not self.on_screen:
                    raise Refused(_("That needs the screen. Without one, pasch serve does it."))
                return Reply(request=request)
            case requests.NewLink():
                from pasch_sessions.storage.links import renewal

                result, message = renewal(self.file, request.who)
                return Reply(result, message=message, request=request if self.on_screen else None)
            case requests.Quit():
                return Reply(request=request)
            case requests.Replay() | requests.Theme() | requests.ToClipboard() | requests.Prefill():
                self._needs_screen()
                return Reply(request=request)
            case _:
                assert_never(request)

    def _mend(self, line: str, request: requests.Mend) -> Reply:
        from pasch_sessions.mending import prefill

        if request.lacks_text:
            started = prefill(self.log, request)
            if not self.on_screen:
                raise Refused(_("Give it in full, as in: {line}", line=started.line))
            return Reply(request=started)
        plan = self.mender.plan(self.log, self.context(), request)
        return self.enter(line, plan.decision, plan.message, {"mended": list(request.entries)})

    def _needs_screen(self) -> None:
        if not self.on_screen:
            raise Refused(_("That needs the screen: pasch play opens it."))

    def _slow(self, request: requests.Slow) -> Reply:
        return Reply(request=request) if self.on_screen else Reply.of(request.work())

    def _job(self, job: Job) -> Reply:
        return Reply(job=job) if self.on_screen else job.work()()

    def enter(
        self,
        line: str,
        decision: Decision,
        message: str = "",
        more: Json | None = None,
        actor: int | None = None,
    ) -> Reply:
        """Log a decision as one entry, inside `saving`. `more` is added to the result."""
        events, before = tuple(decision.events), self.table
        if not events:
            return Reply({"entry": None}, message=_("That changes nothing."))
        if len(self.log) >= limits.ENTRIES and not isinstance(events[0], Undone):
            full = _("This session is full at {most} entries.", most=limits.ENTRIES)
            raise Refused(f"{full} {advice()}")
        seen = tell(self.game, before, events, players=True)
        self.log.append(Entry(self.clock(), line, "all" if seen else "gm", events, actor))
        rows, roll = tell(self.game, before, events), LastRoll.of(self.table).roll
        result = {"entry": len(self.log), "log": [row.sentence() for row in rows]} | (more or {})
        if roll and any(event is roll for event in events):
            result["roll"] = roll.report(self.table)
        result |= {"message": message} if message else {}
        result |= {"warnings": list(decision.warnings)} if decision.warnings else {}
        return Reply(result, rows, message=message, warnings=decision.warnings)

    def _import(
        self, line: str, parsed: ParsedCommand, log: Log, file: str, pasted: str | None
    ) -> Callable[[], Reply]:
        from pasch_sessions.importing import imported, read_roster

        roster = read_roster(parsed.context, file, pasted)
        expected = imported(parsed.context, log, roster)

        def bring_in() -> Reply:
            # Another writer may have changed the table while the file was read.
            current = parse(self.context(), line)
            is_current = self.log.now is log.now
            events, message, result = (
                expected if is_current else imported(current.context, self.log, roster)
            )
            if not events:
                return Reply({"entry": None, "message": message} | result, message=message)
            return self.enter(line, concluded(current, events), message, result)

        return bring_in


def _export(session_file: SessionFile, request: requests.Export) -> Callable[[], Reply]:
    from pasch_sessions.export import export_from_table, left_out

    path = export_from_table(session_file, request)
    warnings = left_out(session_file) if request.campaign else []
    result: Json = {"file": str(path)} | ({"warnings": warnings} if warnings else {})
    message = _("Written to {file}", file=path)
    return lambda: Reply(result, message=message, warnings=warnings, exported=path)


def _copy(session_file: SessionFile) -> Callable[[], Reply]:
    from pasch_sessions.export import for_clipboard

    request = requests.ToClipboard(for_clipboard(session_file))
    message = _(
        "The players' short recap is sent to your terminal's clipboard. "
        "If nothing arrives, use export txt players short."
    )
    return lambda: Reply(message=message, request=request)
