from collections.abc import Callable, Sequence
from dataclasses import replace

from pasch_rules.core.event import Event
from pasch_rules.core.fields import BOXES, CHARGES
from pasch_rules.core.game import CommandContext, Game
from pasch_rules.core.house import show_word
from pasch_rules.core.table import Character, Table
from pasch_rules.display.elements import Json, Step
from pasch_rules.features import common as shared
from pasch_rules.features.chapters import commands as chapters
from pasch_rules.features.contests import exchanges
from pasch_rules.features.contests.fighters import contest_step
from pasch_rules.games.bnb import checks, contests, house, rewards
from pasch_rules.games.bnb.sheet import FANMAIL, FIELDS, BnbSheet, type_of, warnings
from pasch_rules.games.bnb.threat import (
    Play,
    Threatened,
    balance,
    play,
    reputations_differ,
    threat,
    threat_of,
)
from pasch_rules.language import N_, _


def _chapter(context: CommandContext, title: str, real: str | None) -> Sequence[Event]:
    calmed = [contests.Calmed()] if play(context.table).scouted else []
    return [chapters.next_chapter(context, title, real), *calmed]


class Bnb(Game):
    id = "bnb"
    title = N_("B&B")
    credit = N_(
        "B&B follows its author's change log of 19 September 2010. The rulebook is not public."
    )
    sheet = BnbSheet()
    commands = shared.commands_with(
        *(checks.check, checks.fact, threat, contests.contest, contests.exchange, contests.end),
        *(rewards.bless, rewards.treasure, rewards.use, rewards.interlude, rewards.spend),
        *(contests.scout, contests.prepare, replace(chapters.chapter, decide=_chapter)),
    )
    events = (
        *(checks.Checked, checks.Established, Threatened),
        *(rewards.Canned, rewards.Uncanned, rewards.Interlude),
        *(contests.Exchanged, contests.Scouted, contests.Calmed),
        *shared.EVENTS,
    )
    rules = house.RULES
    guesses = house.GUESSES
    fields = FIELDS
    counters = (CHARGES, FANMAIL)

    def capacity(self, table: Table, character: Character) -> int:
        return character.number(BOXES.name, house.TRACKS[type_of(table, character)].number(table))

    def warnings(self, table: Table, character: Character) -> list[str]:
        return warnings(table, character)

    def next_step(self, table: Table) -> Step | None:
        return contest_step(table)

    def outlook(self, table: Table) -> dict[int, Callable[[], str]]:
        return exchanges.outlook(table, contests.exchange_odds)

    def status(self, table: Table) -> list[str]:
        shown = [_("threat {n}", n=threat_of(table))]
        if not table.players:
            shown.append(_("balance {party}:{opponents}", **balance(table)))
            shown += [_("reputations differ")] if reputations_differ(table) else []
        return shown

    def badges(self, table: Table, character: Character) -> list[str]:
        foe = character.side == "opponents"
        return [show_word(type_of(table, character), house.TYPES)] if foe else []

    def report(self, table: Table) -> Json:
        return {"threat": threat_of(table)} | ({} if table.players else {"balance": balance(table)})

    def public_play(self, table: Table) -> Play:
        # Their table has no house rules, so the facts are counted at the usual price.
        return Play(threat_of(table), spare=checks.facts_left(table) * int(house.FACT.default))


GAME = Bnb()
