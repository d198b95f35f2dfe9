"""What most tests need: a table to play at, a screen to look at, and the command to run."""

import subprocess
import sys
from pathlib import Path

import pytest

from pasch_rules import Refused
from pasch_sessions import Session
from pasch_sessions.library import home
from pasch_sessions.storage.session_file import free_path
from pasch_tui.draw.lines import plain, size
from pasch_tui.screens.table import TableScreen
from pasch_tui.settings import Settings
from pasch_tui.widgets.stack import ScreenStack

PASCH = str(Path(sys.executable).with_name("pasch"))
CODED_GAMES = ("fudge", "bnb", "wotg")
# Fate stands for all game files, since it uses most of what they can say.
GAMES = (*CODED_GAMES, "fate")
LEILA = (
    "hero Leila: Bauchtanz +3, Prinzessin +2, Reiten +2, Geschmack +1, Männer bezirzen +1, "
    "Fingerspitzengefühl +1, Daunenbett -1"
)
MONSTER = "foe Krümelmonster: Riesenklappe +1, Haarfilz +1"


def pasch(*words, stdin="", status=0, before=(), **options):
    done = subprocess.run(
        [*before, PASCH, *map(str, words)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        timeout=120,
        **options,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


class GM:
    def __init__(self, game="fudge", *lines, name="evening", seed=1):
        self.path = free_path(home() / f"{name}.json")
        self.session = Session.create(self.path, game, seed=seed)
        self(*lines)

    @classmethod
    def with_cast(cls):
        return cls("fudge", LEILA, MONSTER)

    @classmethod
    def with_samples(cls, game):
        """The cast that every command's examples assume."""
        gm = cls(game)
        for name in ("hero Leila", "hero Hans", "foe Wolf"):
            gm(gm.session.game.with_samples(name + ": {sheet}"))
        return gm

    def __call__(self, *lines):
        """Plays the lines, and gives the last one's result."""
        return [None, *(self.session.execute(line).result for line in lines)][-1]

    def __getitem__(self, name):
        return next(who for who in self.table["characters"] if who["name"] == name)

    @property
    def table(self):
        return self.session.show()

    @property
    def roll(self):
        return self.table["last_roll"]

    @property
    def names(self):
        return [who["name"] for who in self.table["characters"]]

    def refused(self, line):
        """The refusal's message. Neither the table nor the file may have changed."""
        before = self.table, self.path.read_bytes()
        with pytest.raises(Refused) as refusal:
            self(line)
        assert (self.table, self.path.read_bytes()) == before
        return str(refusal.value)


class Desk:
    """The screens without a terminal."""

    def __init__(self, first, size=(80, 24), settings=None):
        self.stack, self.size = ScreenStack(settings or Settings()), size
        self.stack.open(first(self.stack))

    @classmethod
    def at(cls, session, *suggestions, **options):
        return cls(lambda stack: TableScreen(stack, session, *suggestions), **options)

    def press(self, *keys):
        for key in keys:
            self.stack.press(key)
            self.stack.finish_jobs()
        return self

    def type(self, text):
        return self.press(*({" ": "space", "\n": "enter", "\t": "tab"}.get(c, c) for c in text))

    @property
    def frame(self):
        self.stack.finish_jobs()
        self.stack.frame(*self.size)
        self.stack.odds.finish()
        frame = self.stack.frame(*self.size)
        assert [size(line) for line in frame.lines] == [self.size[0]] * self.size[1]
        assert not (home() / "errors.log").exists(), (home() / "errors.log").read_text()
        return frame

    @property
    def lines(self):
        return [plain(line).rstrip() for line in self.frame.lines]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def prompt(self):
        return self.lines[-2].removeprefix(" >").strip()

    @property
    def selected(self):
        return " ".join(plain(s for s in line if "selected" in s[1]) for line in self.frame.lines)
