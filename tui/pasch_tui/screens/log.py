"""The log under the keys: move, search, filter, look at the working, roll again."""

from collections.abc import Callable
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
from pasch_tui.screens.browsing import Browsing
from pasch_tui.screens.pager import PageScreen
from pasch_tui.screens.picker import Pick, Picker
from pasch_tui.screens.replay import ReplayScreen
from pasch_tui.screens.stage import Actions, Stage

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


class LogScreen(Browsing):
    shown = ("help", "open", "search", "filter", "previous_chapter", "again", "table", "back")
    labels = {"open": N_("detail")}
    direction = -1

    def __init__(self, stage: Stage, board: Board, to_prompt: Callable[[str], None]) -> None:
        super().__init__(stage, board)
        self._to_prompt = to_prompt
        self.filter: tuple[str, Callable[[Passage], bool]] | None = None
        self._refresh()
        board.scroll.bottom = self.index

    def _refresh(self) -> None:
        self.gather(self.at or len(self.board.book.log), self.counting is not None)

    def chosen(self, numbers: list[int]) -> list[int]:
        passage = self.board.chronicle.passage
        return [n for n in numbers if self.filter[1](passage(n))] if self.filter else numbers

    def _number(self) -> int:
        if not self.at:
            raise Refused(_("No entry is selected."))
        return self.at

    def actions(self) -> Actions:
        return {
            "open": self._detail,
            "again": self._again,
            "filter": self._choose_filter,
            "table": lambda: self.stage.open(ReplayScreen(self.stage, self.board, self._number())),
            **super().actions(),
            "help": lambda: self.stage.open(PageScreen(self.stage, _("Log"), self.key_help())),
        }

    def paste(self, text: str) -> None:
        if self.search:
            super().paste(text)
        else:
            self.stage.close()
            self.stage.paste(text)

    def tick(self) -> bool:
        known = (self.board.book.log, len(self.board.book.log))
        try:
            return self.board.book.follow()
        finally:
            if known != (self.board.book.log, len(self.board.book.log)):
                self._refresh()

    def _choose_filter(self) -> None:
        def take(name: str, topic: str = "", who: int = 0) -> None:
            self.filter = (name, lambda p: topic in p.topics or who in p.about) if name else None
            self._refresh()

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
        place = _("entry {n}", n=self.at) if self.at else ""

        def log(inner: int, room: int) -> Panel:
            lines = board.scroll.lines(self.numbers, inner, room, self.index, self.counting)
            title = dotted(_("Log"), self.filter[0] if self.filter else "")
            return Panel(title, lines or [[(" " + _("Nothing fits."), "dim")]], place, True)

        typing, column = self.search.line(" / ", width) if self.search else ([], 0)
        foot = [*(self.stage.message(width) or [[]]), typing, self.footer(width)]
        lines = board.lines(View(len(board.book.log)), width, height, foot, log)
        return Frame(lines, (column, len(lines) - 2) if typing else None)
