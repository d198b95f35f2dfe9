"""The lines of the log. Rolls stand in columns, and no die is ever cut off."""

from collections.abc import Iterable

from rich.cells import cell_len

from pasch_rules.display.elements import Row
from pasch_tui.draw.lines import Line, fitted, indented, shorten, size, wrapped

_FEW = 8


def _columns(width: int) -> tuple[int, int, int]:
    """Where the trait, the dice and the outcome start."""
    who, trait, dice = (17, 24, 34) if width >= 100 else (14, 16, 24)
    return who, who + trait, who + trait + dice


def _laid_out(cells: Iterable[tuple[int, str, str]], width: int) -> Line:
    """Each cell at its column, or else after the one before. Padding gives way to text."""
    filled = [cell for cell in cells if cell[1]]
    line: Line = []
    for index, (column, text, tone) in enumerate(filled):
        rest = sum(cell_len(cell[1]) + 2 for cell in filled[index:]) - 2
        start = max(min(column, width - rest), size(line) + 2 if line else 0)
        line += [(" " * (start - size(line)), ""), (text, tone)]
    return line


def _short_trait(text: str, width: int) -> str:
    name, _space, rank = text.rpartition(" ")
    if name and len(rank) <= 4:
        return f"{shorten(name, width - len(rank) - 1)} {rank}"
    return shorten(text, width)


def _roll(row: Row, width: int) -> list[Line]:
    trait_at, dice_at, outcome_at = _columns(width)
    short = shorten(row.who, trait_at - 2), _short_trait(row.text, dice_at - trait_at - 2)
    tone = "dim" if row.tone == "dim" else ""
    # The dice keep their column if a slightly shorter trait does it. A name is cut last.
    room = dice_at - max(cell_len(row.who) + 2, trait_at) - 2
    slightly = row.text[-1:].isdigit() and cell_len(row.text) - room <= _FEW <= room
    first = _short_trait(row.text, room) if slightly else row.text
    tries = [(row.who, first, row.roomy)] if row.roomy else []
    tries += [(row.who, first, row.dice), (row.who, short[1], row.dice), (*short, row.dice)]
    for who, text, dice in tries:
        head = [(0, who, "bold"), (trait_at, text, tone)]
        line = _laid_out(
            [*head, (dice_at, dice, tone), (outcome_at, row.outcome, row.tone or "bold")], width
        )
        if size(line) <= width:
            return [line]
    lines = wrapped(f"{row.who}  {row.text}", width, "bold")
    return lines + indented(_ending(wrapped(row.dice, width - 2, tone), row, width - 2), 2)


def _ending(lines: list[Line], row: Row, width: int) -> list[Line]:
    if not row.outcome:
        return lines
    used, needs = size(lines[-1]), cell_len(row.outcome)
    tone = row.tone if row.who or row.tone in ("good", "bad") else "dim"
    if used + 2 + needs > width:
        return lines + indented(wrapped(row.outcome, width - 2, tone), 2)
    start = max(min(_columns(width)[2], width - needs), used + 2)
    return [*lines[:-1], [*lines[-1], (" " * (start - used), ""), (row.outcome, tone)]]


def _marker(row: Row, width: int) -> list[Line]:
    awards = f" ── {row.outcome}" if row.outcome else ""
    *lines, last = wrapped(f"── {row.text}{awards} ", width, "chapter")
    return [*lines, fitted(last, width, ("─", "chapter"))]


def row_lines(row: Row, width: int) -> list[Line]:
    if row.tone == "chapter":
        return _marker(row, width)
    if row.who:
        return _roll(row, width)
    return _ending(wrapped(row.text, width, row.tone), row, width)
