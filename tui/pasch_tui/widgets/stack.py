"""The stack of screens. Modes are state, so keys that come in a burst keep their order."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from pasch_rules import Refused
from pasch_rules.display.elements import Element, Heading, Pair
from pasch_rules.language import N_, _
from pasch_rules.text import clean
from pasch_tui.draw.lines import Frame, Line, at_most, fitted, in_ascii, indented, size, wrapped
from pasch_tui.error_log import reported
from pasch_tui.keys import BINDINGS, Keymap, key_label
from pasch_tui.settings import Settings
from pasch_tui.themes import TERMINAL, theme_names
from pasch_tui.widgets.jobs import Jobs
from pasch_tui.widgets.odds import Odds

Actions = Mapping[str, Callable[[], object]]
# Below this size a screen is drawn at this size, and cut.
_SMALLEST = (30, 8)


class Screen:
    # The actions that the footer shows, the most needed first, and their own words for them.
    shown: Sequence[str] = ()
    labels: Mapping[str, str] = {}

    def __init__(self, stack: "ScreenStack") -> None:
        self.stack = stack

    def actions(self) -> Actions:
        return {}

    def frame(self, width: int, height: int) -> Frame:
        raise NotImplementedError

    def press(self, key: str) -> bool:
        """Whether the key meant anything here."""
        actions = self.actions()
        if name := self.stack.keymap.action(key, actions):
            actions[name]()
        return bool(name)

    def paste(self, text: str) -> None:
        """Pasted text is never keys."""

    def tick(self) -> bool:
        """Whether anything has changed by itself."""
        return False

    def footer(self, width: int) -> Line:
        offered, keymap = self.actions(), self.stack.keymap
        *items, last = (
            [
                (f" {keymap.label(n)} ", "key"),
                (f"{_(self.labels.get(n, BINDINGS[n].label))} ", "dim"),
            ]
            for n in self.shown
            if n in offered or n == "quit"
        )
        while items and sum(map(size, [*items, last])) > width + 1:
            items.pop()
        return [span for item in items for span in item] + [last[0], (last[1][0].rstrip(), "dim")]

    def key_help(self) -> list[Element]:
        keys = self.stack.keymap.keys
        return [
            Heading(_("Keys")),
            *(
                Pair(" ".join(map(key_label, keys[name])), _(BINDINGS[name].summary))
                for name in [*self.actions(), "quit"]
            ),
        ]


class ScreenStack:
    def __init__(self, settings: Settings) -> None:
        self.screens: list[Screen] = []
        self.keymap = Keymap(settings.keys)
        self.ascii = bool(settings.ascii)
        self.theme = settings.theme
        self.odds = Odds()
        self.jobs = Jobs()
        # Text that waits to be sent to the terminal's clipboard.
        self.clipboard = ""
        if self.theme != TERMINAL and self.theme not in theme_names():
            message = N_("there is no theme {value}. The command theme lists them.")
            settings.slips.append(("theme", message, self.theme))
            self.theme = TERMINAL
        # What the GM is told, and its tone.
        self.said = (" ".join(settings.mistakes()), "warn")
        self._last_error = ("", "")
        # The players are not told what an error was, or where its details are.
        self.for_players = False

    def open(self, screen: Screen) -> None:
        self.screens.append(screen)

    def close(self) -> None:
        self.screens.pop()

    def finish_jobs(self) -> None:
        while self.jobs:
            with self.guarded():
                self.jobs.conclude(wait=True)

    def quit(self) -> None:
        self.finish_jobs()
        self.screens.clear()

    def say(self, text: str, tone: str = "") -> None:
        self.said = (clean(text), tone)

    def message(self, width: int) -> list[Line]:
        text, tone = self.said
        lines = at_most(wrapped(text, width - 1, tone), 4, width - 1) if text else []
        return indented(lines, 1)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Whatever goes wrong, the table goes on."""
        try:
            yield
        except Refused as refusal:
            self.say(str(refusal), "bad")
        except Exception as error:
            if repr(error) != self._last_error[0]:
                self._last_error = (repr(error), reported(error))
            self.say(_("Unexpected error.") if self.for_players else self._last_error[1], "bad")

    def press(self, key: str) -> None:
        if self.screens:
            self.say("")
            with self.guarded():
                if not self.screens[-1].press(key) and self.keymap.action(key, ["quit"]):
                    self.quit()

    def paste(self, text: str) -> None:
        if self.screens:
            self.say("")
            with self.guarded():
                self.screens[-1].paste(text)

    def tick(self) -> bool:
        said, busy = self.said, bool(self.jobs)
        with self.guarded():
            self.jobs.conclude()
            return (bool(self.screens) and self.screens[-1].tick()) or busy
        return busy or said != self.said

    def frame(self, width: int, height: int) -> Frame:
        frame = None
        with self.guarded():
            frame = self.screens[-1].frame(max(width, _SMALLEST[0]), max(height, _SMALLEST[1]))
        lines, cursor = frame or Frame(self.message(width))
        # The prompt is at the bottom, and is the last thing to go.
        cut = max(len(lines) - height - (height == 1), 0)
        lines = [fitted(line, width) for line in [*lines[cut:], *[[]] * height][:height]]
        return Frame(
            [in_ascii(line) for line in lines] if self.ascii else lines,
            cursor and (min(cursor[0], width - 1), max(cursor[1] - cut, 0)),
        )
