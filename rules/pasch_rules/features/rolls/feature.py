from collections.abc import Sequence

from pasch_rules.core.event import Event
from pasch_rules.core.feature import Feature
from pasch_rules.core.house import Rule
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.dice.wording import warning
from pasch_rules.display.elements import Json
from pasch_rules.features.rolls.commands import roll
from pasch_rules.features.rolls.events import Rolled
from pasch_rules.features.rolls.last_roll import LastRoll, last_roll_report
from pasch_rules.language import N_

DICE_RULE = Rule(
    "dice",
    "würfel",
    "auto",
    N_("What Enter does with the next roll: auto rolls it, real prepares its line"),
    words=(("auto", "auto", "program", "virtual", "off", "aus"), ("real", "echt")),
    ours=False,
)


class Rolls(Feature):
    commands = (roll,)
    events = (Rolled,)
    states = (LastRoll,)
    rules = (DICE_RULE,)

    def warnings(
        self, game: Rulebook, before: Table, after: Table, events: Sequence[Event]
    ) -> Sequence[str]:
        texts = [warning(event.rolls[0]) for event in events if isinstance(event, Rolled)]
        return [text for text in texts if text]

    def report(self, game: Rulebook, table: Table) -> Json:
        return {"last_roll": last_roll_report(table)}
