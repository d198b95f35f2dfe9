"""The counters that a table has."""

from pasch_rules.core.character import Character
from pasch_rules.core.fields import Counter
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import LastingState, Table
from pasch_rules.language import N_, _
from pasch_rules.parsing.names import Option

CHARGES = Counter("charges", N_("charges"), ("ladungen", "charge", "ladung"))


class CounterState(LastingState, frozen=True, tag="counters"):
    """Those that the GM declared."""

    names: tuple[str, ...] = ()


def counter_options(game: Rulebook, table: Table, *characters: Character) -> list[Option[str]]:
    built_in = [Option((_(c.label), c.key, *c.names), c.key) for c in game.counters]
    own = [key for character in characters for key in game.own_counters(character.traits)]
    keys = dict.fromkeys([*CounterState.of(table).names, *own])
    return built_in + [
        Option((key,), key) for key in keys if all(c.key != key for c in game.counters)
    ]


def counters_of(game: Rulebook, table: Table, character: Character) -> dict[str, int]:
    keys = [counter.key for counter in game.counters] + list(CounterState.of(table).names)
    return dict.fromkeys(keys, 0) | character.counters
