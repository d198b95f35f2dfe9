"""A table of characters: a column for each trait, or one column of sheets."""

import re
from itertools import islice

from pasch_rules import Refused, limits
from pasch_rules.core.fields import NOTE, Field
from pasch_rules.core.table import Side
from pasch_rules.features.roster.arrivals import Draft
from pasch_rules.language import _
from pasch_rules.parsing.names import is_one_of
from pasch_rules.text import cited, must_fit_a_line
from pasch_sessions.importing.grids import NAME, Rows
from pasch_sessions.importing.roster import Roster, is_among, naming, side_named, words

_SIDE = words("side, team, seite, partei, lager")
_SHEET = words(
    "sheet, sheets, traits, skills, stats, bogen, charakterbogen, eigenschaften, fähigkeiten,"
    "fertigkeiten, werte, stärken, strengths"
)
# Never traits, even when they hold numbers.
_NOTES = words(
    "player, spieler, spielerin, note, notes, notiz, notizen, comment, comments, kommentar,"
    "bemerkung, bemerkungen, age, alter, id, no, no., nr, nr., #, number, nummer"
)
_SUMS = words("total, sum, summe, gesamt")
_NOTHING = {"", "-", "–", "—", "−"}
_NUMBER_LIKE = re.compile(r"[+\-−–]? ?[0-9]+([.,][0-9]+)?([eE][+-]?[0-9]+)?")

Role = str | Field


def _role(roster: Roster, header: str, cells: list[str]) -> Role:
    for role, known in (("name", NAME), ("side", _SIDE), ("sheet", _SHEET), ("note", _NOTES)):
        if is_among(header, known):
            return role
    sheet = roster.game.sheet
    ranked = any(sheet.rank(cell) is not None or _NUMBER_LIKE.fullmatch(cell) for cell in cells)
    for field in roster.game.fields:
        if is_one_of(header, (*field.option().names, _(field.label))) and not (
            field.is_list and ranked
        ):
            return field
    if header and ranked:
        return "trait"
    if cells and all(side_named(cell) for cell in cells):
        return "side"
    return "named rank" if sheet.rank_word(header) is not None else "note"


def _side(text: str) -> Side:
    if side := side_named(text):
        return side
    raise Refused(_("{text} is no side. Write party or opponents.", text=cited(text)))


def read(roster: Roster, grid: Rows, title: str) -> None:
    rows = ((number, cells) for number, cells in grid if any(cells))
    side = side_named(title)
    for _number, header in rows:
        if any(is_among(cell, NAME) for cell in header):
            break
        side = side_named("".join(header)) or side
    else:
        roster.skipped += [title] if grid else []
        return
    body = list(islice(rows, 2 * limits.CHARACTERS))
    width = max(len(cells) for _number, cells in [(0, header), *body])
    header = header + [""] * (width - len(header))
    columns = [
        [c[i] for _n, c in body if i < len(c) and c[i] not in _NOTHING] for i in range(width)
    ]
    roles = [_role(roster, name, cells) for name, cells in zip(header, columns, strict=True)]
    if roles.count("name") > 1 or roles.count("side") > 1:
        raise Refused(_("Two columns give the name, or two the side. Keep one."))
    for number, cells in body:
        filled = [
            (r, h, c) for r, h, c in zip(roles, header, cells, strict=False) if c not in _NOTHING
        ]
        # A dash means nothing in other columns, but can be a name.
        name = cells[roles.index("name")] if roles.index("name") < len(cells) else ""
        filled += [("name", "", name)] if filled and name and name in _NOTHING else []
        place = _("Row {n}: ", n=number)
        if len(filled) == 1 and (heading := side_named(filled[0][2].strip("#* "))):
            side = heading
        elif is_among(name, _SUMS) and all(role != "side" for role, _header, _cell in filled):
            roster.skipped.append(cited(name))
        elif filled:
            with naming(place):
                _character(roster, filled, side, "side" in roles, place)


def _character(
    roster: Roster, cells: list[tuple[Role, str, str]], side: Side | None, sided: bool, place: str
) -> None:
    sheet = roster.game.sheet
    name, texts, ranks, fields = "", [], [], []
    for role, header, cell in cells:
        must_fit_a_line(len(cell))
        if isinstance(role, Field):
            fields.append((role, cell))
        elif role == "name":
            name = cell
        elif role == "side":
            side = _side(cell)
        elif role == "sheet":
            texts.append(cell)
        elif role == "trait":
            with naming(f"{header}: "):
                ranks.append((header, sheet.read_rank(cell)))
        elif role == "named rank":
            ranks += [(trait.strip(), sheet.read_rank(header)) for trait in cell.split(",")]
        elif header:
            fields.append((NOTE, f"{header}: {cell}"))
            roster.noted.append(header)
        else:
            raise Refused(_("{text} stands in a column without a header.", text=cited(cell)))
    if not name:
        raise Refused(_("The name is missing."))
    if sided and side is None:
        raise Refused(_("{name} has no side. Write party or opponents.", name=cited(name)))
    traits = sheet.from_columns(ranks)
    for text in texts:
        traits = sheet.read(text, traits)
    roster.add(Draft(name, "party", traits, fields, source=place), side)
