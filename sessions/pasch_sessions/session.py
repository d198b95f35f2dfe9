"""A session at play. Keys, scripts, tests and demos all go through `play`."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from importlib import import_module
from os import PathLike
from pathlib import Path
from random import Random
from threading import RLock
from typing import Any, NamedTuple, TypeVar

from pasch_rules import limits
from pasch_rules.core.carry import Carried
from pasch_rules.core.event import audience_of, in_context
from pasch_rules.core.game import CommandContext, Game
from pasch_rules.core.interpreter import Decision, ParsedCommand, Requested, checked_line
from pasch_rules.core.requests import NothingToDo, Request, ScreenRequest, Slow
from pasch_rules.core.table import Table
from pasch_rules.core.viewer import GM, PLAYERS
from pasch_rules.display.elements import Answer, Json
from pasch_rules.features.last_roll import LastRoll
from pasch_rules.features.mending.inputs import decide_recording
from pasch_rules.features.session import Quit, Redo, Show, Stats, Undo
from pasch_rules.games import DEFAULT_GAME
from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.text import clean
from pasch_sessions import games, queries
from pasch_sessions.documents.adventures.files import AdventureFiles
from pasch_sessions.documents.bestiary import BestiaryFiles
from pasch_sessions.log import Entry, Log, Redone, Undone
from pasch_sessions.reply import Job, Reply
from pasch_sessions.staleness import Seen, must_be_fresh
from pasch_sessions.storage.session_file import SessionFile, new_meta, now
from pasch_sessions.storage.store import full_session_advice

T = TypeVar("T")
R = TypeVar("R", bound=Request)


class Call(NamedTuple):
    """The command that made a request, and the session in which it was given."""

    session: "Session"
    line: str
    parsed: ParsedCommand
    # The text that came with the line, in place of a file.
    pasted: str | None

    def enter(self, decision: Decision, message: str = "", more: Json | None = None) -> Reply:
        """Log a decision as this command's entry."""
        return self.session.enter(self.line, decision, message, more, self.parsed.context.actor)

    def require_screen(self) -> None:
        if not self.session.on_screen:
            raise Refused(_("That needs the screen: pasch play opens it."))


Handler = Callable[[Call, R], Reply | Job]
_handlers: dict[type[Request], Handler[Any]] = {}


def handles(kind: type[R]) -> Callable[[Handler[R]], Handler[R]]:
    """Register the function that carries out a kind of request.

    The handlers of `pasch_rules.features.NAME` stand in `pasch_sessions.NAME`. That module is
    imported at the first such request, so that a feature costs nothing until it is used.
    """

    def register(handler: Handler[R]) -> Handler[R]:
        _handlers[kind] = handler
        return handler

    return register


def handler_for(kind: type[R]) -> Handler[R]:
    """Return the registered handler, or for a `ScreenRequest` one that passes it on."""
    _package, folder, feature, *_inside = kind.__module__.split(".")
    if kind not in _handlers and folder == "features":
        import_module(f"pasch_sessions.{feature}")
    if kind not in _handlers and issubclass(kind, ScreenRequest):
        return _pass_to_screen
    return _handlers[kind]


class Session:
    """Plays commands on a session file.

    `open`, `create`, `execute` and `show` are public. They raise `Refused`, and are thread-safe.
    """

    def __init__(self, session_file: SessionFile, seed: int | None = None) -> None:
        self.file = session_file
        self.clock: Callable[[], datetime] = now
        self.on_screen = False
        self._dice = Random(seed)
        self._secret_dice = Random(None if seed is None else f"secret {seed}")
        self._lock = RLock()
        self._services: dict[type, Any] = {}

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

    def service(self, kind: type[T]) -> T:
        """Return this session's one instance of a class, such as a feature's cache."""
        if kind not in self._services:
            self._services[kind] = kind()
        instance: T = self._services[kind]
        return instance

    def show(self, *, at: int | None = None, players: bool = False) -> dict[str, Any]:
        """Return the table as JSON, as the file has it now or just after entry `at`."""
        with self._lock:
            log = self.log
            try:
                self.file.follow()
            except Refused:
                # A damaged file has no newer table to show, and the next `execute` reports it.
                if self.log is not log:
                    raise
            return queries.table_answer(self.file, at, PLAYERS if players else GM).data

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
        """Return a function that plays the line, unless another writer has overtaken it.

        A line that `answers` means the question or step that is shown now, and no later one.
        """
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
        """Play one checked line. Call it inside `saving`."""
        outcome = decide_recording(self.context(actor), line)
        if isinstance(outcome, Requested):
            return self._carry_out(Call(self, line, outcome.parsed, pasted), outcome.request)
        if isinstance(outcome, Answer):
            return Reply.of(outcome)
        return self.enter(line, outcome, actor=actor)

    def context(self, actor: int | None = None) -> CommandContext:
        game, table = self.game, self.table
        notes = AdventureFiles(game, table, BestiaryFiles(game))
        return CommandContext(game, table, self._dice, self._secret_dice, actor=actor, kept=notes)

    def _carry_out(self, call: Call, request: Request) -> Reply:
        """Run a request's handler. A screen runs a job in a thread, and a script runs it now."""
        done = handler_for(type(request))(call, request)
        if isinstance(done, Reply):
            return done
        return Reply(job=done) if self.on_screen else done.work()()

    def enter(
        self,
        line: str,
        decision: Decision,
        message: str = "",
        more: Json | None = None,
        actor: int | None = None,
    ) -> Reply:
        """Log a decision as one entry, inside `saving`. `more` is added to the result."""
        events = tuple(decision.events)
        if not events:
            return Reply({"entry": None}, message=_("That changes nothing."))
        if len(self.log) >= limits.ENTRIES and not isinstance(events[0], Undone):
            full = _("This session is full at {most} entries.", most=limits.ENTRIES)
            raise Refused(f"{full} {full_session_advice()}")
        told = list(in_context(self.game, self.table, events))
        line, audience = decision.line or line, audience_of(told)
        self.log.append(Entry(self.clock(), line, audience, events, actor, decision.inputs))
        rows = [row for event, context in told for row in event.tell(context)]
        roll = LastRoll.of(self.table).roll
        result = {"entry": len(self.log), "log": [row.sentence() for row in rows]} | (more or {})
        if roll and any(event is roll for event in events):
            result["roll"] = roll.report(self.table)
        result |= {"message": message} if message else {}
        result |= {"warnings": list(decision.warnings)} if decision.warnings else {}
        return Reply(result, rows, message=message, warnings=decision.warnings)


def _pass_to_screen(call: Call, request: Request) -> Reply:
    assert isinstance(request, ScreenRequest)
    call.require_screen()
    return Reply(request=request)


@handles(NothingToDo)
def _do_nothing(call: Call, request: NothingToDo) -> Reply:
    return Reply({"entry": None}, message=request.message)


@handles(Slow)
def _answer_slowly(call: Call, request: Slow) -> Reply:
    return Reply(request=request) if call.session.on_screen else Reply.of(request.work())


@handles(Quit)
def _quit(call: Call, request: Quit) -> Reply:
    return Reply(request=request)


@handles(Undo)
def _undo(call: Call, request: Undo) -> Reply:
    log = call.session.log
    if not (tip := log.now.tip) or isinstance(log[tip].events[0], Carried):
        raise Refused(_("There is nothing to undo."))
    message = _("Undone: {what}", what=log.gist(tip))
    return call.enter(Decision([Undone(log.earlier(tip))]), message, {"undone": log[tip].line})


@handles(Redo)
def _redo(call: Call, request: Redo) -> Reply:
    log = call.session.log
    if not (number := log.now.redo[0] if log.now.redo else 0):
        raise Refused(_("There is nothing to redo."))
    message = _("Redone: {what}", what=log.gist(number))
    return call.enter(Decision([Redone(number)]), message, {"redone": log[number].line})


@handles(Show)
def _show(call: Call, request: Show) -> Reply:
    return Reply.of(queries.show_answer(call.session.file, request))


@handles(Stats)
def _show_statistics(call: Call, request: Stats) -> Reply | Job:
    work = partial(queries.evening_stats, call.session.log.snapshot())
    return _answer_slowly(call, Slow(_("Statistics"), work))
