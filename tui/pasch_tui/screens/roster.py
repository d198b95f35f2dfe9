"""The rosters under the keys: scroll, and open a full sheet."""

from collections.abc import Callable

from pasch_rules.core.character import SIDES, Character
from pasch_rules.language import N_, _
from pasch_rules.views.pages import sheet_page
from pasch_tui.draw.lines import Frame
from pasch_tui.widgets.board import Board, View
from pasch_tui.widgets.pager import Pager, PageScreen
from pasch_tui.widgets.stack import Actions, Screen, ScreenStack

_FAR = 10**6


class RosterScreen(Screen):
    shown = ("help", "down", "right", "open", "back")
    labels = {"open": N_("full sheet"), "right": N_("other side")}

    def __init__(self, stack: ScreenStack, board: Board, at: Callable[[], int]) -> None:
        super().__init__(stack)
        self.board, self._at = board, at
        self.side, self.index = 0, 0

    def _column(self) -> list[Character]:
        table = self.board.log_view.table(self._at())
        self.side = self.side if table.side(SIDES[self.side]) else 1 - self.side
        column = sorted(table.side(SIDES[self.side]), key=lambda c: c.hidden or c.absent)
        self.index = max(min(self.index, len(column) - 1), 0)
        return column

    def _selected(self) -> Character | None:
        return column[self.index] if (column := self._column()) else None

    def _move(self, by: int, side: int | None = None) -> None:
        self.index, self.side = self.index + by, self.side if side is None else side
        self._column()

    def _sheet(self) -> Pager:
        who, game = self._selected(), self.board.file.log.game
        if who is None:
            return Pager(_("Sheet"), [_("Nobody is at the table yet.")])
        return Pager(_("Sheet"), sheet_page(game, self.board.log_view.table(self._at()), who))

    def actions(self) -> Actions:
        stack = self.stack
        return {
            "up": lambda: self._move(-1),
            "down": lambda: self._move(1),
            "left": lambda: self._move(0, 0),
            "right": lambda: self._move(0, 1 - self.side),
            "page_up": lambda: self._move(-8),
            "page_down": lambda: self._move(8),
            "first": lambda: self._move(-_FAR),
            "last": lambda: self._move(_FAR),
            "open": lambda: stack.open(PageScreen(stack, _("Sheet"), self._sheet().page)),
            "help": lambda: stack.open(PageScreen(stack, _("Rosters"), self.key_help())),
            "roster": stack.close,
            "back": stack.close,
        }

    def paste(self, text: str) -> None:
        self.stack.close()
        self.stack.paste(text)

    def tick(self) -> bool:
        return self.stack.screens[-2].tick()

    def frame(self, width: int, height: int) -> Frame:
        who, foot = self._selected(), [*self.stack.message(width), self.footer(width)]
        view = View(self._at(), selected=who.id if who else None)
        return Frame(self.board.lines(view, width, height, foot, self._sheet().panel))
