"""What the log and the replay share: a place among the entries, and the ways to find another."""

from bisect import bisect_right
from collections.abc import Sequence

from pasch_rules import Refused
from pasch_rules.language import _
from pasch_rules.text import cited
from pasch_tui.widgets.board import Board
from pasch_tui.widgets.editor import Editor
from pasch_tui.widgets.stack import Actions, Screen, ScreenStack


class Browsing(Screen):
    # The way that a search goes.
    direction = 1

    def __init__(self, stack: ScreenStack, board: Board) -> None:
        super().__init__(stack)
        self.board = board
        self.numbers: Sequence[int] = ()
        self.index = 0
        # While undone entries are shown: the others.
        self.counting: set[int] | None = None
        # The search that is being typed, and the last one.
        self.search: Editor | None = None
        self._wanted = ""

    @property
    def at(self) -> int:
        return self.numbers[self.index] if self.numbers else 0

    def gather(self, at: int, undone: bool) -> None:
        """List the entries, and go to this one or the one before it."""
        log_view = self.board.log_view
        self.counting = set(log_view.listed()) if undone else None
        self.numbers = self.chosen(log_view.with_undone() if undone else log_view.listed())
        self.go_to_entry(at)

    def chosen(self, numbers: list[int]) -> list[int]:
        return numbers

    def go(self, index: int) -> None:
        self.index = max(min(index, len(self.numbers) - 1), 0)

    def go_to_entry(self, number: int) -> None:
        self.go(bisect_right(self.numbers, number) - 1)

    def _to_chapter(self, step: int) -> None:
        end, is_chapter = len(self.numbers) - 1 if step > 0 else 0, self.board.log_view.is_chapter
        indexes = range(self.index + step, end + step, step)
        self.go(next((index for index in indexes if is_chapter(self.numbers[index])), end))

    def _to_match(self, step: int, skip: int = 1) -> None:
        """It goes round at the ends."""
        if not self._wanted:
            raise Refused(_("Nothing has been searched for yet."))
        for distance in range(skip, len(self.numbers) + skip):
            index = (self.index + step * distance) % len(self.numbers)
            if self.board.log_view.mentions(self.numbers[index], self._wanted):
                self.index = index
                return
        raise Refused(_("{text} is not in the log.", text=cited(self._wanted)))

    def _begin_search(self) -> None:
        self.search = Editor()

    def actions(self) -> Actions:
        page = self.board.scroll.page
        undone = {"undone": lambda: self.gather(self.at, self.counting is None)}
        return {
            "up": lambda: self.go(self.index - 1),
            "down": lambda: self.go(self.index + 1),
            "page_up": lambda: self.go(self.index - page),
            "page_down": lambda: self.go(self.index + page),
            "first": lambda: self.go(0),
            "last": lambda: self.go(len(self.numbers)),
            "next_chapter": lambda: self._to_chapter(1),
            "previous_chapter": lambda: self._to_chapter(-1),
            "search": self._begin_search,
            "next_match": lambda: self._to_match(self.direction),
            "previous_match": lambda: self._to_match(-self.direction),
            **({} if self.board.players else undone),
            "back": self.stack.close,
        }

    def press(self, key: str) -> bool:
        if not self.search:
            return super().press(key)
        if key == "enter":
            self._wanted, self.search = self.search.text.strip() or self._wanted, None
            self._to_match(self.direction, skip=0)
        elif key in {"escape", "ctrl+c"} or (key == "backspace" and not self.search.text):
            self.search = None
        else:
            return self.search.press(key)
        return True

    def paste(self, text: str) -> None:
        if self.search:
            self.search.insert(text)
