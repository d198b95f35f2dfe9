"""The players' live view. It has no prompt, and no key that writes, opens or runs anything."""

from pasch_rules import Refused
from pasch_rules.language import N_, _
from pasch_sessions.book import Book
from pasch_tui.draw.boxes import Panel, out_of_sight
from pasch_tui.draw.lines import Frame
from pasch_tui.screens.board import Board, View
from pasch_tui.screens.roster import RosterScreen
from pasch_tui.screens.stage import Actions, Screen, Stage


class WatchScreen(Screen):
    shown = ("page_up", "last", "roster", "back")
    labels = {"page_up": N_("earlier"), "last": N_("now"), "back": N_("quit")}

    def __init__(self, stage: Stage, book: Book) -> None:
        super().__init__(stage)
        self.board = Board(book, players=True)
        # How many entries the log is scrolled back. Anything new brings it forward again.
        self.back = 0
        self.lost = False

    def _scroll(self, by: int) -> None:
        self.back = max(min(self.back + by, len(self.board.chronicle.story()) - 1), 0)

    def actions(self) -> Actions:
        stage, board = self.stage, self.board
        return {
            "up": lambda: self._scroll(1),
            "down": lambda: self._scroll(-1),
            "page_up": lambda: self._scroll(board.scroll.page),
            "page_down": lambda: self._scroll(-board.scroll.page),
            "last": lambda: self._scroll(-self.back),
            "roster": lambda: stage.open(RosterScreen(stage, board, lambda: len(board.book.log))),
            "back": stage.close,
        }

    def tick(self) -> bool:
        was_lost, seen = self.lost, self.board.chronicle.story()
        try:
            moved, self.lost = self.board.book.follow(), self.board.book.missing
        except Refused:
            # The cause may name a path or an entry, which are not the players' to see.
            moved, self.lost = False, True
        if moved and self.board.chronicle.story() != seen:
            self.back = 0
        return moved or self.lost != was_lost

    def frame(self, width: int, height: int) -> Frame:
        board = self.board
        story = board.chronicle.story()

        def log(inner: int, room: int) -> Panel:
            end = len(story) - self.back
            lines = board.scroll.lines(story[max(end - room, 0) : end], inner, room)
            empty = [[(" " + _("Nothing has happened yet."), "dim")]]
            return Panel(_("Log"), lines or empty, out_of_sight(0, self.back))

        state = (_("waiting for the GM"), "warn") if self.lost else ("", "")
        view = View(len(board.book.log), story[-1] if story else 0, state=state)
        foot = [*self.stage.message(width), self.footer(width)]
        return Frame(board.lines(view, width, height, foot, log))
