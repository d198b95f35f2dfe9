"""Watches the session and its links for all open streams."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from pasch_rules import Refused
from pasch_sessions.seats.table import SeatedTable
from pasch_sessions.storage.links import Links
from pasch_tui.error_log import reported
from pasch_tui.web.page import Renderer

# How often the file is looked at, with streams open and without, and how often its folder.
_BUSY_SECONDS, _IDLE_SECONDS, _FOLDER_SECONDS = 0.01, 0.25, 0.5
# The page takes a silence of more than twice this for a lost connection.
_HEARTBEAT_SECONDS = 15


class Feed:
    def __init__(self, table: SeatedTable) -> None:
        self.table = table
        self.links = Links(table.file)
        self.links.complete()
        self.renderer = Renderer(table)
        self.streams = 0
        self.on_change: Callable[[], object] = lambda: None
        self._changed = asyncio.Event()
        self._watched = asyncio.Event()
        self._closed = False
        self._folder_due = 0.0
        self._last_error = ""

    def catch_up(self, folder_too: bool = True) -> None:
        moved = self.table.follow()
        if folder_too and self.table.move_on():
            moved, self.links = True, Links(self.table.file)
        try:
            moved = self.links.follow() or moved
            if moved or folder_too:
                self.links.complete()
        except Refused as refusal:
            self._wake()
            self.report(refusal)
        if moved:
            self.publish()

    def publish(self) -> None:
        self.renderer = Renderer(self.table)
        self._wake()
        self.on_change()

    def close(self) -> None:
        self._closed = True
        self._wake()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def report(self, error: Exception) -> None:
        if repr(error) != self._last_error:
            self._last_error = repr(error)
            reported(error)

    async def look(self) -> None:
        """Waits a moment, and catches up."""
        if self.streams:
            await asyncio.sleep(_BUSY_SECONDS)
        else:
            self._watched.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._watched.wait(), _IDLE_SECONDS)
        if folder_too := time.monotonic() >= self._folder_due:
            self._folder_due = time.monotonic() + _FOLDER_SECONDS
        try:
            self.catch_up(folder_too)
        except Exception as error:
            self.report(error)

    async def events(self, token: str, language: str) -> AsyncIterator[bytes]:
        """A state is sent only if it differs, so a secret entry sends nothing.

        Nothing is queued: a slow phone skips to the latest state.
        """
        self._watched.set()
        sent, heartbeat = b"", 0.0
        while not self._closed and (link := self.links.find(token)):
            changed, state = self._changed, self.renderer.state(link, language)
            if state != sent or time.monotonic() >= heartbeat:
                yield b"data: %b\n\n" % state if state != sent else b":\n\n"
                sent, heartbeat = state, time.monotonic() + _HEARTBEAT_SECONDS
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), heartbeat - time.monotonic())
