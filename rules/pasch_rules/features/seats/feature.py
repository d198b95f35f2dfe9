from collections.abc import Sequence

from pasch_rules.core.character import Character
from pasch_rules.core.feature import Feature, Move
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.features.counters.commands import spend
from pasch_rules.features.seats.events import Acted, Said
from pasch_rules.features.seats.invite import invite
from pasch_rules.language import _
from pasch_rules.parsing.tokens import literal


class Seats(Feature):
    commands = (invite,)
    events = (Said, Acted)

    def moves(self, game: Rulebook, table: Table, hero: Character) -> Sequence[Move]:
        return [
            Move(
                "spend",
                f"{spend.name} {literal(hero.name)} 1 {literal(key)}",
                _("Spend 1: {counter} ({n})", counter=game.counter_label(key), n=n),
            )
            for key, n in hero.counters.items()
            if n
        ]
