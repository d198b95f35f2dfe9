"""Reads a table of characters: a column for each trait, a column of sheets, or a row a trait."""

import re
from itertools import chain
from typing import NamedTuple

from pasch_rules import Refused, limits
from pasch_rules.core.character import Side
from pasch_rules.core.fields import Field
from pasch_rules.core.sheet import split_sheet
from pasch_rules.features.roster.arrivals import Draft
from pasch_rules.features.roster.feature import copies_in
from pasch_rules.features.sheets.items import NOTE
from pasch_rules.language import _
from pasch_rules.parsing.names import checked_name
from pasch_rules.parsing.params import read_number
from pasch_rules.parsing.tokens import unquote
from pasch_rules.text import cited, must_fit_a_line, whole_number
from pasch_sessions.documents.characters import shapes, vocabulary
from pasch_sessions.documents.characters.grids import (
    Merged,
    NumberedRow,
    Unsaved,
    cells_among_notes,
    no_header,
)
from pasch_sessions.documents.characters.roster import FileRoster, LeftOut, refusing_at, too_many
from pasch_sessions.documents.characters.shapes import NOTHING, cell, column_of
from pasch_sessions.documents.characters.vocabulary import (
    NAME,
    is_among,
    side_named,
    side_of_heading,
)

_NUMBER_LIKE = re.compile(r"[+\-−–]? ?[0-9]+([.,][0-9]+)?([eE][+-]?[0-9]+)?")
# A weapon, dice or what is left of a track, in the column of its trait.
_MORE_THAN_A_RANK = re.compile(
    r"[+\-−–]?[0-9]* ?\([0-9]*[dDwW][0-9].*\)|[0-9]+/[0-9]+|[0-9]+d[0-9+-]+"
)
_ROLES = {
    "name": NAME,
    "side": vocabulary.SIDE,
    "sheet": vocabulary.SHEET,
    "note": vocabulary.NOTES,
    "count": vocabulary.COUNT,
}

_ColumnRole = str | Field
_RoleCell = tuple[_ColumnRole, str, str]


class _CharacterRow(NamedTuple):
    place: str
    name: str
    side: Side | None
    cells: list[_RoleCell]


def _role(roster: FileRoster, header: str, cells: list[str]) -> _ColumnRole:
    """Return what a column holds, judged by its header and its cells."""
    for role, known in _ROLES.items():
        if is_among(header, known):
            return role
    ranked = any(roster.traits.rank(c) is not None or _NUMBER_LIKE.fullmatch(c) for c in cells)
    ranked |= any(
        _MORE_THAN_A_RANK.fullmatch(c) and roster.traits.maybe(f"A {c}", rewrite=False)
        for c in cells
    )
    if (field := vocabulary.field_named(roster.game, header)) and not (field.is_list and ranked):
        return field
    if header and ranked:
        return "trait"
    if is_among(header, vocabulary.COUNTERS | vocabulary.MARKED):
        return "counters" if is_among(header, vocabulary.COUNTERS) else "marked"
    if cells and all(side_named(text) for text in cells):
        return "side"
    return "named rank" if roster.traits.rank(header) is not None else "note"


def roles_of(roster: FileRoster, rows: list[NumberedRow]) -> list[_ColumnRole]:
    return [
        _role(
            roster,
            cell(rows[0][1], i),
            [t for _n, c in rows[1:] if (t := cell(c, i)) not in NOTHING],
        )
        for i in range(max(len(cells) for _number, cells in rows))
    ]


def leave_out(roster: FileRoster, rows: list[NumberedRow], sheet: str = "") -> None:
    roster.left_out += [LeftOut(n, " ".join(filter(None, cells)), sheet=sheet) for n, cells in rows]


def add_table(
    roster: FileRoster, grid: list[NumberedRow], side: Side | None, sheet: str = ""
) -> None:
    """Add the table's characters to the roster. `sheet` names a workbook's sheet."""
    rows = [row for row in grid if any(row[1])]
    if rows[1:] and rows[0][1][1:] and all(rows[0][1]) and side_named(rows[0][1][0]):
        side, rows = side or side_named(rows[0][1][0]), shapes.turned(rows)
    with_name = (i for i, (_n, cells) in enumerate(rows) if column_of(cells, NAME) is not None)
    with_trait = (i for i, (_n, c) in enumerate(rows) if c[1:] and is_among(c[0], vocabulary.TRAIT))
    start = next(chain(with_name, with_trait), None)
    if start is None or shapes.is_random(rows[start][1]):
        leave_out(roster, [(0, [sheet])] if sheet and rows else rows)
        return
    titles, rows = rows[:start], rows[start:]
    if len(rows) > 2 * limits.CHARACTERS:
        raise too_many()
    for _number, cells in titles:
        side = side_of_heading("".join(cells)) or side
    titles = [row for row in titles if not side_of_heading("".join(row[1]))]
    rows = shapes.turned(_with_one_header(rows))
    if column_of(rows[0][1], NAME) is None:
        # One character's traits, under the name.
        name = " ".join(filter(None, titles.pop()[1])) if titles else sheet
        if not name or not shapes.trait_columns(rows[0][1]):
            raise no_header()
        rows = [(n, [name if i else "Name", *cells]) for i, (n, cells) in enumerate(rows)]
    leave_out(roster, titles, sheet)
    _read_rows(roster, rows, side, sheet)


def _with_one_header(rows: list[NumberedRow]) -> list[NumberedRow]:
    """Join two rows of header, over which `Name` is merged. The lower one's words count."""
    while len(rows) > 1 and isinstance(cell(rows[1][1], column_of(rows[0][1], NAME)), Merged):
        (_top, upper), (number, lower) = rows[:2]
        header = [cell(lower, i) or cell(upper, i) for i in range(max(len(upper), len(lower)))]
        rows = [(number, header), *rows[2:]]
    return rows


def _read_rows(roster: FileRoster, rows: list[NumberedRow], side: Side | None, sheet: str) -> None:
    """Add the characters of the rows below the header. One may take several rows."""
    header, roles = rows[0][1], roles_of(roster, rows)
    if roles.count("name") > 1 or roles.count("side") > 1:
        raise Refused(_("Two columns give the name, or two the side. Keep one."))
    by_trait = shapes.trait_columns(header)
    # `Skills` beside `Level` may hold whole sheets, or ranks.
    named = [cell(cells, by_trait[0]) for _n, cells in rows[1:]] if by_trait else []
    if any(roster.traits.maybe(text) or whole_number(text) is not None for text in named):
        by_trait = None
    found: list[_CharacterRow] = []
    for number, cells in rows[1:]:
        filled: list[_RoleCell] = [
            (roles[i], cell(header, i), text)
            for i, text in enumerate(cells)
            if text not in NOTHING and i not in (by_trait or ())
        ]
        if by_trait and (trait := shapes.trait_in(cells, by_trait, roster.traits.nests))[0]:
            filled += [("trait", one, trait[1]) for one in split_sheet(trait[0])]
        name, place = cell(cells, roles.index("name")), _("Row {n}: ", n=number)
        goes_on = isinstance(name, Merged) or (by_trait and found and name in {"", found[-1].name})
        alone = filled[0][2] if len(filled) == 1 and name in {"", filled[0][2]} else ""
        if heading := side_named(alone.strip("#* ")):
            side = heading
        elif is_among(name, vocabulary.SUMS) and all(role != "side" for role, _h, _c in filled):
            roster.left_out.append(LeftOut(number, name, sheet=sheet))
        elif goes_on and found and name in {"", found[-1].name}:
            found[-1].cells.extend([new for new in filled if new not in found[-1].cells])
        elif alone and roles[1:] and _is_footnote(alone):
            leave_out(roster, [(number, cells)], sheet)
        elif filled:
            found.append(_CharacterRow(place, name, side, filled))
    for written in found:
        with refusing_at(written.place):
            _add_character(roster, written, "side" in roles)


def _is_footnote(text: str) -> bool:
    label, colon, _rest = text.partition(":")
    labelled = bool(colon) and is_among(label, vocabulary.FACTS | vocabulary.ASIDES)
    return (
        labelled
        or text.startswith(("* ", "# "))
        or (text[-1] in ".!?" and vocabulary.is_prose(text))
    )


def _amounts_in(text: str) -> dict[str, int]:
    """Read `fate 2, gold 30`."""
    parts = (part.rpartition(" ") for part in split_sheet(text))
    return {
        checked_name(unquote(name.rstrip(" :"))): read_number(amount, 0, limits.NUMBER)
        for name, _space, amount in parts
    }


def _add_character(roster: FileRoster, written: _CharacterRow, sided: bool) -> None:
    """Add one character. `sided` says that the table has a column of sides."""
    reader, side, copies = roster.traits, written.side, None
    texts, ranks, fields = [], [], []
    for role, header, text in written.cells:
        must_fit_a_line(len(text))
        if unsaved := next((t for t in (header, text) if isinstance(t, Unsaved)), None):
            raise Refused(
                _(
                    "The formula in {cell} has no saved value. "
                    "Open the file in a spreadsheet and save it.",
                    cell=unsaved,
                )
            )
        if isinstance(role, Field):
            fields.append((role, str(text)))
        elif role == "side" and is_among(text, vocabulary.HIDDEN):
            side = "opponents"
            roster.hidden.append((written.place, written.name))
        elif role == "side":
            if not (side := side_named(text)):
                raise Refused(_("{text} is no side. Write party or opponents.", text=cited(text)))
        elif role == "count" and (count := whole_number(text)) is not None:
            copies = None if count == 1 else copies_in(str(count))
        elif role in ("counters", "marked"):
            with refusing_at(f"{header}: "):
                amounts = roster.counters if role == "counters" else roster.marks
                amounts[unquote(written.name)] = _amounts_in(text)
        elif role == "sheet":
            texts.append(text)
        elif role == "trait":
            ranks.append((header, text))
        elif role == "named rank" and header:
            ranks += [(trait.strip(), header) for trait in text.split(",")]
        elif not header:
            raise Refused(_("{text} stands in a column without a header.", text=cited(text)))
        elif header == NOTE.name:
            # That is how `keep` writes a note.
            fields.append((NOTE, text))
        elif role != "name":
            fields.append((NOTE, f"{header}: {text}"))
            roster.noted.append(header)
    if not written.name:
        raise Refused(_("The name is missing."))
    if sided and side is None:
        raise Refused(_("{name} has no side. Write party or opponents.", name=cited(written.name)))
    if len(written.cells) <= 3 and reader.has_a_trait(written.name.partition(": ")[2]):
        raise cells_among_notes()
    traits = reader.from_columns(ranks)
    for text in texts:
        traits = reader.read(text, traits)
    roster.add(Draft(str(written.name), "party", traits, fields, copies, written.place), side)
