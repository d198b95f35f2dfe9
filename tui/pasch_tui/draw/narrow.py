"""The table on a narrow screen: one part below the other, and no borders at the sides."""

from collections.abc import Collection, Sequence

from pasch_rules.core.character import SIDES
from pasch_rules.display.elements import Card, Row
from pasch_rules.views.cards import side_name
from pasch_tui.draw.lines import Line, fitted, flowed, indented, size, wrapped
from pasch_tui.draw.roster import roster_lines
from pasch_tui.draw.rows import row_lines

_RULE = ("─", "border")


def rule(title: str, remark: str, width: int) -> Line:
    end: Line = [(f" {remark} ", "dim"), _RULE] if remark else []
    return fitted([_RULE, (f" {title} ", "bold")], width - size(end), _RULE) + end


def rosters(cards: Sequence[Card], changed: Collection[int], width: int, height: int) -> list[Line]:
    """A line for each character, as far as `height` goes. A side without anyone gets none."""
    sides = {side: own for side in SIDES if (own := [c for c in cards if c.side == side])}
    room, lines = height - len(sides), list[Line]()
    for index, (side, own) in enumerate(sides.items()):
        others = len(cards) - len(own) if index == 0 else 0
        share = min(len(own), room - min(others, room // 2))
        if share > 0:
            drawn, remark = roster_lines(own, width, share, changed, None)
            lines += [rule(side_name(side), remark, width), *drawn]
            room -= len(drawn)
    return lines


def log_lines(row: Row, width: int) -> list[Line]:
    """A roll has no room for columns, so its dice go below the name, and nothing is cut."""
    if not row.who:
        return indented(row_lines(row, width - 1), 1)
    head = [*wrapped(row.who, width - 1, "bold"), *wrapped(row.text, width - 1)]
    parts = ((row.dice, ""), (row.outcome, row.tone or "bold"))
    result = [line for text, tone in parts if text for line in wrapped(text, width - 3, tone)]
    return indented(flowed(head, width - 1), 1) + indented(flowed(result, width - 3), 3)
