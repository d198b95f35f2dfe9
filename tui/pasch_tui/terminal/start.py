"""Draws the first frame and answers the first keys while Textual is still being loaded."""

import gc
import sys
from importlib import import_module

from pasch_tui.terminal.device import Terminal
from pasch_tui.terminal.display import Display
from pasch_tui.widgets.stack import ScreenStack

# Loading Textual takes longer than all the rest of the start. Keys are played between its steps.
# The first save needs filelock.
_STEPS = ("asyncio", "filelock", "rich.console", "textual", "textual.widget", "textual.app")


def _catch_up(display: Display) -> None:
    if display.terminal.has_input():
        for given in display.terminal.read():
            display.play(given)
        display.refresh()
    elif display.terminal.signals:
        display.refresh()


def run(stack: ScreenStack, terminal: Terminal) -> int:
    """Shows the screens until the last is closed, and gives the exit status."""
    display = Display(stack, terminal)
    display.refresh()
    for module in _STEPS:
        _catch_up(display)
        if not stack.screens:
            return display.status
        import_module(module)
    _catch_up(display)

    from pasch_tui.terminal.app import PaschApp

    app = PaschApp(display)
    # Odds are worked out in a thread, which must hand over quickly when a key comes.
    sys.setswitchinterval(0.001)
    # What is loaded by now stays, and need not be searched for garbage again.
    gc.freeze()
    gc.enable()
    app.run(mouse=False)
    return display.status or app.return_code or 0
