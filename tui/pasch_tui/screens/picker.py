"""Choosing one of a list by typing a part of it: the palette, a filter, a theme."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from pasch_rules.language import _
from pasch_rules.parsing.names import fit
from pasch_tui.draw.boxes import MARGIN, Panel, boxed
from pasch_tui.draw.lines import Frame, Line, at_most, indented, padded, selection, wrapped
from pasch_tui.widgets.editor import Editor
from pasch_tui.widgets.stack import Actions, Screen, ScreenStack


class Pick(NamedTuple):
    name: str
    summary: str
    take: Callable[[], object]
    # Shown below the list while it is selected.
    detail: str = ""
    available: bool = True
    aliases: Sequence[str] = ()


def window(count: int, selected: int, height: int) -> range:
    """The lines to show. It turns by whole pages, so that most moves redraw two lines."""
    start = min(selected // max(height, 1) * height, max(count - height, 0))
    return range(start, min(start + height, count))


class Picker(Screen):
    shown = ("open", "back", "quit")

    def __init__(self, stack: ScreenStack, title: str, picks: Sequence[Pick]) -> None:
        super().__init__(stack)
        self.title, self.picks = title, picks
        self.editor, self.index = Editor(), 0

    def found(self) -> list[Pick]:
        typed = self.editor.text.strip()[:100]
        if not typed:
            return list(self.picks)

        def rank(pick: Pick) -> int | None:
            fits = [n for name in (pick.name, *pick.aliases) if (n := fit(typed, name)) is not None]
            return min(fits, default=3 if typed.casefold() in pick.summary.casefold() else None)

        ranked = [(n, pick) for pick in self.picks if (n := rank(pick)) is not None]
        return [pick for _rank, pick in sorted(ranked, key=lambda pair: pair[0])]

    def _move(self, by: int) -> None:
        self.index = max(min(self.index + by, len(self.found()) - 1), 0)

    def _take(self) -> None:
        if found := self.found():
            self.stack.close()
            found[self.index].take()

    def actions(self) -> Actions:
        return {
            "open": self._take,
            "back": self.stack.close,
            "up": lambda: self._move(-1),
            "down": lambda: self._move(1),
            "page_up": lambda: self._move(-10),
            "page_down": lambda: self._move(10),
        }

    def press(self, key: str) -> bool:
        if self.editor.press(key):
            self.index = 0
            return True
        return super().press(key)

    def paste(self, text: str) -> None:
        self.editor.insert(text)
        self.index = 0

    def frame(self, width: int, height: int) -> Frame:
        found, inner = self.found(), width - MARGIN
        column = min(max(cell_len(pick.name) for pick in self.picks), inner // 2) + 2
        lines: list[Line] = []
        for index in window(len(found), self.index, height - 6):
            pick = found[index]
            tones = ("key", "") if pick.available else ("dim", "dim")
            line = [(" " + padded(pick.name, column), tones[0]), (pick.summary, tones[1])]
            lines.append(selection(line, inner) if index == self.index else line)
        detail = found[self.index].detail if found else _("Nothing fits.")
        said = [*indented(at_most(wrapped(detail, width - 1), 2, width - 1), 1), []][:2]
        prompt, column = self.editor.line(" > ", width)
        box = boxed(Panel(self.title, lines, str(len(found)), True), width, height - 4)
        return Frame([*box, *said, prompt, self.footer(width)], (column, height - 2))
