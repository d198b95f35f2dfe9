"""Blessings, treasures, interludes and fan mail."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import ClassVar

from pasch_rules import limits
from pasch_rules.core.event import CharacterEvent, Event, EventContext, RecapEvent
from pasch_rules.core.fields import CHARGES
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Character, Count, Item, Table
from pasch_rules.display.elements import Json, Row, verdict
from pasch_rules.features.counters import commands as counters
from pasch_rules.features.roster.who import WHO, WHOS, must_stand
from pasch_rules.features.sheets.events import Listed
from pasch_rules.features.sheets.lists import add_item, item_options
from pasch_rules.games.bnb import house
from pasch_rules.games.bnb.checks import Attempt
from pasch_rules.games.bnb.sheet import BLESSING, DEED, FANMAIL, SCAR, TREASURE
from pasch_rules.games.bnb.threat import play, threat_of, with_play
from pasch_rules.language import N_, _, ngettext
from pasch_rules.parsing.combinators import after
from pasch_rules.parsing.names import Option, checked_name
from pasch_rules.parsing.params import Faces, Named, Number, Text, keyword, pick, read_number
from pasch_rules.parsing.parser import Values
from pasch_rules.parsing.record import command
from pasch_rules.refusal import Refused


class Canned(Event, frozen=True, tag="canned"):
    """The last roll went into a treasure, and buys nothing more."""

    def apply(self, table: Table) -> Table:
        return with_play(table, unspent=0, spare=0)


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
        return table.change(
            self.who, counters=table[self.who].counters | {CHARGES.key: self.charges}
        )

    def tell(self, context: EventContext) -> Iterable[Row]:
        text = ngettext(
            "Interlude: {name} plays for {n} charge",
            "Interlude: {name} plays for {n} charges",
            self.stake,
            name=context.name(self.who),
        )
        yield Row(text, outcome=_("won") if self.won else _("lost"), tone=verdict(self.won))


@command(
    "bless segnen",
    WHOS,
    after(Text("name", N_("NAME"), is_name=True)),
    summary=N_("Give a blessing. A check with it has a target 1 lower, never below 3"),
    examples=[N_("bless leila: Moonlight")],
    house=house.BLESSING_GUESS,
)
def bless(context: CommandContext, whos: list[Character], name: str) -> list[Listed]:
    return [add_item(who, BLESSING, checked_name(name)) for who in whos]


@command(
    "treasure schatz",
    WHO,
    after(Text("name", N_("NAME"), "=", is_name=True)),
    Faces("holds", "N", optional=True),
    summary=N_("Give a treasure: N successes in a can, or those left of the last roll"),
    examples=[N_("treasure leila: Bomb = 4")],
    house=house.TREASURE_GUESS,
)
def treasure(context: CommandContext, who: Character, name: str, holds: str | None) -> list[Event]:
    held = play(context.table).unspent if holds is None else read_number(holds, 1, limits.DICE)
    if not held:
        raise Refused(_("No roll has successes left to put in it. Name them with = N."))
    given = Listed(who.id, TREASURE.name, Item(checked_name(name), held))
    return [given, Canned()] if holds is None else [given]


def _treasures(context: CommandContext, got: Values) -> list[Option]:
    return item_options([got["who"]], [TREASURE])


@command(
    "use nutzen",
    WHO,
    Named("found", N_("TREASURE"), _treasures, N_("{name} is not on that sheet.")),
    summary=N_("Use up a treasure in place of a roll"),
    examples=[N_("use leila bomb")],
    given=[N_("treasure leila: Bomb = 4")],
    house=house.TREASURE_GUESS,
)
def use(context: CommandContext, who: Character, found: tuple[object, Item]) -> list[Event]:
    must_stand(who)
    item, threat = found[1], threat_of(context.table)
    held = item.holds or 0
    used = Uncanned(held, threat, held >= threat, who.id, item.text, secret=who.hidden)
    return [used, Listed(who.id, TREASURE.name, item, dropped=True, quiet=True)]


@command(
    "interlude zwischenspiel",
    WHO,
    Number("stake", "N", 0),
    Named(
        "result",
        N_("won|lost"),
        lambda t, got: [keyword("won", "gewonnen"), keyword("lost", "verloren")],
    ),
    summary=N_("Settle an interlude. Who loses the stake takes no charges from it"),
    examples=[N_("interlude leila 3 won"), N_("interlude hans 2 lost")],
    house=house.INTERLUDE_GUESS,
)
def interlude(context: CommandContext, who: Character, stake: int, result: str) -> list[Interlude]:
    won = result == "won"
    return [Interlude(who.id, stake, won, who.counters.get(CHARGES.key, 0) + stake * won)]


def _deeds(context: CommandContext, got: Values) -> list[Option]:
    return item_options(got["whos"], [DEED, SCAR])


def _spend(
    context: CommandContext, whos: list[Character], n: int, counter: str, through: str | None
) -> list[Event]:
    if through and counter != FANMAIL.key:
        raise Refused(_("Only fan mail is spent through a deed or scar."))
    events: list[Event] = []
    for who in whos:
        deeds, missing = (
            item_options([who], [DEED, SCAR]),
            N_("{name} is no deed or scar on that sheet."),
        )
        deed = pick(through, deeds, missing).names[0] if through else ""
        events.append(counters.counted(context, who, counter, -n, deed))
    return events


_THROUGH = Text("through", N_("DEED-OR-SCAR"), offers=_deeds)
spend = replace(
    counters.spend,
    params=(*counters.COUNT, after(_THROUGH, "through", "durch", optional=True)),
    decide=_spend,
    examples=[*counters.spend.examples, N_("spend leila fanmail through dragon")],
    given=[*counters.spend.given, "give leila fanmail", N_("add leila deed: outwitted a dragon")],
    house=house.FANMAIL_GUESS,
)
