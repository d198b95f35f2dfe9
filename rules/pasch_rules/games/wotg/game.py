from collections.abc import Sequence

from pasch_rules.core.character import Character, Trait
from pasch_rules.core.event import Event
from pasch_rules.core.feature import Feature, Outlook
from pasch_rules.core.game import Game
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Json, Question
from pasch_rules.features.common import COMMON
from pasch_rules.features.contests.commands import end_command
from pasch_rules.features.contests.feature import Contests
from pasch_rules.features.contests.state import sole_opponent
from pasch_rules.features.tracks.boxes import BOXES, BoxTracks
from pasch_rules.games.wotg import checks, house, river
from pasch_rules.games.wotg.events import Opened, Settled
from pasch_rules.games.wotg.hands import Open, Rivers, open_roll, river_of
from pasch_rules.games.wotg.sets import grouped
from pasch_rules.games.wotg.sheet import BAD_JOSS, GOOD_JOSS, RIVER, WotgSheet, attributes
from pasch_rules.language import N_, _
from pasch_rules.text import listing


class WotgSets(Feature):
    commands = (
        *(checks.check, river.draw, river.store, river.luck, river.done),
        *(checks.contest, checks.exchange, end_command(house.RECOVERY)),
    )
    events = (Opened, Settled)
    states = (Open, Rivers)
    rules = house.RULES
    guesses = house.GUESSES
    fields = (RIVER,)
    counters = (GOOD_JOSS, BAD_JOSS)

    def questions(self, table: Table) -> Sequence[Question]:
        roll = open_roll(table)
        return [river.question(table, roll)] if roll else []

    def settle(self, table: Table) -> Sequence[Event]:
        roll = open_roll(table)
        return river.settled(table, roll.hands) if roll else []

    def outlook(self, table: Table) -> Outlook:
        roll = open_roll(table)
        return river.outlook(table, roll) if roll else {}

    def badges(self, game: Rulebook, table: Table, character: Character) -> list[str]:
        good, bad = (character.counters.get(joss.key, 0) for joss in self.counters)
        held, shown = river_of(table, character.id), []
        if character.side == "party" or held or good or bad:
            shown.append(_("River {faces}", faces=grouped(held) or "–"))
            shown.append(_("Joss +{good} -{bad}", good=good, bad=bad))
        chi = [(a, character.counters.get(a.name, 0)) for a in attributes(character.traits)]
        if spent := [f"{a.name} {left}/{a.rank}" for a, left in chi if left != a.rank]:
            shown.append(_("Chi {attributes}", attributes=listing(spent)))
        return shown

    def report_character(self, game: Rulebook, table: Table, character: Character) -> Json:
        return {"river": list(river_of(table, character.id))}


class Wotg(Game):
    id = "wotg"
    title = N_("Weapons of the Gods")
    credit = N_("The dice of Weapons of the Gods follow the blog post Würfelprozeduren II of 2010.")
    sheet = WotgSheet()

    def capacity(self, table: Table, character: Character) -> int:
        return character.number(BOXES.name, house.BOXES.number(table))

    def own_counters(self, traits: Sequence[Trait]) -> dict[str, int]:
        return {attribute.name: max(attribute.rank, 0) for attribute in attributes(traits)}

    def sheet_warnings(self, table: Table, character: Character) -> list[str]:
        if self.sheet.rolled(character) or not character.traits:
            return []
        message = N_(
            "{name} has no skill to roll. Skills follow their attribute: Might 3 (Melee 3)."
        )
        return [_(message, name=character.name)]


GAME = Wotg(WotgSets(), BoxTracks(sole_opponent), Contests(checks.exchange_odds), *COMMON)
