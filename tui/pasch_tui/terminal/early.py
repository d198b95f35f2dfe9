"""Takes hold of the terminal before the slow imports, so that keys typed meanwhile stay keys."""

import os
import signal
import sys
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pasch_rules import Refused
from pasch_rules.language import _


def must_be_a_terminal() -> None:
    # Textual reads standard input and draws on standard error.
    if not (os.isatty(0) and os.isatty(2)):
        raise Refused(_("This needs a terminal. Over SSH use ssh -t; in a script, pasch run."))


def limited() -> bool:
    """Whether the terminal is likely to lack the glyphs of tracks and borders."""
    term = os.environ.get("TERM", "")
    return term == "linux" or term.startswith("vt") or "utf" not in sys.stderr.encoding.lower()


@contextmanager
def held() -> Iterator[None]:
    must_be_a_terminal()
    os.environ["TEXTUAL_DISABLE_KITTY_KEY"] = "1"
    # A shell that exports these would pin the size, whatever the window does.
    os.environ.pop("COLUMNS", None)
    os.environ.pop("LINES", None)
    # Everything is saved, so a hang-up ends the process at once, even under nohup.
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    before, raw = termios.tcgetattr(0), termios.tcgetattr(0)
    raw[tty.LFLAG] &= ~(termios.ECHO | termios.ICANON | termios.IEXTEN | termios.ISIG)
    raw[tty.IFLAG] &= ~(termios.IXON | termios.ICRNL)
    try:
        termios.tcsetattr(0, termios.TCSANOW, raw)
        yield
    finally:
        with suppress(termios.error):
            termios.tcsetattr(0, termios.TCSANOW, before)
