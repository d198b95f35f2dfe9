"""A line is a list of spans: text and its tone. Text is never markup, so it needs no escaping."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size

Span = tuple[str, str]
Line = list[Span]
# The tone of the text in a line that is being edited.
TYPED = "typed"

# One for one, so that no column moves.
_ASCII = str.maketrans(
    "─│┌┐└┘├┤┬┴═■□█░▸▲▼●…·–−“”„×≈±←→↑↓",
    '-|++++++++=#.#.>^vO~---"""x~~<>^v',
)


class Frame(NamedTuple):
    lines: list[Line]
    cursor: tuple[int, int] | None = None


def plain(line: Iterable[Span]) -> str:
    return "".join(text for text, _tone in line)


def in_ascii(line: Line) -> Line:
    return [(text.translate(_ASCII), tone) for text, tone in line]


def size(line: Iterable[Span]) -> int:
    return sum(cell_len(text) for text, _tone in line)


def shorten(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def padded(text: str, width: int) -> str:
    text = shorten(text, width)
    return text + " " * (width - cell_len(text))


def cropped(line: Line, width: int) -> Line:
    if size(line) <= width:
        return line
    kept: Line = []
    for text, tone in line:
        if cell_len(text) >= width:
            return [*kept, (shorten(text + "  ", width), tone)]
        kept.append((text, tone))
        width -= cell_len(text)
    return kept


def fitted(line: Line, width: int, fill: Span = (" ", "")) -> Line:
    """Exactly `width` cells."""
    gap = width - size(line)
    if gap < 0:
        return cropped(line, width)
    return [*line, (fill[0] * gap, fill[1])] if gap else line


def apart(left: Line, right: Line, width: int) -> Line:
    """Two ends of one line. The left gives way."""
    right = cropped(right, width)
    return fitted(fitted(left, max(width - size(right), 0)) + right, width)


def highlighted(line: Line, width: int) -> Line:
    return fitted([(plain(line), "selected")], width, (" ", "selected"))


def selection(line: Line, width: int) -> Line:
    """Highlighted, with a pointer in its first cell."""
    return highlighted([("▸" + plain(line)[1:], "")], width)


def indented(lines: Iterable[Line], by: int) -> list[Line]:
    return [[(" " * by, ""), *line] for line in lines]


def flowed(chunks: Iterable[Line], width: int, gap: Span = ("  ", "")) -> list[Line]:
    """As many whole chunks on each line as fit."""
    lines: list[Line] = []
    used = 0
    for chunk in chunks:
        needs = size(chunk)
        if lines and used + len(gap[0]) + needs <= width:
            lines[-1] += [gap, *chunk]
            used += len(gap[0]) + needs
        else:
            lines.append(list(cropped(chunk, width)))
            used = needs
    return lines


def wrapped(text: str, width: int, tone: str = "") -> list[Line]:
    width = max(width, 2)
    if cell_len(text) <= width:
        return [[(text, tone)]]
    words = [
        [(piece, tone)]
        for word in re.split(r" (?![%·])", text)
        for piece in ([word] if cell_len(word) <= width else chop_cells(word, width))
    ]
    return [[(plain(line), tone)] for line in flowed(words, width, (" ", tone))]


def at_most(lines: Sequence[Line], count: int, width: int) -> list[Line]:
    if len(lines) <= count:
        return list(lines)
    return [*lines[: count - 1], cropped([*lines[count - 1], (" …", "dim")], width)]
