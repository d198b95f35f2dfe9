from collections.abc import Sequence

from pasch_rules.core.character import Character
from pasch_rules.core.event import Event
from pasch_rules.core.feature import Feature
from pasch_rules.core.game import Game
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Json
from pasch_rules.features.chapters.events import Chapter
from pasch_rules.features.common import COMMON
from pasch_rules.features.contests.events import Ended
from pasch_rules.features.contests.feature import Contests
from pasch_rules.features.contests.state import sole_opponent
from pasch_rules.features.tracks.boxes import BOXES, BoxTracks
from pasch_rules.games.bnb import checks, contests, house, rewards
from pasch_rules.games.bnb.sheet import FANMAIL, FIELDS, BnbSheet, type_of, warnings
from pasch_rules.games.bnb.state import BnbState, threat_of
from pasch_rules.games.bnb.threat import Threatened, balance, reputations_differ, threat
from pasch_rules.language import N_, _
from pasch_rules.parsing.params import show_word


class BnbPools(Feature):
    commands = (
        *(checks.check, checks.fact, threat, contests.contest, contests.exchange, contests.end),
        *(rewards.bless, rewards.treasure, rewards.use, rewards.interlude, rewards.spend),
        *(contests.scout, contests.prepare),
    )
    events = (
        *(checks.Checked, checks.Established, Threatened),
        *(rewards.Canned, rewards.Uncanned, rewards.Interlude),
        *(contests.Exchanged, contests.Scouted, contests.Calmed),
    )
    states = (BnbState,)
    rules = house.RULES
    guesses = house.GUESSES
    fields = FIELDS
    counters = (FANMAIL,)

    def aftermath(self, game: Rulebook, table: Table, events: Sequence[Event]) -> Sequence[Event]:
        over = any(isinstance(event, Chapter | Ended) for event in events)
        return [contests.Calmed()] if over and BnbState.of(table).scouted else []

    def status(self, table: Table) -> list[str]:
        shown = [_("threat {n}", n=threat_of(table))]
        if not table.players:
            shown.append(_("balance {party}:{opponents}", **balance(table)))
            shown += [_("reputations differ")] if reputations_differ(table) else []
        return shown

    def badges(self, game: Rulebook, table: Table, character: Character) -> list[str]:
        foe = character.side == "opponents"
        return [show_word(type_of(table, character), house.TYPES)] if foe else []

    def report(self, game: Rulebook, table: Table) -> Json:
        return {"threat": threat_of(table)} | ({} if table.players else {"balance": balance(table)})


class Bnb(Game):
    id = "bnb"
    title = N_("B&B")
    credit = N_(
        "B&B follows its author's change log of 19 September 2010. The rulebook is not public."
    )
    sheet = BnbSheet()

    def capacity(self, table: Table, character: Character) -> int:
        return character.number(BOXES.name, house.TRACKS[type_of(table, character)].number(table))

    def sheet_warnings(self, table: Table, character: Character) -> list[str]:
        return warnings(table, character)


GAME = Bnb(BnbPools(), BoxTracks(sole_opponent), Contests(contests.exchange_odds), *COMMON)
