"""Works odds out off the key path. A frame shows those that are known, and asks for the rest."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from contextvars import copy_context
from threading import Lock, Thread

from pasch_rules import Refused
from pasch_rules.display.elements import Answer
from pasch_tui.error_log import reported

_MOST_KEPT = 500
Work = Callable[[], str | Answer]


class Odds:
    def __init__(self) -> None:
        self.on_answer: Callable[[], object] = lambda: None
        self._known: dict[Hashable, str | Answer] = {}
        self._asked: dict[Hashable, Work] = {}
        self._wanted: dict[Hashable, Work] = {}
        self._lock = Lock()
        self._working = False

    def get(self, key: Hashable, work: Work) -> str | Answer:
        """Empty until it is known. A failure gives its message."""
        if (answer := self._known.get(key)) is None:
            self._asked[key] = work
        return answer or ""

    def start(self) -> None:
        """Once a frame is drawn: work on what it lacked, and forget what earlier ones wanted."""
        with self._lock:
            self._wanted, self._asked = self._asked, {}
            if self._wanted and not self._working:
                self._working = True
                Thread(target=copy_context().run, args=[self._work], daemon=True).start()

    def finish(self) -> None:
        """The same without a thread, for a picture of the screen."""
        self._wanted, self._asked = self._asked, {}
        self._work()

    def _work(self) -> None:
        while True:
            with self._lock:
                key, work = next(
                    ((k, w) for k, w in self._wanted.items() if k not in self._known), (None, None)
                )
                if work is None:
                    self._working = False
                    return
            answer = _answer(work)
            if len(self._known) > _MOST_KEPT:
                self._known = {}
            self._known[key] = answer
            # The event loop is closed if the GM has left meanwhile.
            with suppress(RuntimeError):
                self.on_answer()


def _answer(work: Work) -> str | Answer:
    try:
        return work()
    except Refused as refusal:
        return str(refusal)
    except Exception as error:
        return reported(error)
