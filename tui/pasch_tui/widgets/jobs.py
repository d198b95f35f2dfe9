"""Runs the slow parts of commands in a thread, one after the other, so that no key waits."""

from collections import deque
from collections.abc import Callable
from contextvars import copy_context
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from pasch_rules.language import _
from pasch_sessions.reply import Job, Reply

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

    Work = Future[Callable[[], Reply]]


class _Started(NamedTuple):
    job: Job
    work: "Work"
    then: "Callable[[Work], None]"
    time: float


class Jobs:
    def __init__(self) -> None:
        # Called in the thread when a job is done.
        self.on_done: Callable[[], object] = lambda: None
        self._started: deque[_Started] = deque()
        self._worker: ThreadPoolExecutor | None = None

    def __bool__(self) -> bool:
        return bool(self._started)

    @property
    def change_table(self) -> bool:
        return any(started.job.changes_table for started in self._started)

    def start(self, job: Job, then: "Callable[[Work], None]") -> None:
        from concurrent.futures import ThreadPoolExecutor

        self._worker = self._worker or ThreadPoolExecutor(1)
        work = self._worker.submit(copy_context().run, job.work)
        self._started.append(_Started(job, work, then, monotonic()))
        work.add_done_callback(lambda _work: self.on_done())

    def progress(self) -> str:
        if not self._started:
            return ""
        first = self._started[0]
        return _("{work}… {seconds} s", work=first.job.title, seconds=int(monotonic() - first.time))

    def conclude(self, wait: bool = False) -> None:
        """Hand the oldest job's outcome to its screen, if it is done or `wait` is set."""
        if self._started and (wait or self._started[0].work.done()):
            first = self._started.popleft()
            first.then(first.work)
