"""Sends only the cells that changed, and lets the terminal scroll the rows that moved up."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from rich.cells import cell_len, split_graphemes

from pasch_tui.draw.lines import Frame, Line, plain

# Shorter stretches of unchanged cells cost less to send again than to jump over.
_GAP = 8
# Scrolling pays from this many rows saved, and is tried for entries up to this tall.
_FEWEST_SCROLLED, _FURTHEST_SCROLL = 3, 8


def _is_narrow(text: str) -> bool:
    """Whether every character takes one cell, in any terminal."""
    return all(sign <= "\uffff" and cell_len(sign) == 1 for sign in set(text))


def _placed(line: Line) -> Iterator[tuple[int, Line]]:
    """Terminals disagree on the width of emoji, so what follows one is placed anew."""
    column = 0
    for text, tone in line:
        signs = [text[start:end] for start, end, _cells in split_graphemes(text)[0]]
        for is_narrow, run in groupby(signs, _is_narrow):
            piece = "".join(run)
            if not is_narrow:
                # Where it is drawn narrower, no old cell may show beside it.
                yield column, [(" " * cell_len(piece), tone)]
            yield column, [(piece, tone)]
            column += cell_len(piece)


def _runs(old: Line | None, new: Line) -> Iterator[tuple[int, Line]]:
    """Where a line differs, and the spans to write there."""
    before, after = plain(old or ()), plain(new)
    if not _is_narrow(after):
        yield from _placed(new)
        return
    if len(before) != len(after) or not _is_narrow(before):
        yield 0, new
        return
    was, now = ([(c, tone) for text, tone in line for c in text] for line in (old or (), new))
    stretches: list[list[int]] = []
    for column in (column for column, cell in enumerate(now) if cell != was[column]):
        if stretches and column - stretches[-1][1] < _GAP:
            stretches[-1][1] = column + 1
        else:
            stretches.append([column, column + 1])
    for start, end in stretches:
        yield start, [(plain(cells), t) for t, cells in groupby(now[start:end], itemgetter(1))]


def _moved_up(old: Sequence[Line | None], new: Sequence[Line]) -> tuple[list[int], int]:
    """The neighbouring rows that gain most from scrolling, and by how far they have moved up."""
    best, best_distance, most = list[int](), 0, _FEWEST_SCROLLED - 1
    for distance in range(1, _FURTHEST_SCROLL + 1):
        moved = [below == line for below, line in zip(old[distance:], new, strict=False)]
        for has_moved, run in groupby(range(len(moved)), moved.__getitem__):
            rows = list(run)
            # The rows that scrolling empties must be drawn anew.
            saved = sum(old[row] != new[row] for row in rows) - distance if has_moved else 0
            if saved > most:
                best, best_distance, most = rows, distance, saved
    return best, best_distance


def changes(old: Frame | None, new: Frame, styled: Callable[[str, str], str]) -> str:
    parts = []
    # Where the terminal's cursor is, if that is certain.
    cursor = old.cursor if old else None
    shown: list[Line | None] = [*old.lines] if old else []
    rows, distance = _moved_up(shown, new.lines)
    if rows:
        top, end = rows[0], rows[-1] + distance + 1
        parts += [f"\x1b[{top + 1};{end}r\x1b[{end};1H", "\x1bD" * distance, "\x1b[r"]
        shown[top:end] = [*shown[top + distance : end], *[None] * distance]
        cursor = None
    for row, line in enumerate(new.lines):
        before = shown[row] if row < len(shown) else None
        if line != before:
            for column, spans in _runs(before, line):
                parts.append(f"\x1b[{row + 1};{column + 1}H")
                parts += [styled(text, tone) for text, tone in spans]
                written = plain(spans)
                cursor = (column + len(written), row) if written.isascii() else None
    if new.cursor and new.cursor != cursor:
        parts.append(f"\x1b[{new.cursor[1] + 1};{new.cursor[0] + 1}H")
    if not old or bool(new.cursor) != bool(old.cursor):
        parts.append("\x1b[?25h" if new.cursor else "\x1b[?25l")
    return "".join(parts)
