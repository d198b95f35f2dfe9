"""A page to read: help, a sheet, a chart, or the working of a roll."""

from collections.abc import Sequence

from pasch_rules.core.requests import Slow
from pasch_rules.display.elements import Answer, Element
from pasch_rules.language import _
from pasch_tui.draw.boxes import MARGIN, Panel, boxed, out_of_sight
from pasch_tui.draw.lines import Frame, Line, indented
from pasch_tui.draw.pages import page_lines
from pasch_tui.widgets.odds import Odds, Work
from pasch_tui.widgets.stack import Actions, Screen, ScreenStack

_FAR = 10**9


class Pager:
    def __init__(self, title: str, page: Sequence[Element]) -> None:
        self.title, self.page = title, page
        self._top, self._height = 0, 18
        self._drawn: tuple[int, list[Line]] = (0, [])

    def lines(self, width: int) -> list[Line]:
        if self._drawn[0] != width:
            self._drawn = (width, indented(page_lines(self.page, width - 2), 1))
        return self._drawn[1]

    def _move(self, by: int) -> None:
        self._top = max(self._top + by, 0)

    def actions(self) -> Actions:
        return {
            "up": lambda: self._move(-1),
            "down": lambda: self._move(1),
            "page_up": lambda: self._move(1 - self._height),
            "page_down": lambda: self._move(self._height - 1),
            "first": lambda: self._move(-_FAR),
            "last": lambda: self._move(_FAR),
        }

    def panel(self, width: int, height: int) -> Panel:
        lines = self.lines(width)
        self._top, self._height = min(self._top, max(len(lines) - height, 0)), max(height, 2)
        remark = out_of_sight(self._top, max(len(lines) - self._top - height, 0))
        return Panel(self.title, lines[self._top : self._top + height], remark, focused=True)


class SlowPager(Pager):
    """It opens at once, and is filled when its answer is known. No key waits for that."""

    def __init__(self, odds: Odds, request: Slow) -> None:
        super().__init__(request.title, [_("Working them out…")])
        self._odds = odds
        self._work: Work | None = request.work

    def lines(self, width: int) -> list[Line]:
        if self._work and (answer := self._odds.get(self, self._work)):
            if isinstance(answer, Answer):
                self.title, self.page = answer.title, answer.page or [answer.brief]
            else:
                self.page = [answer]
            self._work, self._drawn = None, (0, [])
        return super().lines(width)


class PageScreen(Screen):
    shown = ("back", "page_down", "page_up", "quit")

    def __init__(self, stack: ScreenStack, title: str, page: Sequence[Element]) -> None:
        super().__init__(stack)
        self.pager = Pager(title, page)

    def actions(self) -> Actions:
        close = self.stack.close
        return {"back": close, "open": close, "help": close, **self.pager.actions()}

    def frame(self, width: int, height: int) -> Frame:
        panel = self.pager.panel(width - MARGIN, height - 3)
        return Frame([*boxed(panel, width, height - 1), self.footer(width)])
