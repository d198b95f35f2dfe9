"""Finding a place in the log: by a word, or by chapter."""

from collections.abc import Sequence

from pasch_rules import Refused
from pasch_rules.language import _
from pasch_rules.text import cited
from pasch_sessions.chronicle import Chronicle
from pasch_tui.screens.editor import Editor


class Finder:
    def __init__(self) -> None:
        # The search that is being typed, and the last one.
        self.editor: Editor | None = None
        self.wanted = ""

    def begin(self) -> None:
        self.editor = Editor()

    def press(self, key: str) -> bool:
        """A key while the search is typed. True once it is to be run."""
        assert self.editor
        if key == "enter":
            self.wanted, self.editor = self.editor.text.strip() or self.wanted, None
            return True
        if key in {"escape", "ctrl+c"} or (key == "backspace" and not self.editor.text):
            self.editor = None
        else:
            self.editor.press(key)
        return False

    def match(self, chronicle: Chronicle, numbers: Sequence[int], start: int, step: int) -> int:
        """The index of the next entry that mentions the words, going round at the ends."""
        if not self.wanted:
            raise Refused(_("Nothing has been searched for yet."))
        for distance in range(1, len(numbers) + 1):
            index = (start + step * distance) % len(numbers)
            if chronicle.mentions(numbers[index], self.wanted):
                return index
        raise Refused(_("{text} is not in the log.", text=cited(self.wanted)))


def chapter_from(chronicle: Chronicle, numbers: Sequence[int], start: int, step: int) -> int:
    """The index of the next chapter in this direction, or else of that end of the log."""
    end = len(numbers) - 1 if step > 0 else 0
    indexes = range(start + step, end + step, step)
    return next((i for i in indexes if chronicle.is_chapter(numbers[i])), max(end, 0))
