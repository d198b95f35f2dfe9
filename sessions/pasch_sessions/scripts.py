"""Several lines, played as one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import TypeVar

from pasch_rules import limits
from pasch_rules.core.interpreter import checked_line
from pasch_rules.features.session import Quit
from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.text import clean
from pasch_sessions.reply import Reply
from pasch_sessions.session import Session
from pasch_sessions.storage import files
from pasch_sessions.storage.store import full_session_advice

T = TypeVar("T")
# What became of a line. None is for a blank line or a comment.
LineOutcome = Reply | Exception | None

# Even a full session takes these.
_NEED_NO_ROOM = {"done", "export", "help", "last", "odds", "show", "stats", "undo"}
# Waiting lines are played for this long before they are saved and answered.
_BATCH_SECONDS = 0.1


def is_command(line: str) -> bool:
    """Return whether a line is a command, and neither blank nor a comment."""
    return len(line) > limits.LINE or clean(line).strip()[:1] not in "#"


def run_script(
    session: Session, text: str, track: Callable[[list[str]], Iterable[str]] = iter
) -> list[Reply]:
    """Play all lines of a script in one write, or none of them."""
    # str.splitlines would also split at a form feed and U+2028.
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    _must_have_room(session, lines)

    def play() -> Iterator[Reply]:
        for number, line in enumerate(track(lines), 1):
            if not is_command(line):
                continue
            try:
                reply = session.play(checked_line(line))
            except Refused as refusal:
                raise Refused(_("Line {n}: {cause}", n=number, cause=refusal)) from None
            yield reply
            if _quits(reply):
                return

    return _saved(session, play)


def _must_have_room(session: Session, lines: list[str]) -> None:
    room = max(limits.ENTRIES - len(session.log), 0)
    if len(lines) <= room:
        return
    for number, line in enumerate(lines, 1):
        if not is_command(line):
            continue
        command = session.game.command(clean(line[: limits.LINE]).strip().partition(" ")[0])
        name = command.name if command else ""
        if name == "quit":
            return
        if name not in _NEED_NO_ROOM:
            room -= 1
        if room < 0:
            cause = _("This session would be full at {most} entries.", most=limits.ENTRIES)
            cause = f"{cause} {full_session_advice()}"
            raise Refused(_("Line {n}: {cause}", n=number, cause=cause))


def run_waiting(session: Session, lines: Sequence[str | Refused]) -> Iterator[LineOutcome]:
    """Play waiting lines, each standing or falling alone, and yield each outcome once saved.

    Many lines share a write. A line that could not be read is given as its refusal. Nothing is
    played after `quit`.
    """
    done, most = 0, len(lines)
    while done < len(lines):
        batch, log = lines[done : done + most], session.log
        try:
            outcomes = _run_batch(session, batch)
        except Exception as error:
            # A file that was replaced is told once, so that cannot be tried again.
            if len(batch) > 1 and session.log is log:
                # One by one, some lines may still fit, and looking needs no write.
                most = 1
                continue
            outcomes = [error]
        yield from outcomes
        if _quits(outcomes[-1]):
            return
        done += len(outcomes)


def _run_batch(session: Session, lines: Sequence[str | Refused]) -> list[LineOutcome]:
    """Play and save as many lines as there is time for, and at least one."""
    first = lines[0]
    if isinstance(first, Refused):
        return [first]
    if not is_command(first):
        return [None]
    # Another writer can only come between the last answer and the first of these lines.
    try:
        play_first = session.prepared(first)
    except Refused as refusal:
        return [refusal]

    def play_line(index: int) -> LineOutcome:
        line, known = lines[index], len(session.log)
        if isinstance(line, Refused):
            return line
        if not is_command(line):
            return None
        try:
            return session.play(checked_line(line)) if index else play_first()
        except Exception as error:
            session.log.cut(known)
            return error

    def play() -> Iterator[LineOutcome]:
        end = monotonic() + _BATCH_SECONDS
        for index in range(len(lines)):
            yield (outcome := play_line(index))
            if _quits(outcome) or monotonic() > end:
                return

    return _saved(session, play)


def _quits(outcome: LineOutcome) -> bool:
    return isinstance(outcome, Reply) and isinstance(outcome.request, Quit)


def _saved(session: Session, play: Callable[[], Iterator[T]]) -> list[T]:
    """Save what `play` plays, and remove the exports of an attempt that was not saved.

    An export is written at its line, since a later line may import it. It never replaces a file.
    """
    outcomes: list[T] = []

    def take_back() -> None:
        for outcome in outcomes:
            if isinstance(outcome, Reply) and outcome.exported:
                _remove(outcome.exported)
        outcomes.clear()

    def attempt() -> None:
        take_back()
        for outcome in play():
            outcomes.append(outcome)

    try:
        session.saving(attempt)
    except BaseException:
        take_back()
        raise
    return outcomes


def _remove(export: Path) -> None:
    # A device or a pipe was there before.
    with suppress(OSError):
        if export.is_file():
            files.real_path(export).unlink()
