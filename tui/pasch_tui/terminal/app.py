"""The Textual app. It only wires: every key takes one ordered path to the stage, and is drawn."""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Callable

from rich.console import COLOR_SYSTEMS
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.app import App, ComposeResult
from textual.geometry import Offset, Region, Size
from textual.strip import Strip
from textual.widget import Widget

from pasch_tui.draw.lines import Frame
from pasch_tui.terminal.driver import ESCAPE, Driver
from pasch_tui.terminal.paint import changes
from pasch_tui.themes import style_of
from pasch_tui.widgets.stack import ScreenStack

_TICK = 0.1
# With a frozen link, drawing and restoring the terminal never end. An alarm then ends the process.
_SECONDS_TO_LEAVE = 3


class Canvas(Widget):
    """Serves the shown frame whenever Textual repaints, as after a resize."""

    def __init__(self, strip: Callable[[int], Strip]) -> None:
        super().__init__()
        self._strip = strip

    def render_lines(self, crop: Region) -> list[Strip]:
        return [self._strip(y).crop_extend(crop.x, crop.right, None) for y in crop.line_range]


class PaschApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    CSS = "Screen { overflow: hidden; } Canvas { width: 100%; height: 100%; }"

    def __init__(self, stack: ScreenStack) -> None:
        self._colour = not os.environ.get("NO_COLOR")
        super().__init__(driver_class=Driver, ansi_color=True)
        self.stack = stack
        self._window = Size(0, 0)
        self._shown: Frame | None = None
        self._shown_theme = stack.theme
        self._due = False

    def compose(self) -> ComposeResult:
        yield Canvas(self._strip)

    def on_mount(self) -> None:
        loop = asyncio.get_running_loop()
        self.stack.odds.on_answer = lambda: loop.call_soon_threadsafe(self._soon)

        def on_signal(number: int, frame: object) -> None:
            signal.alarm(_SECONDS_TO_LEAVE)
            loop.call_soon_threadsafe(self._leave, 128 + number)

        signal.signal(signal.SIGTERM, on_signal)
        signal.signal(signal.SIGINT, on_signal)
        self.set_interval(_TICK, self._tick)

    def _leave(self, status: int = 0) -> None:
        signal.alarm(_SECONDS_TO_LEAVE)
        self.exit(return_code=status)

    def _tick(self) -> None:
        if self.stack.tick():
            self._soon()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            self.stack.press(_key(event))
        elif isinstance(event, events.Paste):
            self.stack.paste(event.text)
        else:
            await super().on_event(event)
            if isinstance(event, events.Resize) and event.size != self._window:
                self._window, self._shown = event.size, None
                self._draw()
            return
        self._soon()

    def _soon(self) -> None:
        """Draw once the keys that have already arrived are played."""
        if not self._due:
            self._due = True
            self.call_later(self._draw)

    def _draw(self) -> None:
        self._due = False
        stack = self.stack
        if not stack.screens:
            self._leave()
        elif self._driver and self._window:
            frame = stack.frame(*self._window)
            known = self._shown if stack.theme == self._shown_theme else None
            self._shown_theme = stack.theme
            self._driver.write(changes(known, frame, self._styled))
            self._shown, self.cursor_position = frame, Offset(*frame.cursor or (0, 0))
            stack.odds.start()

    def _style(self, tone: str) -> Style:
        return style_of(tone, self._shown_theme, self._colour)

    def _styled(self, text: str, tone: str) -> str:
        system = COLOR_SYSTEMS.get(self.console.color_system or "standard")
        return self._style(tone).render(text, color_system=system)

    def _strip(self, y: int) -> Strip:
        lines = self._shown.lines if self._shown else []
        return Strip(Segment(t, self._style(tone)) for line in lines[y : y + 1] for t, tone in line)


def _key(event: events.Key) -> str:
    """A printable key is its character. Enter typed before the start arrives as Ctrl+J."""
    character = event.character or ""
    if character == ESCAPE:
        return "escape"
    if character == " ":
        return "space"
    if len(character) == 1 and character >= " " and not "\x7f" <= character <= "\x9f":
        return character
    return "enter" if event.key == "ctrl+j" else event.key


def run(stack: ScreenStack) -> int:
    # Odds are worked out in a thread, which must hand over quickly when a key comes.
    sys.setswitchinterval(0.001)
    app = PaschApp(stack)
    # What is loaded by now stays, and need not be searched for garbage again.
    gc.freeze()
    gc.enable()
    app.run(mouse=False)
    signal.alarm(0)
    return app.return_code or 0
