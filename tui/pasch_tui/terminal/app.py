"""The Textual app. It only wires: every key takes one ordered path to the screens, and is drawn."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from functools import partial

from textual import events
from textual.app import App

from pasch_tui.terminal.decoder import Paste
from pasch_tui.terminal.display import Display
from pasch_tui.terminal.driver import driver_for

_TICK = 0.1


class PaschApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, output: Display) -> None:
        super().__init__(driver_class=driver_for(output.terminal))
        self.output, self.stack = output, output.stack
        self._is_draw_due = False

    def on_mount(self) -> None:
        # A thread that wakes the loop does not know the language.
        loop, context = asyncio.get_running_loop(), copy_context()

        def wake(call: Callable[[], None]) -> None:
            # The loop is closed if the GM has left meanwhile.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(call, context=context)

        self.stack.odds.on_answer = self.output.terminal.on_signal = partial(wake, self._draw_soon)
        self.stack.jobs.on_done = partial(wake, self._tick_screens)
        self.set_interval(_TICK, self._tick_screens)
        self._draw_soon()

    def _tick_screens(self) -> None:
        if self.stack.tick():
            self._draw_soon()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste):
            self.output.play(event.key if isinstance(event, events.Key) else Paste(event.text))
            self._draw_soon()
        else:
            await super().on_event(event)

    def _draw_soon(self) -> None:
        """Draw once the keys that have already arrived are played."""
        if not self._is_draw_due:
            self._is_draw_due = True
            self.call_later(self._draw_now)

    def _draw_now(self) -> None:
        self._is_draw_due = False
        self.output.refresh()
        if self.stack.screens:
            self.stack.odds.start()
        else:
            self.exit()
