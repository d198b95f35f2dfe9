"""What one player can ask of the server. docs/seats.md lists the limits."""

import time
from collections.abc import Callable

REQUEST_BYTES = 16 * 1024
REQUEST_SECONDS = 10
STREAMS = 100
ACTS_A_SECOND = 10
BURST = 30


class RateLimit:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._left, self._counted = float(BURST), clock()

    def allows(self) -> bool:
        now = self._clock()
        self._left = min(self._left + (now - self._counted) * ACTS_A_SECOND, BURST)
        self._counted = now
        if self._left < 1:
            return False
        self._left -= 1
        return True
