"""The log under the keys: move, search, filter, look at the working, roll again."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial

from pasch_rules import Refused
from pasch_rules.commands.tokens import without_faces
from pasch_rules.language import N_, _
from pasch_rules.text import dotted
from pasch_rules.views import Element, Pair
from pasch_sessions.chronicle import Passage
from pasch_tui.draw.boxes import Panel
from pasch_tui.draw.lines import Frame
from pasch_tui.screens.board import Board, View
from pasch_tui.screens.finder import Finder, chapter_from
from pasch_tui.screens.pager import PageScreen
from pasch_tui.screens.picker import Pick, Picker
from pasch_tui.screens.replay import ReplayScreen
from pasch_tui.screens.stage import Actions, Screen, Stage

_KINDS = {
    "roll": N_("rolls"),
    "contest": N_("contests"),
    "damage": N_("damage"),
    "note": N_("notes"),
    "chapter": N_("chapters"),
    "counter": N_("counters"),
    "roster": N_("comings and goings"),
    "sheet": N_("sheets"),
}


class LogScreen(Screen):
    shown = ("help", "open", "search", "filter", "previous_chapter", "again", "table", "back")
    labels = {"open": N_("detail")}

    def __init__(self, stage: Stage, board: Board, to_prompt: Callable[[str], None]) -> None:
        super().__init__(stage)
        self.board, self._to_prompt = board, to_prompt
        self.finder, self.undone = Finder(), False
        self.filter: tuple[str, Callable[[Passage], bool]] | None = None
        self.numbers: Sequence[int] = ()
        self.index = 0
        self._list()
        board.scroll.bottom = self.index

    def _list(self) -> None:
        """Keeps the selected entry, or the one before it."""
        chronicle = self.board.sync()
        kept = self.numbers[self.index] if self.numbers else len(chronicle.log)
        self.numbers = chronicle.with_undone() if self.undone else chronicle.story()
        if self.filter:
            self.numbers = [n for n in self.numbers if self.filter[1](chronicle.passage(n))]
        self._go(bisect_right(self.numbers, kept) - 1)

    def _go(self, index: int) -> None:
        self.index = max(min(index, len(self.numbers) - 1), 0)

    def _number(self) -> int:
        if not self.numbers:
            raise Refused(_("No entry is selected."))
        return self.numbers[self.index]

    def actions(self) -> Actions:
        chronicle, page = self.board.chronicle, self.board.scroll.page
        return {
            "up": lambda: self._go(self.index - 1),
            "down": lambda: self._go(self.index + 1),
            "page_up": lambda: self._go(self.index - page),
            "page_down": lambda: self._go(self.index + page),
            "first": lambda: self._go(0),
            "last": lambda: self._go(len(self.numbers)),
            "next_chapter": lambda: self._go(chapter_from(chronicle, self.numbers, self.index, 1)),
            "previous_chapter": lambda: self._go(
                chapter_from(chronicle, self.numbers, self.index, -1)
            ),
            "search": self.finder.begin,
            "next_match": lambda: self._find(-1),
            "previous_match": lambda: self._find(1),
            "filter": self._choose_filter,
            "open": self._detail,
            "again": self._again,
            "table": lambda: self.stage.open(ReplayScreen(self.stage, self.board, self._number())),
            "undone": self._toggle_undone,
            "help": lambda: self.stage.open(PageScreen(self.stage, _("Log"), self.key_help())),
            "back": self.stage.close,
        }

    def press(self, key: str) -> bool:
        if not self.finder.editor or key == "ctrl+q":
            return super().press(key)
        if self.finder.press(key):
            self._find(-1, self.index + 1)
        return True

    def paste(self, text: str) -> None:
        if self.finder.editor:
            self.finder.editor.insert(text)
        else:
            self.stage.close()
            self.stage.paste(text)

    def tick(self) -> bool:
        known = (self.board.book.log, len(self.board.book.log))
        try:
            return self.board.book.follow()
        finally:
            if known != (self.board.book.log, len(self.board.book.log)):
                self._list()

    def _find(self, step: int, start: int | None = None) -> None:
        start = self.index if start is None else start
        self._go(self.finder.match(self.board.chronicle, self.numbers, start, step))

    def _toggle_undone(self) -> None:
        self.undone = not self.undone
        self._list()

    def _choose_filter(self) -> None:
        def take(name: str, topic: str = "", who: int = 0) -> None:
            self.filter = (name, lambda p: topic in p.topics or who in p.about) if name else None
            self._list()

        everyone = self.board.book.log.now.table.characters.values()
        picks = [Pick(_("everything"), "", partial(take, ""))]
        picks += [Pick(c.name, "", partial(take, c.name, who=c.id)) for c in everyone]
        picks += [Pick(_(n), "", partial(take, _(n), topic)) for topic, n in _KINDS.items()]
        self.stage.open(Picker(self.stage, _("Show in the log"), picks))

    def _detail(self) -> None:
        number, chronicle = self._number(), self.board.chronicle
        entry = chronicle.log[number]
        page: list[Element] = [*self.board.scroll.rows(number), ""]
        page += [*working, ""] if (working := chronicle.working(number)) else []
        page += [
            Pair(_("Command"), entry.line),
            Pair(_("Time"), entry.time.strftime(_("%Y-%m-%d") + " %H:%M:%S")),
            Pair(_("Audience"), _("everyone") if entry.audience == "all" else _("GM")),
        ]
        self.stage.open(PageScreen(self.stage, _("Entry {n}", n=number), page))

    def _again(self) -> None:
        number = self._number()
        line = self.board.book.log[number].line
        rolled = self.board.chronicle.passage(number).topics & {"roll", "chapter"}
        command = self.board.book.log.game.command(line.partition(" ")[0])
        prose = command is not None and not command.foretold
        self.stage.close()
        self._to_prompt(without_faces(line) if rolled and not prose else line)

    def frame(self, width: int, height: int) -> Frame:
        board = self.board
        counting = set(board.sync().story()) if self.undone else None
        place = _("entry {n}", n=self.numbers[self.index]) if self.numbers else ""

        def log(inner: int, room: int) -> Panel:
            lines = board.scroll.lines(self.numbers, inner, room, self.index, counting)
            title = dotted(_("Log"), self.filter[0] if self.filter else "")
            return Panel(title, lines or [[(" " + _("Nothing fits."), "dim")]], place, True)

        typing, column = self.finder.editor.line(" / ", width) if self.finder.editor else ([], 0)
        foot = [*(self.stage.message(width) or [[]]), typing, self.footer(width)]
        lines = board.lines(View(len(board.book.log)), width, height, foot, log)
        return Frame(lines, (column, len(lines) - 2) if typing else None)
