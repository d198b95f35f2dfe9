"""The table's prompt: an editor with history and completion."""

import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from pasch_rules.core.game import CommandContext
from pasch_rules.prompt.completion import complete
from pasch_rules.text import clean
from pasch_sessions.storage.files import typed_path
from pasch_tui.widgets.editor import Editor

_MOST_FILES = 2000


def _paths(typed: str) -> list[str]:
    folder, slash, start = typed.rpartition("/")
    found = []
    with suppress(OSError, ValueError), os.scandir(typed_path(folder + slash or ".")) as files:
        for file in islice(files, _MOST_FILES):
            name = clean(file.name)
            if name.casefold().startswith(start.casefold()) and (start or name[0] != "."):
                found.append(folder + slash + name + ("/" if file.is_dir() else ""))
    return sorted(found)


class Prompt(Editor):
    def __init__(self, history: Iterable[str]) -> None:
        super().__init__()
        self._history = dict.fromkeys(reversed(list(history)))
        self._recalled, self._draft = 0, ""
        # What Tab is going through: the candidates, the one shown, and the text around it.
        self.candidates: list[str] = []
        self.candidate = 0
        self._around = ("", "")

    def set(self, text: str) -> None:
        super().set(text)
        self.candidates = []

    def press(self, key: str) -> bool:
        self.candidates = []
        return super().press(key)

    def clear(self) -> None:
        """Up brings the line back."""
        if line := self.text.strip():
            self._history = {line: None} | self._history
        self._recalled = 0
        self.set("")

    def recall(self, step: int) -> None:
        if not self._recalled:
            self._draft = self.text
        lines = [self._draft, *self._history]
        self._recalled = max(min(self._recalled + step, len(lines) - 1), 0)
        self.set(lines[self._recalled])

    def complete(self, context: CommandContext, step: int = 1) -> None:
        if self.candidates:
            self.candidate = (self.candidate + step) % len(self.candidates)
            found = self.candidates
        else:
            before, after = self.text[: self.cursor], self.text[self.cursor :]
            start, found, is_path = complete(context, before)
            found = _paths(before[start:]) if is_path else found
            gap = " " if before[:start].endswith((":", ",")) else ""
            self._around, self.candidate = (before[:start] + gap, after), 0
        if found:
            word, (before, after) = found[self.candidate], self._around
            done = before + word
            if not word.endswith("/") and not after.startswith(" "):
                done += " "
            self.text, self.cursor = done + after, len(done)
            self.candidates = found if len(found) > 1 else []
