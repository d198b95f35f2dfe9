"""The start screen: continue, a new session, a demo, and every evening by campaign."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pasch_rules import Refused
from pasch_rules.games import game_ids, load_game
from pasch_rules.language import _
from pasch_sessions import campaign, library
from pasch_sessions.games.listing import listed
from pasch_sessions.library import Evening
from pasch_sessions.session import Session
from pasch_sessions.storage.session_file import SessionFile
from pasch_tui.draw.boxes import MARGIN, Panel, boxed
from pasch_tui.draw.lines import Frame, Line, padded, selection
from pasch_tui.screens.naming import NamingScreen
from pasch_tui.screens.picker import window
from pasch_tui.screens.replay import ReplayScreen
from pasch_tui.screens.table import open_table
from pasch_tui.screens.tidying import DeleteScreen, RenameScreen
from pasch_tui.widgets.board import Board
from pasch_tui.widgets.pager import PageScreen
from pasch_tui.widgets.stack import Actions, Screen, ScreenStack

# The footer has no room for all keys at once.
_ON_AN_EVENING = ("help", "open", "next_evening", "replay", "rename", "delete", "new", "quit")
_ELSEWHERE = ("help", "open", "new", "demo", "quit")


class Item(NamedTuple):
    """Without `take` it is a heading."""

    name: str
    about: str = ""
    take: Callable[[], object] | None = None
    path: Path | None = None


class StartScreen(Screen):
    def __init__(self, stack: ScreenStack) -> None:
        super().__init__(stack)
        self._open_table = partial(open_table, stack)
        self.index = 0
        self._list()

    def _list(self) -> None:
        overview = library.overview()
        latest = next((evenings[0] for evenings in overview.campaigns.values()), None)
        new = Item(_("New session"), _("an empty table"), self._new)
        demos = [
            Item(_("Demo"), _(load_game(game).title), partial(self._demo, game))
            for game in game_ids()
        ]
        own = [Item(new.name, g.title, partial(self._new, g.name)) for g in listed() if g.path]
        self.items = [*demos, new, *own]
        if latest:
            after = _("after {name}", name=latest.name)
            self.items = [
                Item(_("Continue"), latest.name, partial(self._play, latest), latest.path),
                Item(_("Next evening"), after, self._next_evening, latest.path),
                *(new, *own, *demos),
            ]
        for title, evenings in overview.campaigns.items():
            self.items += [Item(""), Item(title)]
            self.items += [Item(e.name, e.about, partial(self._play, e), e.path) for e in evenings]
        if overview.unreadable:
            self.items += [Item(""), Item(_("Unreadable"))]
            for name, cause in overview.unreadable.items():
                explain = partial(self.stack.say, cause, "bad")
                self.items.append(Item(name, cause, explain, library.home() / f"{name}.json"))

    def _play(self, evening: Evening) -> None:
        self._open_table(Session.open(evening.path))

    def _demo(self, game: str) -> None:
        self._open_table(*campaign.demo(game))

    def _new(self, game: str = "") -> None:
        self.stack.open(NamingScreen(self.stack, self._open_table, game=game))

    def _path(self) -> Path:
        if path := self.items[self.index].path:
            return path
        raise Refused(_("Choose an evening first."))

    def _selected(self) -> SessionFile:
        return SessionFile.open(self._path(), read_only=True)

    def _list_again(self, renamed: Path | None = None) -> None:
        """The selection stays on a renamed evening, or else as near as it can."""
        self._list()
        stops = [index for index, item in enumerate(self.items) if item.take]
        same = [index for index in stops if renamed and self.items[index].path == renamed]
        self.index = min(same or stops, key=lambda index: abs(index - self.index))

    def _next_evening(self) -> None:
        self.stack.open(NamingScreen(self.stack, self._open_table, self._selected()))

    def _replay(self) -> None:
        self.stack.open(ReplayScreen(self.stack, Board(self._selected()), self._open_table))

    def _move(self, by: int) -> None:
        stops = [index for index, item in enumerate(self.items) if item.take]
        self.index = stops[max(min(stops.index(self.index) + by, len(stops) - 1), 0)]

    def actions(self) -> Actions:
        stack = self.stack
        return {
            "up": lambda: self._move(-1),
            "down": lambda: self._move(1),
            "page_up": lambda: self._move(-10),
            "page_down": lambda: self._move(10),
            "first": lambda: self._move(-len(self.items)),
            "last": lambda: self._move(len(self.items)),
            "open": self.items[self.index].take or stack.close,
            "new": self._new,
            "demo": lambda: self._demo(game_ids()[0]),
            "next_evening": self._next_evening,
            "replay": self._replay,
            "rename": lambda: stack.open(RenameScreen(stack, self._path(), self._list_again)),
            "delete": lambda: stack.open(DeleteScreen(stack, self._path(), self._list_again)),
            "help": lambda: stack.open(PageScreen(stack, _("Help"), self.key_help())),
            "back": stack.close,
        }

    def frame(self, width: int, height: int) -> Frame:
        self.shown = _ON_AN_EVENING if self.items[self.index].path else _ELSEWHERE
        foot, inner = [*self.stack.message(width), self.footer(width)], width - MARGIN
        room = height - len(foot) - 1
        lines: list[Line] = []
        for index in window(len(self.items), self.index, room - 2):
            item = self.items[index]
            line = [
                ("   " + padded(item.name, min(inner // 3, 40)) + " ", "bold"),
                (item.about, ""),
            ]
            line = line if item.take else [(f" {item.name}", "chapter")]
            lines.append(selection(line, inner) if index == self.index else line)
        title = [(" pasch", "key"), (" · " + _("a table for the game master"), "dim")]
        return Frame([title, *boxed(Panel("", lines), width, room), *foot])
