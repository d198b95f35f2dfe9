"""The screens on a terminal: plays each key in turn, and draws what has changed."""

import os
import signal
from base64 import b64encode

from pasch_tui.draw.lines import TYPED, Frame
from pasch_tui.terminal import environment
from pasch_tui.terminal.decoder import Input, Paste
from pasch_tui.terminal.device import ENDING, Terminal
from pasch_tui.terminal.paint import changes
from pasch_tui.themes import codes_around
from pasch_tui.widgets.stack import ScreenStack

_WORD_KEYS = {
    "alt+b": "ctrl+left",
    "alt+left": "ctrl+left",
    "alt+f": "ctrl+right",
    "alt+right": "ctrl+right",
    "alt+d": "ctrl+delete",
}


class Display:
    def __init__(self, stack: ScreenStack, terminal: Terminal) -> None:
        self.stack, self.terminal = stack, terminal
        # The exit status. It counts once the stack has no screens left.
        self.status = 0
        self._colour = not os.environ.get("NO_COLOR")
        self._system = environment.colour_system()
        self._shown: Frame | None = None
        self._shown_as: object = None

    def play(self, given: Input) -> None:
        if isinstance(given, Paste):
            self.stack.paste(given.text)
        elif given not in _WORD_KEYS:
            self.stack.press(given)
        elif self._has_typed_text():
            self.stack.press(_WORD_KEYS[given])
        else:
            # Alt is sent as Esc. With no word to move by, it was Esc and then the key.
            self.stack.press("escape")
            self.stack.press(given.removeprefix("alt+"))

    def _has_typed_text(self) -> bool:
        if not self.stack.screens:
            return False
        lines = self.stack.frame(*self.terminal.size()).lines
        return any(text and tone == TYPED for line in lines for text, tone in line)

    def refresh(self) -> None:
        """Acts on the signals that have come, and draws."""
        while self.terminal.signals:
            self._act_on(self.terminal.signals.popleft())
        if text := self.stack.clipboard:
            self.stack.clipboard = ""
            self.terminal.write(f"\x1b]52;c;{b64encode(text.encode()).decode()}\a")
        if self.stack.screens:
            self._draw()

    def _act_on(self, number: int) -> None:
        if number in ENDING:
            self.status = 128 + number
            self.stack.quit()
        elif number == signal.SIGTSTP:
            self.terminal.suspend()
        elif number == signal.SIGCONT:
            # While the process stood still, a shell may have used the terminal.
            self.terminal.take_keys()
        self._shown = None

    def _draw(self) -> None:
        size = self.terminal.size()
        frame, shown_as = self.stack.frame(*size), (size, self.stack.theme)
        known = self._shown if shown_as == self._shown_as else None
        self.terminal.take_screen()
        self.terminal.write(changes(known, frame, self._styled))
        self._shown, self._shown_as = frame, shown_as

    def _styled(self, text: str, tone: str) -> str:
        before, after = codes_around(tone, self.stack.theme, self._colour, self._system)
        return before + text + after if text else ""
