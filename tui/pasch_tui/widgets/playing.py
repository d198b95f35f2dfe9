"""Plays the GM's lines in their order, also behind one that takes a while."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from pasch_rules import Refused
from pasch_sessions.reply import Reply
from pasch_sessions.session import Session
from pasch_sessions.storage.session_file import NotSaved
from pasch_tui.widgets.jobs import Jobs

if TYPE_CHECKING:
    from pasch_tui.widgets.jobs import Work


class Submitted(NamedTuple):
    line: str
    answers: bool = False
    pasted: str | None = None


class Playing:
    def __init__(
        self,
        session: Session,
        jobs: Jobs,
        on_reply: Callable[[str, Reply], None],
        on_late_refusal: Callable[[Refused, list[Submitted]], None],
    ) -> None:
        """A refusal that comes after its Enter is handed on with the lines that were not played."""
        self._session, self._jobs = session, jobs
        self._on_reply, self._on_late_refusal = on_reply, on_late_refusal
        self._held: deque[Submitted] = deque()
        self.unsaved = False

    def submit(self, submitted: Submitted) -> None:
        if self._jobs.change_table:
            self._held.append(submitted)
        else:
            self._play(submitted, partial(self._session.submit, *submitted))

    def _play(self, submitted: Submitted, play: Callable[[], Reply]) -> None:
        try:
            reply = play()
        except NotSaved:
            self.unsaved = True
            raise
        if reply.result.get("entry"):
            self.unsaved = False
        if reply.job:
            self._jobs.start(reply.job, partial(self._conclude, submitted))
        self._on_reply(submitted.line, reply)

    def _conclude(self, submitted: Submitted, work: "Work") -> None:
        try:
            self._play(submitted, partial(self._session.saving, work.result()))
            while self._held and not self._jobs.change_table:
                submitted = self._held.popleft()
                self.submit(submitted)
        except Refused as refusal:
            self._on_late_refusal(refusal, [submitted, *self._held])
            self._held.clear()
        except Exception:
            self._held.clear()
            raise
