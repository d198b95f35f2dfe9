"""Borders around panels."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from pasch_tui.draw.lines import Line, cropped, fitted, size

_RULE = ("─", "border")
# What the borders take of a box's width.
MARGIN = 2


class Panel(NamedTuple):
    title: str
    lines: Sequence[Line]
    remark: str = ""
    focused: bool = False


def out_of_sight(above: int, below: int) -> str:
    return " ".join(f"{arrow}{count}" for arrow, count in (("▲", above), ("▼", below)) if count)


def _titled(panel: Panel, width: int) -> Line:
    remark: Line = [(f" {panel.remark} ", "dim")] if panel.remark else []
    remark = cropped(remark, width * 2 // 3)
    title: Line = [(f" {panel.title} ", "key" if panel.focused else "bold")] if panel.title else []
    return fitted(title, width - size(remark), _RULE) + remark


def _body(panel: Panel, row: int, width: int) -> Line:
    return fitted(panel.lines[row] if row < len(panel.lines) else [], width)


def inner_widths(width: int, count: int) -> list[int]:
    """Of so many panels side by side."""
    inner = width - count - 1
    return [(inner + count - 1 - place) // count for place in range(count)]


def side_by_side(panels: Sequence[Panel], width: int, height: int) -> list[Line]:
    """Panels that are open at the bottom, where `boxed` joins them."""
    bar = ("│", "border")
    top: Line = []
    rows: list[Line] = [[] for _row in range(height)]
    for panel, inner in zip(panels, inner_widths(width, len(panels)), strict=True):
        top += [("┬" if top else "┌", "border"), *_titled(panel, inner)]
        for row, line in enumerate(rows):
            line += [bar, *_body(panel, row, inner)]
    return [[*top, ("┐", "border")], *([*line, bar] for line in rows)]


def boxed(panel: Panel, width: int, height: int, joined: int = 0) -> list[Line]:
    """`height` lines, the borders among them. It is `joined` to so many panels above it."""
    inner, bar = width - MARGIN, ("│", "border")
    corners, top = "├┤" if joined else "┌┐", _titled(panel, inner)
    for end in accumulate(above + 1 for above in inner_widths(width, joined or 1)[:-1]):
        top = _with_junction(top, end - 1)
    return [
        [(corners[0], "border"), *top, (corners[1], "border")],
        *([bar, *_body(panel, row, inner), bar] for row in range(height - 2)),
        [("└" + "─" * inner + "┘", "border")],
    ]


def _with_junction(line: Line, at: int) -> Line:
    joined = []
    for text, tone in line:
        cells = size([(text, tone)])
        if tone == "border" and 0 <= at < cells:
            text = text[:at] + "┴" + text[at + 1 :]
        joined.append((text, tone))
        at -= cells
    return joined
