"""Textual's side of the terminal, with an input loop that a bad link cannot confuse."""

from threading import Event, Thread

from textual import events
from textual.driver import Driver

from pasch_tui.terminal.decoder import Paste
from pasch_tui.terminal.device import Terminal

# How long the rest of a key may take to follow its Esc.
_PATIENCE = 0.1


def driver_for(terminal: Terminal) -> type[Driver]:
    """Textual takes a class, and makes the driver itself."""
    stopped = Event()

    class TerminalDriver(Driver):
        def start_application_mode(self) -> None:
            """The terminal has been in its modes since the first frame."""
            Thread(target=self._send_input, daemon=True).start()

        def disable_input(self) -> None:
            stopped.set()

        def stop_application_mode(self) -> None:
            self.disable_input()
            terminal.close()

        def write(self, data: str) -> None:
            """Textual would paint whole rows, over the cells that the display has sent."""

        def _send_input(self) -> None:
            while True:
                ready = terminal.has_input(_PATIENCE)
                if stopped.is_set():
                    return
                for given in terminal.read() if ready else terminal.after_pause():
                    if isinstance(given, Paste):
                        self.send_message(events.Paste(given.text))
                    else:
                        self.send_message(events.Key(given, None))

    return TerminalDriver
