"""The players' live view. It has no prompt, and no key that writes, opens or runs anything."""

from collections.abc import Sequence

from pasch_rules import Refused
from pasch_rules.language import N_, _
from pasch_sessions import library
from pasch_sessions.storage.session_file import SessionFile
from pasch_tui.draw.boxes import Panel, out_of_sight
from pasch_tui.draw.lines import Frame, Line
from pasch_tui.error_log import reported
from pasch_tui.screens.roster import RosterScreen
from pasch_tui.widgets.board import Board, View
from pasch_tui.widgets.stack import Actions, Screen, ScreenStack


class WatchScreen(Screen):
    shown: Sequence[str] = ("page_up", "last", "roster", "back")
    labels = {"page_up": N_("earlier"), "last": N_("now"), "back": N_("quit")}

    def __init__(self, stack: ScreenStack, session_file: SessionFile) -> None:
        super().__init__(stack)
        stack.for_players = True
        # What is wrong in the settings, and where they are, is for the GM.
        stack.say("")
        self.board = Board(session_file, players=True)
        # How many entries the log is scrolled back. Anything new brings it forward again.
        self.back = 0
        self.lost = False

    def _scroll(self, by: int) -> None:
        self.back = max(min(self.back + by, len(self.board.log_view.story()) - 1), 0)

    def actions(self) -> Actions:
        stack, board = self.stack, self.board
        return {
            "up": lambda: self._scroll(1),
            "down": lambda: self._scroll(-1),
            "page_up": lambda: self._scroll(board.scroll.page),
            "page_down": lambda: self._scroll(-board.scroll.page),
            "last": lambda: self._scroll(-self.back),
            "roster": lambda: stack.open(RosterScreen(stack, board, lambda: len(board.file.log))),
            "back": stack.close,
        }

    def tick(self) -> bool:
        was_lost, seen = self.lost, self.board.log_view.story()
        try:
            moved, self.lost = self.board.file.follow(), self.board.file.missing
        except Refused:
            # The cause may name a path or an entry, which are not the players' to see.
            moved, self.lost = False, True
        if moved and self.board.log_view.story() != seen:
            self.back = 0
        return moved or self.lost != was_lost

    def frame(self, width: int, height: int) -> Frame:
        return Frame(self.lines(width, height, [*self.stack.message(width), self.footer(width)]))

    def lines(
        self, width: int, height: int, foot: list[Line], own: int | None = None
    ) -> list[Line]:
        board = self.board
        story = board.log_view.story()

        def log(inner: int, room: int) -> Panel:
            end = len(story) - self.back
            lines = board.scroll.lines(story[max(end - room, 0) : end], inner, room)
            empty = [[(" " + _("Nothing has happened yet."), "dim")]]
            return Panel(_("Log"), lines or empty, out_of_sight(0, self.back))

        state = (_("waiting for the GM"), "warn") if self.lost else ("", "")
        view = View(len(board.file.log), story[-1] if story else 0, own, state)
        return board.lines(view, width, height, foot, log)


def watch_screen(stack: ScreenStack, session: str) -> WatchScreen:
    return WatchScreen(stack, opened_for_players(session, read_only=True))


def opened_for_players(session: str, read_only: bool) -> SessionFile:
    """Every failure reads the same: its cause may name a path, an entry or another session."""
    try:
        return library.existing(session, read_only)
    except Refused:
        pass
    except Exception as error:
        reported(error)
    raise Refused(_("This session cannot be shown. The GM can see why with pasch show."))
