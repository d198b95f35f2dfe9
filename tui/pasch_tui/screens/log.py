"""The log under the keys: move, search, filter, look at the working, roll again."""

from collections.abc import Callable
from functools import partial

from pasch_rules import Refused
from pasch_rules.core.game import Command
from pasch_rules.core.requests import Mend, Mending
from pasch_rules.display.elements import Element, Pair
from pasch_rules.features.mending.feature import share, strike, unshare
from pasch_rules.language import N_, _
from pasch_rules.parsing.tokens import without_faces
from pasch_rules.text import dotted
from pasch_sessions.log_view import EntryView
from pasch_tui.draw.boxes import Panel
from pasch_tui.draw.lines import Frame
from pasch_tui.screens.browsing import Browsing
from pasch_tui.screens.picker import Pick, Picker
from pasch_tui.screens.replay import OpenTable, ReplayScreen
from pasch_tui.widgets.board import Board, View
from pasch_tui.widgets.pager import PageScreen
from pasch_tui.widgets.stack import Actions, ScreenStack

_KINDS = {
    "roll": N_("rolls"),
    "contest": N_("contests"),
    "damage": N_("damage"),
    "note": N_("notes"),
    "chapter": N_("chapters"),
    "counter": N_("counters"),
    "roster": N_("comings and goings"),
    "sheet": N_("sheets"),
    "mend": N_("corrections"),
}


class LogScreen(Browsing):
    shown = (
        *("help", "open", "search", "edit", "amend", "strike", "share"),
        *("filter", "again", "table", "previous_chapter", "back"),
    )
    labels = {"open": N_("detail")}
    direction = -1

    def __init__(
        self,
        stack: ScreenStack,
        board: Board,
        to_prompt: Callable[[str], None],
        open_table: OpenTable,
    ) -> None:
        super().__init__(stack, board)
        self._to_prompt, self._open_table = to_prompt, open_table
        self.filter: tuple[str, Callable[[EntryView], bool]] | None = None
        self._refresh()
        board.scroll.bottom = self.index

    def _refresh(self) -> None:
        self.gather(self.at or len(self.board.file.log), self.counting is not None)

    def chosen(self, numbers: list[int]) -> list[int]:
        entry_view = self.board.log_view.entry_view
        return [n for n in numbers if self.filter[1](entry_view(n))] if self.filter else numbers

    def _number(self) -> int:
        if not self.at:
            raise Refused(_("No entry is selected."))
        return self.at

    def actions(self) -> Actions:
        return {
            "open": self._detail,
            "again": self._again,
            "edit": partial(self._reword, "edit"),
            "amend": partial(self._reword, "amend"),
            "strike": partial(self._offer, strike),
            "share": partial(self._offer, share),
            "unshare": partial(self._offer, unshare),
            "filter": self._choose_filter,
            "table": self._table_then,
            **super().actions(),
            "help": lambda: self.stack.open(PageScreen(self.stack, _("Log"), self.key_help())),
        }

    def _reword(self, how: Mending) -> None:
        from pasch_sessions.mending import prefill

        line = prefill(self.board.file.log, Mend(how, (self._number(),))).line
        self.stack.close()
        self._to_prompt(line)

    def _offer(self, command: Command) -> None:
        """The hint line then says what Enter will do, or which later entry is in the way."""
        line = f"{command.word} {self._number()}"
        self.stack.close()
        self._to_prompt(line)

    def _table_then(self) -> None:
        self.stack.open(ReplayScreen(self.stack, self.board, self._open_table, self._number()))

    def paste(self, text: str) -> None:
        if self.search:
            super().paste(text)
        else:
            self.stack.close()
            self.stack.paste(text)

    def tick(self) -> bool:
        known = (self.board.file.log, len(self.board.file.log))
        try:
            return self.board.file.follow()
        finally:
            if known != (self.board.file.log, len(self.board.file.log)):
                self._refresh()

    def _choose_filter(self) -> None:
        def take(name: str, topic: str = "", who: int = 0) -> None:
            self.filter = (name, lambda p: topic in p.topics or who in p.about) if name else None
            self._refresh()

        everyone = self.board.file.log.now.table.characters.values()
        picks = [Pick(_("everything"), "", partial(take, ""))]
        picks += [Pick(c.name, "", partial(take, c.name, who=c.id)) for c in everyone]
        picks += [Pick(_(n), "", partial(take, _(n), topic)) for topic, n in _KINDS.items()]
        self.stack.open(Picker(self.stack, _("Show in the log"), picks))

    def _detail(self) -> None:
        number, log_view = self._number(), self.board.log_view
        log = log_view.log
        entry, mends = log[number], log.now.revision.mends.get(number, ())
        page: list[Element] = [*self.board.scroll.rows(number), ""]
        page += [*working, ""] if (working := log_view.working(number)) else []
        page += [
            Pair(_("Command"), entry.line),
            Pair(_("Time"), entry.time.strftime(_("%Y-%m-%d") + " %H:%M:%S")),
            *(Pair(_("Mended by"), f"{n}: {log[n].line}") for n in mends),
            Pair(_("Audience"), _("everyone") if entry.audience == "all" else _("GM")),
        ]
        self.stack.open(PageScreen(self.stack, _("Entry {n}", n=number), page))

    def _again(self) -> None:
        number = self._number()
        line = self.board.file.log[number].line
        rolled = self.board.log_view.entry_view(number).topics & {"roll", "chapter"}
        command = self.board.file.log.game.command(line.partition(" ")[0])
        prose = command is not None and not command.foretold
        self.stack.close()
        self._to_prompt(without_faces(line) if rolled and not prose else line)

    def frame(self, width: int, height: int) -> Frame:
        board = self.board
        place = _("entry {n}", n=self.at) if self.at else ""

        def log(inner: int, room: int) -> Panel:
            selected = self.index if self.numbers else None
            lines = board.scroll.lines(self.numbers, inner, room, selected, self.counting)
            title = dotted(_("Log"), self.filter[0] if self.filter else "")
            return Panel(title, lines or [[(" " + _("Nothing fits."), "dim")]], place, True)

        typing, column = self.search.line(" / ", width) if self.search else ([], 0)
        foot = [*(self.stack.message(width) or [[]]), typing, self.footer(width)]
        lines = board.lines(View(len(board.file.log)), width, height, foot, log)
        return Frame(lines, (column, len(lines) - 2) if typing else None)
