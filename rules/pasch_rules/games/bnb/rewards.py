"""Blessings, treasures, interludes and fan mail."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from pasch_rules import limits
from pasch_rules.core.character import Item
from pasch_rules.core.command import command
from pasch_rules.core.event import CharacterEvent, Event, EventContext, RecapEvent
from pasch_rules.core.fields import Field
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Json, Row, verdict
from pasch_rules.features.counters import commands as counters
from pasch_rules.features.counters.state import CHARGES
from pasch_rules.features.roster.who import NOT_ON_SHEET, WHO, WHOS, Characters, must_stand
from pasch_rules.features.sheets.events import Listed
from pasch_rules.features.sheets.items import add_item, item_options
from pasch_rules.frozen import Count
from pasch_rules.games.bnb import house
from pasch_rules.games.bnb.checks import Attempt
from pasch_rules.games.bnb.sheet import BLESSING, DEED, FANMAIL, SCAR, TREASURE
from pasch_rules.games.bnb.state import BnbState, threat_of, with_successes
from pasch_rules.language import N_, _, ngettext
from pasch_rules.parsing.combinators import After
from pasch_rules.parsing.names import Option, checked_name
from pasch_rules.parsing.params import (
    Equals,
    Named,
    Number,
    Text,
    one_of,
    pick,
    read_number,
)
from pasch_rules.parsing.parser import Args
from pasch_rules.refusal import Refused


class Canned(Event, frozen=True, tag="canned"):
    """The last roll went into a treasure, and buys nothing more."""

    def apply(self, table: Table) -> Table:
        return with_successes(table, 0, 0)


class Uncanned(Attempt, frozen=True, tag="treasure"):
    who: int
    treasure: str

    def about(self) -> Sequence[int]:
        return (self.who,)

    def report(self, table: Table) -> Json:
        return {"faces": []} | super().report(table)

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield self.row(context, self.who, self.treasure, f"{_(TREASURE.label)} = {self.successes}")


class Interlude(CharacterEvent, RecapEvent, frozen=True, tag="interlude"):
    topic: ClassVar[str] = "counter"
    stake: Count
    won: bool
    charges: Count

    def apply(self, table: Table) -> Table:
        return table.put(table[self.who].with_counter(CHARGES.key, self.charges))

    def tell(self, context: EventContext) -> Iterable[Row]:
        text = ngettext(
            "Interlude: {name} plays for {n} charge",
            "Interlude: {name} plays for {n} charges",
            self.stake,
            name=context.name(self.who),
        )
        yield Row(text, outcome=_("won") if self.won else _("lost"), tone=verdict(self.won))


def _treasures(context: CommandContext, got: Args) -> list[Option[tuple[Field, Item]]]:
    return item_options([got[WHO]], [TREASURE])


def _deeds(context: CommandContext, got: Args) -> Sequence[Option[object]]:
    return item_options(got[WHOS], [DEED, SCAR])


class Blessing(Characters):
    name = After(Text(N_("NAME"), is_name=True))


class NewTreasure(Args):
    who = WHO
    name = After(Text(N_("NAME"), "=", is_name=True))
    holds = Equals("N").or_else(None)


class Using(Args):
    who = WHO
    found = Named(N_("TREASURE"), _treasures, NOT_ON_SHEET)


class Stake(Args):
    who = WHO
    stake = Number("N", 0)
    result = one_of(N_("won|lost"), (("won", "gewonnen"), ("lost", "verloren")))


class Spending(counters.Counting):
    through = After(Text(N_("DEED-OR-SCAR"), offers=_deeds), "through", "durch").or_else(None)


@command(
    "bless segnen",
    Blessing,
    summary=N_("Give a blessing. A check with it has a target 1 lower, never below 3"),
    examples=[N_("bless leila: Moonlight")],
    house=house.BLESSING_GUESS,
)
def bless(context: CommandContext, args: Blessing) -> list[Listed]:
    return [add_item(who, BLESSING, checked_name(args.name)) for who in args.whos]


@command(
    "treasure schatz",
    NewTreasure,
    summary=N_("Give a treasure: N successes in a can, or those left of the last roll"),
    examples=[N_("treasure leila: Bomb = 4")],
    house=house.TREASURE_GUESS,
)
def treasure(context: CommandContext, args: NewTreasure) -> list[Event]:
    who, name, holds = args.who, args.name, args.holds
    held = (
        BnbState.of(context.table).unspent if holds is None else read_number(holds, 1, limits.DICE)
    )
    if not held:
        raise Refused(_("No roll has successes left to put in it. Name them with = N."))
    given = Listed(who.id, TREASURE.name, Item(checked_name(name), held))
    return [given, Canned()] if holds is None else [given]


@command(
    "use nutzen",
    Using,
    summary=N_("Use up a treasure in place of a roll"),
    examples=[N_("use leila bomb")],
    given=[N_("treasure leila: Bomb = 4")],
    house=house.TREASURE_GUESS,
)
def use(context: CommandContext, args: Using) -> list[Event]:
    who, (_field, item), threat = args.who, args.found, threat_of(context.table)
    must_stand(who)
    held = item.holds or 0
    used = Uncanned(held, threat, held >= threat, who.id, item.text, secret=who.hidden)
    return [used, Listed(who.id, TREASURE.name, item, dropped=True, quiet=True)]


@command(
    "interlude zwischenspiel",
    Stake,
    summary=N_("Settle an interlude. Who loses the stake takes no charges from it"),
    examples=[N_("interlude leila 3 won"), N_("interlude hans 2 lost")],
    house=house.INTERLUDE_GUESS,
)
def interlude(context: CommandContext, args: Stake) -> list[Interlude]:
    won, held = args.result == "won", args.who.counters.get(CHARGES.key, 0)
    return [Interlude(args.who.id, args.stake, won, held + args.stake if won else held)]


@command(
    " ".join(counters.spend.names),
    Spending,
    summary=counters.spend.summary,
    examples=[*counters.spend.examples, N_("spend leila fanmail through dragon")],
    given=[*counters.spend.given, "give leila fanmail", N_("add leila deed: outwitted a dragon")],
    house=house.FANMAIL_GUESS,
)
def spend(context: CommandContext, args: Spending) -> list[Event]:
    if args.through and args.counter != FANMAIL.key:
        raise Refused(_("Only fan mail is spent through a deed or scar."))
    events: list[Event] = []
    for who in args.whos:
        deeds = item_options([who], [DEED, SCAR])
        missing = N_("{name} is no deed or scar on that sheet.")
        deed = pick(args.through, deeds, missing).names[0] if args.through else ""
        events.append(counters.counted(context, who, args.counter, -args.n, deed))
    return events
