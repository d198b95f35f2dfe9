"""What every view of a session shows: the header, both rosters, and a panel below them."""

from collections.abc import Callable
from typing import NamedTuple

from pasch_rules.core.character import SIDES, Side
from pasch_rules.language import N_, _
from pasch_rules.text import dotted
from pasch_rules.views.cards import cards, heading, headline, side_name
from pasch_sessions.log_view import LogView
from pasch_sessions.storage.session_file import SessionFile
from pasch_tui.draw.boxes import MARGIN, Panel, boxed, halves, side_by_side
from pasch_tui.draw.lines import Line, apart, at_most, indented, shorten, size, wrapped
from pasch_tui.draw.roster import roster_lines
from pasch_tui.widgets.scroll import Scroll

_FEWEST_LINES = 5
_FIRST_LINE = {"party": N_("hero Gretel: {sheet}"), "opponents": N_("foe 3x Robber: {sheet}")}


class View(NamedTuple):
    """The table after entry `at`. What entry `marked` changed is marked."""

    at: int
    marked: int = 0
    selected: int | None = None
    state: tuple[str, str] = ("", "")


class Board:
    def __init__(self, session_file: SessionFile, players: bool = False) -> None:
        self.file = session_file
        self.players = players
        self._read()

    def _read(self) -> None:
        self._scroll = Scroll(LogView(self.file.log, self.players))
        self._drawn: tuple[object, list[Line]] = (None, [])

    @property
    def scroll(self) -> Scroll:
        # The session has another log after its file was replaced.
        if self._scroll.log_view.log is not self.file.log:
            self._read()
        return self._scroll

    @property
    def log_view(self) -> LogView:
        return self.scroll.log_view

    def header(self, view: View, width: int) -> Line:
        table, (state, tone) = self.log_view.table(view.at), view.state
        status = dotted(*headline(self.file.log.game, table))
        right = [(f"  {status}", ""), (" · " if state else "", "dim"), (state, tone), (" ", "")]
        chapter = heading(self.file.log.game, table)
        room = width - size(right) - size([(chapter, "")]) - 4
        title = shorten(self.file.meta.title, room) if room > 8 or not chapter else ""
        left = [(f" {title}", "bold"), (" · " if title and chapter else "", "dim"), (chapter, "")]
        return apart(left, right, width)

    def _changed(self, number: int) -> set[int]:
        if not number:
            return set()
        before, after = (self.log_view.table(n).characters for n in (number - 1, number))
        return {who for who, now in after.items() if before.get(who) != now}

    def _rosters(self, view: View, width: int, most: int) -> list[Line]:
        key = (view._replace(state=("", "")), width, most, id(self.file.log.now.revision))
        if key != self._drawn[0]:
            everyone = cards(self.file.log.game, self.log_view.table(view.at))
            everyone.sort(key=lambda card: card.off_stage)
            changed, panels = self._changed(view.marked), []
            for side, inner in zip(SIDES, halves(width), strict=True):
                own = [card for card in everyone if card.side == side]
                lines, remark = roster_lines(own, inner, most, changed, view.selected)
                focused = any(card.id == view.selected for card in own)
                lines = lines or self._invitation(side, inner, most)
                panels.append(Panel(side_name(side), lines, remark, focused))
            height = min(max(len(panel.lines) for panel in panels), most) or 1
            self._drawn = (key, side_by_side(panels[0], panels[1], width, height))
        return self._drawn[1]

    def _invitation(self, side: Side, width: int, most: int) -> list[Line]:
        if self.file.read_only:
            return []
        line = self.file.log.game.with_samples(_(_FIRST_LINE[side]))
        return indented(at_most(wrapped(line, width - 2, "dim"), most, width - 2), 1)

    def lines(
        self,
        view: View,
        width: int,
        height: int,
        foot: list[Line],
        below: Callable[[int, int], Panel],
        wanted: int = 0,
        latest: int = 0,
    ) -> list[Line]:
        """`below` fills the lower panel. If it wants more lines than are left, it gets them all.

        The rosters give up some detail to keep the `latest` lines of the log in sight.
        """
        header, room = self.header(view, width), height - 1 - len(foot)
        most = min((height - 6) * 11 // 20, room - 5, max(room - 3 - latest, _FEWEST_LINES))
        rosters = self._rosters(view, width, most) if most > 0 else []
        if wanted > room - len(rosters) - 2:
            rosters = []
        room -= len(rosters)
        if room < 3:
            return [header, *[[]] * room, *foot]
        panel = below(width - MARGIN, room - 2)
        return [header, *rosters, *boxed(panel, width, room, joined=bool(rosters)), *foot]
