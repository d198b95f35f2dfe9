"""Textual's driver, with an input loop that a bad link cannot confuse."""

import os
import re
import select
import signal
import sys
from codecs import getincrementaldecoder

from textual._ansi_sequences import ANSI_SEQUENCES_KEYS
from textual._xterm_parser import BRACKETED_PASTE_END, BRACKETED_PASTE_START, XTermParser
from textual.drivers.linux_driver import LinuxDriver

# Textual reads Esc and the key after it as Alt. It gets this control character in its place.
ESCAPE = "\x9a"
_SEQUENCE = re.compile(r"\x1b(?:\[\[?[0-?]*\$?[@-~]|O[ -~]|\x7f)?")
_UNFINISHED = re.compile(r"\x1b(?:\[\[?[0-?]{0,30}\$?|O)?\Z")
_KNOWN = {*ANSI_SEQUENCES_KEYS, BRACKETED_PASTE_START, BRACKETED_PASTE_END}
_PATIENCE = 0.1


def _for_the_parser(sequence: re.Match[str]) -> str:
    """Textual would type an unknown sequence into the prompt, letter by letter."""
    return ESCAPE if sequence[0] == "\x1b" else sequence[0] * (sequence[0] in _KNOWN)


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
        self._held = unfinished[0] if (unfinished := _UNFINISHED.search(rest)) else ""
        return _SEQUENCE.sub(_for_the_parser, rest.removesuffix(self._held).replace("\r\n", "\r"))

    def pause(self) -> str:
        """Esc on its own was the key. The start of a longer sequence waits for its end."""
        self._after_return = False
        if self._held != "\x1b":
            return ""
        self._held = ""
        return ESCAPE


class Driver(LinuxDriver):
    def start_application_mode(self) -> None:
        # On being continued, Textual would start a second reader, and the two would share the keys.
        for number in (signal.SIGTSTP, signal.SIGCONT):
            signal.signal(number, signal.SIG_DFL)
        super().start_application_mode()  # type: ignore[no-untyped-call]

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
