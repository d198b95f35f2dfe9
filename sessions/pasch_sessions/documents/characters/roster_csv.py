"""Writes characters as the CSV that `columns` reads, for the roster export and the bestiary."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from pasch_rules import Refused
from pasch_rules.core.character import Character, Item
from pasch_rules.core.fields import Field
from pasch_rules.core.game import Game
from pasch_rules.features.roster.copies import split_count
from pasch_rules.features.sheets.items import NOTE
from pasch_rules.frozen import replace
from pasch_rules.language import _, spoken
from pasch_rules.parsing.params import show_word
from pasch_rules.parsing.tokens import quote
from pasch_rules.text import FORMULA
from pasch_rules.views.cards import side_name


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """Return CSV with a BOM, and the separator that a spreadsheet in this language expects."""
    text = io.StringIO()
    # Every text is quoted, so that the other separator cannot start a new cell inside it.
    csv.writer(text, delimiter=spoken(",", ";"), quoting=csv.QUOTE_NONNUMERIC).writerows(
        [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return text.getvalue().encode("utf-8-sig")


def character_rows(
    game: Game, characters: Sequence[Character], fresh: bool = False
) -> list[list[str]]:
    """Return a header and a row for each character. `fresh` leaves out what happened to them."""
    columns = [
        (_("Name"), [_name(who) for who in characters]),
        (_("Side"), [_side(who, fresh) for who in characters]),
        (_("Sheet"), [_sheet(game, who, fresh) for who in characters]),
    ]
    further = list(_field_columns(game, characters, fresh))
    if not fresh:
        further.append((spoken("Counters", "Zähler"), [_counters(game, w) for w in characters]))
        further.append((spoken("Marked", "Markiert"), [_marks(game, w) for w in characters]))
    columns += [(header, cells) for header, cells in further if any(cells)]
    return [list(row) for row in zip(*([header, *cells] for header, cells in columns), strict=True)]


def _name(who: Character) -> str:
    # Without its quotes, such a name would come back as several copies.
    return quote(who.name, who.name) if split_count(who.name) else who.name


def _side(who: Character, fresh: bool) -> str:
    return spoken("Hidden", "Verborgen") if who.hidden and not fresh else side_name(who.side)


def _sheet(game: Game, who: Character, fresh: bool) -> str:
    if not fresh or not any(trait.dice for trait in who.traits):
        return game.sheet.write(who, whole=True)
    return ", ".join(
        f"{quote(trait.name, trait.name)} {trait.dice}"
        if trait.dice
        else game.sheet.write(replace(who, traits=(trait,)), whole=True)
        for trait in who.traits
    )


def _field_columns(
    game: Game, characters: Sequence[Character], fresh: bool
) -> Iterator[tuple[str, list[str]]]:
    """Yield a column for each value, and one for each line of a list."""
    fields = [field for field in game.fields if field.copied or not fresh]
    for field in sorted(fields, key=lambda field: field.is_list):
        header = NOTE.name if field == NOTE else spoken(field.name, field.german).title()
        if not field.is_list:
            values = (who.values.get(field.name, "") for who in characters)
            yield header, [show_word(value, field.words) for value in values]
            continue
        lists = [_lines(field, who) for who in characters]
        for index in range(max(map(len, lists), default=0)):
            yield header, [lines[index] if index < len(lines) else "" for lines in lists]


def _lines(field: Field, who: Character) -> list[str]:
    """Return those lines of a list that can be read back on a new sheet."""
    lines: list[str] = []
    read: list[Item] = []
    for text in (field.show(item, translated=False) for item in who.items(field.name)):
        with suppress(Refused):
            read.append(field.item(replace(who, lists={field.name: tuple(read)}), text))
            lines.append(text)
    return lines


def _amounts(amounts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{quote(name, ',;()')} {amount}" for name, amount in amounts)


def _counters(game: Game, who: Character) -> str:
    starts = game.own_counters(who.traits)
    return _amounts((key, n) for key, n in who.counters.items() if n != starts.get(key, 0))


def _marks(game: Game, who: Character) -> str:
    """Write the damage on each track. Damage that lowers ranks ends with its contest."""
    names = {track.key: str(track.name) for track in game.tracks}
    marks = {} if who.lowered else who.tracks
    return _amounts((names.get(key, spoken("damage", "Schaden")), n) for key, n in marks.items())
