from collections.abc import Callable, Sequence

from pasch_rules.core.event import Event
from pasch_rules.core.fields import BOXES, CHARGES
from pasch_rules.core.game import Game
from pasch_rules.core.table import Character, Table, Trait
from pasch_rules.display.elements import Json, Question, Step
from pasch_rules.features import common as shared
from pasch_rules.features.contests import exchanges
from pasch_rules.features.contests.fighters import contest_step
from pasch_rules.games.wotg import checks, house, river
from pasch_rules.games.wotg.events import Opened, Settled
from pasch_rules.games.wotg.hands import open_roll
from pasch_rules.games.wotg.sets import grouped
from pasch_rules.games.wotg.sheet import BAD_JOSS, FIELDS, GOOD_JOSS, WotgSheet, attributes
from pasch_rules.language import N_, _
from pasch_rules.text import listing


class Wotg(Game):
    id = "wotg"
    title = N_("Weapons of the Gods")
    credit = N_("The dice of Weapons of the Gods follow the blog post Würfelprozeduren II of 2010.")
    sheet = WotgSheet()
    commands = shared.commands_with(
        *(checks.check, river.draw, river.store, river.luck, river.done),
        *(checks.contest, checks.exchange, exchanges.end_command(house.RECOVERY)),
    )
    events = (Opened, Settled, *shared.EVENTS)
    rules = house.RULES
    guesses = house.GUESSES
    fields = FIELDS
    counters = (CHARGES, GOOD_JOSS, BAD_JOSS)
    badged = (GOOD_JOSS.key, BAD_JOSS.key)

    def capacity(self, table: Table, character: Character) -> int:
        return character.number(BOXES.name, house.BOXES.number(table))

    def own_counters(self, traits: Sequence[Trait]) -> dict[str, int]:
        return {attribute.name: max(attribute.rank, 0) for attribute in attributes(traits)}

    def warnings(self, table: Table, character: Character) -> list[str]:
        if self.sheet.rolled(character) or not character.traits:
            return []
        message = N_(
            "{name} has no skill to roll. Skills follow their attribute: Might 3 (Melee 3)."
        )
        return [_(message, name=character.name)]

    def question(self, table: Table) -> Question | None:
        return river.question(table)

    def settle(self, table: Table) -> Sequence[Event]:
        roll = open_roll(table)
        return river.settled(table, roll.hands) if roll else []

    def next_step(self, table: Table) -> Step | None:
        return contest_step(table)

    def outlook(self, table: Table) -> dict[int, Callable[[], str]]:
        roll = open_roll(table)
        return (
            river.outlook(table, roll) if roll else exchanges.outlook(table, checks.exchange_odds)
        )

    def badges(self, table: Table, character: Character) -> list[str]:
        good, bad = (character.counters.get(key, 0) for key in self.badged)
        shown = []
        if character.side == "party" or character.kept or good or bad:
            shown.append(_("River {faces}", faces=grouped(character.kept) or "–"))
            shown.append(_("Joss +{good} -{bad}", good=good, bad=bad))
        chi = [(a, character.counters.get(a.name, 0)) for a in attributes(character.traits)]
        if spent := [f"{a.name} {left}/{a.rank}" for a, left in chi if left != a.rank]:
            shown.append(_("Chi {attributes}", attributes=listing(spent)))
        return shown

    def report_character(self, character: Character) -> Json:
        return {"river": list(character.kept)}


GAME = Wotg()
