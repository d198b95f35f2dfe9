"""Help, sheets, charts and tables, for the screen and the shell alike."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from rich.cells import cell_len

from pasch_rules.display.elements import Bar, Element, Grid, Heading, Pair, Row
from pasch_tui.draw.lines import Line, indented, padded, wrapped

_LONGEST_BAR = 50


def page_lines(page: Iterable[Element], width: int) -> list[Line]:
    lines: list[Line] = []
    for kind, run in groupby(page, type):
        elements: list[Any] = list(run)
        if kind is Pair:
            lines += _pairs(elements, width)
        elif kind is Bar:
            lines += _bars(elements, width)
        else:
            for element in elements:
                lines += [[]] if kind is Heading and lines else []
                lines += _single(element, width)
    return lines


def _single(element: str | Heading | Grid | Row, width: int) -> list[Line]:
    if isinstance(element, Heading):
        return wrapped(element.text, width, "chapter")
    if isinstance(element, Grid):
        return _grid(element.rows, width)
    if isinstance(element, Row):
        return wrapped(element.sentence(), width, element.tone)
    return wrapped(element, width)


def _pairs(pairs: Sequence[Pair], width: int) -> list[Line]:
    column = min(max(cell_len(pair.term) for pair in pairs), max(width // 3, 1)) + 2
    lines: list[Line] = []
    for term, text in pairs:
        first, *rest = wrapped(text, width - column)
        if cell_len(term) > column - 2:
            lines += [*wrapped(term, width, "key"), *indented([first, *rest], column)]
        else:
            lines += [[(padded(term, column), "key"), *first], *indented(rest, column)]
    return lines


def _bars(bars: Sequence[Bar], width: int) -> list[Line]:
    label = max(len(bar.label) for bar in bars)
    compared = any(bar.fair is not None for bar in bars)
    room = width - label - max(cell_len(bar.figures) for bar in bars) - 3
    length = max(min(room, _LONGEST_BAR) // (2 if compared else 1), 2)
    top = max(max(bar.share, bar.fair or 0) for bar in bars) or 1

    def drawn(share: float, block: str) -> str:
        return (block * round((length - 1) * share / top)).ljust(length)

    return [
        [
            (f"{bar.label:>{label}} ", "key"),
            (drawn(bar.share, "█"), "good"),
            ("" if bar.fair is None else drawn(bar.fair, "░"), "dim"),
            (f" {bar.figures}", ""),
        ]
        for bar in bars
    ]


def _grid(rows: Sequence[Sequence[str]], width: int) -> list[Line]:
    first, *others = (max(map(cell_len, column)) for column in zip(*rows, strict=True))
    first = max(min(first, width - sum(others) - 2 * len(others)), 6)
    return [
        [
            (padded(name, first), "key"),
            *(
                (cell.rjust(column + 2), "" if number else "bold")
                for cell, column in zip(cells, others, strict=True)
            ),
        ]
        for number, (name, *cells) in enumerate(rows)
    ]
