from pasch_rules.core.feature import Feature
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Json
from pasch_rules.features.house_rules.commands import Ruled, rule


class HouseRules(Feature):
    commands = (rule,)
    events = (Ruled,)

    def report(self, game: Rulebook, table: Table) -> Json:
        return {} if table.players else {"rules": {r.name: r.of(table) for r in game.rules}}
