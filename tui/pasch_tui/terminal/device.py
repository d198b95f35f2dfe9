"""The terminal itself: its modes, its size, its signals, and reading and writing."""

import errno
import os
import select
import signal
import sys
import termios
import tty
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy

from pasch_tui.terminal import environment
from pasch_tui.terminal.decoder import Decoder, Input

_KEYS, _SCREEN = 0, 2
# The alternate screen, no cursor, marked pastes and no wrapping; then all of that undone.
_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?2004h\x1b[?7l"
_LEAVE = "\x1b[0m\x1b[?7h\x1b[?2004l\x1b[?1049l\x1b[?25h"
# With a frozen link, drawing and restoring the terminal never end. An alarm then ends the process.
_SECONDS_TO_LEAVE = 3
ENDING = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT)


class Terminal:
    """Enter it before the slow work of starting, so that keys typed meanwhile stay keys."""

    def __init__(self) -> None:
        # Signals wait here, so that none is acted on in the middle of a command or a frame.
        self.signals: deque[int] = deque()
        self.on_signal: Callable[[], object] = lambda: None
        self._encoding = environment.encoding()
        self._decoder = Decoder(self._encoding)
        self._modes_before = termios.tcgetattr(_KEYS)
        self._has_keys = self._has_screen = False

    def __enter__(self) -> "Terminal":
        for number in (*ENDING, signal.SIGWINCH, signal.SIGTSTP, signal.SIGCONT):
            signal.signal(number, self._note_signal)
        self.take_keys()
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        signal.alarm(_SECONDS_TO_LEAVE)
        self._give_back()
        signal.alarm(0)

    def _note_signal(self, number: int, frame: object) -> None:
        if number in ENDING:
            if not self._has_screen:
                sys.exit(128 + number)
            signal.alarm(_SECONDS_TO_LEAVE)
        self.signals.append(number)
        self.on_signal()

    def take_keys(self) -> None:
        raw = deepcopy(self._modes_before)
        raw[tty.LFLAG] &= ~(termios.ECHO | termios.ICANON | termios.IEXTEN | termios.ISIG)
        raw[tty.IFLAG] &= ~(termios.IXON | termios.IXOFF)
        raw[tty.IFLAG] &= ~(termios.ICRNL | termios.INLCR | termios.IGNCR)
        raw[tty.CC][termios.VMIN], raw[tty.CC][termios.VTIME] = 1, 0
        _set_modes(raw)
        self._has_keys = True

    def take_screen(self) -> None:
        if not self._has_screen:
            self._has_screen = True
            self.write(_ENTER)

    def _give_back(self) -> None:
        if self._has_keys:
            _set_modes(self._modes_before)
            self._has_keys = False
        if self._has_screen:
            self.write(_LEAVE)
            self._has_screen = False

    def suspend(self) -> None:
        """Hands the terminal to the shell, and returns after its `fg`."""
        self._give_back()
        signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, self._note_signal)
        # After a `bg`, the system holds the process here until it is in the foreground.
        self.take_keys()

    def size(self) -> tuple[int, int]:
        width = height = 0
        with suppress(OSError):
            width, height = os.get_terminal_size(_SCREEN)
        # A serial line has no size.
        return width or 80, height or 24

    def write(self, text: str) -> None:
        data = text.encode(self._encoding, "replace")
        # If the terminal is gone, reading from it says so.
        with suppress(OSError):
            while data:
                select.select([], [_SCREEN], [])
                with suppress(BlockingIOError):
                    data = data[os.write(_SCREEN, data) :]

    def has_input(self, seconds: float = 0) -> bool:
        return bool(select.select([_KEYS], [], [], seconds)[0])

    def read(self) -> list[Input]:
        try:
            data = os.read(_KEYS, 65536)
        except BlockingIOError:
            return []
        except OSError:
            data = b""
        if not data:
            # The terminal is gone, perhaps without a signal. There is nothing to save or restore.
            os._exit(128 + signal.SIGHUP)
        return self._decoder.feed(data)

    def after_pause(self) -> list[Input]:
        return self._decoder.pause()


def _set_modes(modes: list[int | list[bytes | int]]) -> None:
    while True:
        try:
            return termios.tcsetattr(_KEYS, termios.TCSANOW, modes)
        except termios.error as error:
            # Being continued interrupts the call. Any other error means that the terminal is gone.
            if error.args[0] != errno.EINTR:
                return None
