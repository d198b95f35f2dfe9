"""The players' table. It is built up from what they may see, never by taking secrets away."""

from pasch_rules.core.game import Game
from pasch_rules.core.table import Character, Table

# A foe's track, in place of the sheet that it would follow from.
_CAPACITY = "capacity"


def players_table(game: Game, table: Table) -> Table:
    public = {field.name for field in game.fields if field.audience == "all"}
    seen = {}
    for c in table.characters.values():
        if c.hidden:
            continue
        track = {_CAPACITY: game.capacity(table, c)}
        if c.side == "party":
            seen[c.id] = Character(
                c.id,
                c.name,
                c.side,
                traits=c.traits,
                values=c.values | track,
                lists={name: items for name, items in c.lists.items() if name in public},
                counters=c.counters,
                kept=c.kept,
                damage=c.damage,
                wounds=c.wounds,
                out=c.out,
                absent=c.absent,
            )
        else:
            seen[c.id] = Character(
                c.id, c.name, c.side, values={**track}, damage=c.damage, out=c.out, absent=c.absent
            )
    return Table(
        seen,
        chapter=table.chapter,
        chapter_title=table.chapter_title,
        chips=table.chips,
        last_roll=table.last_seen_roll,
        play=game.public_play(table),
        players=True,
    )


def capacity_of(game: Game, table: Table, character: Character) -> int:
    return character.number(_CAPACITY, 0) if table.players else game.capacity(table, character)


def sheet_is_open(table: Table, character: Character) -> bool:
    return character.side == "party" or not table.players
