"""Textual's driver, with an input loop that a bad link cannot confuse."""

import os
import re
import select
import sys
from codecs import getincrementaldecoder

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

# Textual reads Esc and the key after it as Alt. It gets this control character in its place.
ESCAPE = "\x9a"
_LONE_ESCAPE = re.compile(r"\x1b(?=[^\[O\x7f])")
_PATIENCE = 0.1


class Bytes:
    """Turns what arrives into text for the parser, wherever the link has cut it."""

    def __init__(self, encoding: str) -> None:
        self._decode = getincrementaldecoder(encoding)("ignore").decode
        self._held = ""
        self._after_return = False

    def feed(self, data: bytes) -> str:
        text = self._held + self._decode(data)
        # Some terminals send Enter as CR LF.
        rest = text.removeprefix("\n") if self._after_return else text
        self._after_return = text.endswith("\r")
        self._held = "\x1b" * rest.endswith("\x1b")
        return _LONE_ESCAPE.sub(ESCAPE, rest.replace("\r\n", "\r")).removesuffix("\x1b")

    def pause(self) -> str:
        held, self._held, self._after_return = self._held, "", False
        return ESCAPE * bool(held)


class Driver(LinuxDriver):
    def run_input_thread(self) -> None:
        parser, arriving = XTermParser(), Bytes(sys.stdin.encoding)
        while not self.exit_event.is_set():
            ready = select.select([self.fileno], [], [], _PATIENCE)[0]
            text = arriving.feed(self._read()) if ready else arriving.pause()
            for event in parser.feed(text) if text else parser.tick():
                self.process_message(event)

    def _read(self) -> bytes:
        try:
            data = os.read(self.fileno, 65536)
        except OSError:
            data = b""
        if not data:
            # The terminal is gone without a hang-up signal. There is nothing to save or restore.
            os._exit(129)
        return data
