from collections.abc import Collection, Sequence

from pasch_rules.core.character import Character
from pasch_rules.core.feature import Feature
from pasch_rules.core.fields import Counter
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Element, Json, Pair
from pasch_rules.features.counters.commands import counter, give, spend
from pasch_rules.features.counters.events import Counted, Declared
from pasch_rules.features.counters.state import CHARGES, CounterState, counters_of
from pasch_rules.language import _
from pasch_rules.text import dotted


class Counters(Feature):
    commands = (give, spend, counter)
    events = (Declared, Counted)
    states = (CounterState,)
    counters: Sequence[Counter] = (CHARGES,)

    def badges(self, game: Rulebook, table: Table, character: Character) -> Sequence[str]:
        return _listed(game, table, character, but=game.own_counters(character.traits))

    def sheet_lines(self, game: Rulebook, table: Table, character: Character) -> Sequence[Element]:
        listed = _listed(game, table, character)
        return [Pair(_("Counters"), dotted(*listed))] if listed else []

    def report_character(self, game: Rulebook, table: Table, character: Character) -> Json:
        return {"counters": counters_of(game, table, character)}


def _listed(game: Rulebook, table: Table, who: Character, but: Collection[str] = ()) -> list[str]:
    unlisted = {counter.key for counter in game.counters if not counter.listed}
    # The rule of the same name says how many a chapter brings.
    awarded = who.side == "party" and table.rules.get(CHARGES.key) != 0
    return [
        f"{game.counter_label(key)} {n}"
        for key, n in counters_of(game, table, who).items()
        if key not in but and key not in unlisted
        if n or (key == CHARGES.key and awarded)
    ]
