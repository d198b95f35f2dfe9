"""The rosters under the keys: scroll, open a full sheet, and at the table hurt, heal and hide."""

from collections.abc import Callable

from pasch_rules.core.character import SIDES, Character
from pasch_rules.language import N_, _, spoken
from pasch_rules.parsing.tokens import quote
from pasch_rules.views.pages import sheet_page
from pasch_tui.draw.lines import Frame
from pasch_tui.widgets.board import Board, View
from pasch_tui.widgets.pager import Pager, PageScreen
from pasch_tui.widgets.stack import Actions, Screen, ScreenStack

_FAR = 10**6


class RosterScreen(Screen):
    shown = ("help", "down", "right", "hurt", "heal", "reveal", "hide", "open", "back")
    labels = {"open": N_("sheet"), "right": N_("side")}

    def __init__(
        self,
        stack: ScreenStack,
        board: Board,
        at: Callable[[], int],
        play: Callable[[str], None] | None = None,
    ) -> None:
        super().__init__(stack)
        self.board, self._at, self._play = board, at, play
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

    def _select(self, who: Character) -> None:
        self.side = SIDES.index(who.side)
        self.index = next((n for n, c in enumerate(self._column()) if c.id == who.id), 0)

    def _do(self, name: str, amount: str = "") -> None:
        game, who = self.board.file.log.game, self._selected()
        if not (self._play and who and (command := game.command(name))):
            return
        # Quotes keep a name such as Party from standing for several.
        self._play(f"{command.word} {quote(who.name, who.name)} {amount}".strip())
        self._select(who)
        # Only the prompt takes the answer.
        if game.question(self.board.log_view.table(self._at())) and name == "hurt":
            self.stack.close()

    def _reveal(self) -> None:
        who, foes = self._selected(), self.board.log_view.table(self._at()).side("opponents")
        first = next((foe for foe in foes if foe.hidden), None)
        if first and who and not who.hidden:
            self._select(first)
            key = self.stack.keymap.label("reveal")
            self.stack.say(_("{key} again reveals {name}.", key=key, name=first.name), "note")
        else:
            self._do("reveal")

    def actions(self) -> Actions:
        stack = self.stack
        playing: Actions = {
            "hurt": lambda: self._do("hurt", "1"),
            "heal": lambda: self._do("heal", "1"),
            "reveal": self._reveal,
            "hide": lambda: self._do("hide"),
            "undo": lambda: self._play and self._play(spoken("undo", "rückgängig")),
        }
        return {
            "up": lambda: self._move(-1),
            "down": lambda: self._move(1),
            "left": lambda: self._move(0, 0),
            "right": lambda: self._move(0, 1 - self.side),
            "page_up": lambda: self._move(-8),
            "page_down": lambda: self._move(8),
            "first": lambda: self._move(-_FAR),
            "last": lambda: self._move(_FAR),
            **(playing if self._play else {}),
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
