"""Names a new session and, unless it follows an earlier one, chooses its game."""

from collections.abc import Callable

from pasch_rules import Refused
from pasch_rules.language import N_, _
from pasch_rules.parsing.names import same
from pasch_sessions import campaign, library
from pasch_sessions.games.listing import Listed, listed
from pasch_sessions.session import Session
from pasch_sessions.storage.session_file import SessionFile, free_path, now
from pasch_tui.draw.boxes import MARGIN, Panel, boxed
from pasch_tui.draw.lines import Frame, Line, selection
from pasch_tui.screens.picker import window
from pasch_tui.widgets.editor import Editor
from pasch_tui.widgets.stack import Actions, Screen, ScreenStack


class NamingScreen(Screen):
    shown = ("open", "down", "back", "quit")
    labels = {"open": N_("begin"), "down": N_("another game")}

    def __init__(
        self,
        stack: ScreenStack,
        begin: Callable[[Session], None],
        earlier: SessionFile | None = None,
        game: str = "",
    ) -> None:
        super().__init__(stack)
        self._begin, self.earlier = begin, earlier
        self.games = [Listed("", _(earlier.log.game.title))] if earlier else listed()
        self.index = next((at for at, each in enumerate(self.games) if each.name == game), 0)
        self.editor = Editor()
        today = free_path(library.home() / f"{now():%Y-%m-%d}.json").stem
        self.usual = library.following_name(earlier.path) if earlier else today

    def _create(self) -> None:
        path = library.locate(self.editor.text.strip() or self.usual)
        for name in library.names(path.parent):
            if same(name, path.stem):
                raise Refused(_("{file} exists already.", file=name))
        if self.earlier:
            session_file = campaign.next_evening(self.earlier, path)
            session_file.save()
            self._begin(Session(session_file))
        else:
            game = self.games[self.index]
            self._begin(Session.create(path, game.path or game.name))

    def _move(self, by: int) -> None:
        self.index = (self.index + by) % len(self.games)

    def actions(self) -> Actions:
        moves = {"up": lambda: self._move(-1), "down": lambda: self._move(1)}
        return {"open": self._create, "back": self.stack.close} | ({} if self.earlier else moves)

    def press(self, key: str) -> bool:
        return self.editor.press(key) or super().press(key)

    def paste(self, text: str) -> None:
        self.editor.insert(text)

    def frame(self, width: int, height: int) -> Frame:
        lines: list[Line] = [
            [
                (f"   {game.title}  ", ""),
                (game.trouble, "bad") if game.trouble else (game.name, "dim"),
            ]
            for game in self.games
        ]
        lines[self.index] = selection(lines[self.index], width - MARGIN)
        typed, column = self.editor.line(" > ", width)
        if not self.editor.text:
            typed.append((self.usual, "dim"))
        asking: Line = [(" " + _("Type a name, or take this one."), "")]
        foot = [*(self.stack.message(width) or [asking]), typed, self.footer(width)]
        lines = [lines[at] for at in window(len(lines), self.index, height - len(foot) - 2)]
        panel = Panel(_("Next evening") if self.earlier else _("New session"), lines, focused=True)
        return Frame([*boxed(panel, width, height - len(foot)), *foot], (column, height - 2))
