"""Borders around panels."""

from collections.abc import Sequence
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


def halves(width: int) -> tuple[int, int]:
    """The inner widths of two panels side by side."""
    return (width - 2) // 2, (width - 3) // 2


def side_by_side(left: Panel, right: Panel, width: int, height: int) -> list[Line]:
    """Two panels that are open at the bottom, where `boxed` joins them."""
    first, second = halves(width)
    bar = ("│", "border")
    top = [("┌", "border"), *_titled(left, first), ("┬", "border"), *_titled(right, second)]
    return [
        [*top, ("┐", "border")],
        *(
            [bar, *_body(left, row, first), bar, *_body(right, row, second), bar]
            for row in range(height)
        ),
    ]


def boxed(panel: Panel, width: int, height: int, joined: bool = False) -> list[Line]:
    """`height` lines, the borders among them."""
    inner, bar = width - MARGIN, ("│", "border")
    corners, top = "├┤" if joined else "┌┐", _titled(panel, inner)
    if joined:
        top = _with_junction(top, halves(width)[0])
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
