"""The table as JSON. Keys and fixed words are English in every language."""

from pasch_rules.core.fields import CONSEQUENCE, EFFECT, FIELDS, HOOK, counters_of
from pasch_rules.core.game import Game
from pasch_rules.core.table import Character, Table, by_side
from pasch_rules.display.elements import Json
from pasch_rules.views.players import capacity_of, sheet_is_open


def report(game: Game, table: Table) -> Json:
    question = game.question(table)
    data: Json = {
        "game": game.id,
        "chapter": table.chapter,
        "chapter_title": table.chapter_title,
        "chips": table.chips,
        "pending": question.kind if question else None,
        "characters": [_character(game, table, c) for c in table.characters.values()],
        "last_roll": table.last_roll.report(table) if table.last_roll else None,
    }
    if not table.players:
        sides = by_side(table.contest.fighters).values() if table.contest else ()
        data["contest"] = [[table[f.who].name for f in side] for side in sides] or None
        data["groups"] = {
            name: [table[w].name for w in whos] for name, whos in table.groups.items()
        }
        data["rules"] = {rule.name: rule.of(table) for rule in game.rules}
    return data | game.report(table)


def _character(game: Game, table: Table, character: Character) -> Json:
    data: Json = {
        "name": character.name,
        "side": character.side,
        "out": character.out,
        "absent": character.absent,
        "damage": character.damage,
        "capacity": capacity_of(game, table, character),
    }
    if not sheet_is_open(table, character):
        return data
    data |= {
        "traits": {trait.name: character.rank(trait.id) for trait in character.traits},
        "counters": counters_of(game, table, character),
        "consequences": character.texts(CONSEQUENCE.name),
        "effects": character.texts(EFFECT.name),
        "sheet": {
            field.name: [field.show(item, translated=False) for item in character.items(field.name)]
            if field.is_list
            else character.values.get(field.name)
            for field in game.fields
            if field not in FIELDS[:3]
            if field.name in character.values or character.items(field.name)
        },
    }
    if not table.players:
        data |= {"hooks": character.texts(HOOK.name), "hidden": character.hidden}
    return data | game.report_character(character)
