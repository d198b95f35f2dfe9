"""The threat, and the balance of an encounter."""

from collections.abc import Iterable
from statistics import fmean
from typing import ClassVar, Self

from pasch_rules.core.character import SIDES, Character, Side
from pasch_rules.core.command import command
from pasch_rules.core.event import EventContext, RecapEvent
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import State, Table
from pasch_rules.display.elements import Row
from pasch_rules.frozen import Count
from pasch_rules.games.bnb import house
from pasch_rules.games.bnb.sheet import REPUTATION, type_of
from pasch_rules.language import N_, _, spoken
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import Named, Number, one_of, word_options
from pasch_rules.parsing.parser import Args
from pasch_rules.refusal import Refused

_EXTRAS = (("alien", "fremdartig"), ("surreal", "surreal"))


class ThreatLevel(State, frozen=True):
    """The threat that the GM has set, if any."""

    threat: int | None = None

    def public(self, table: Table) -> Self:
        return type(self)(threat_of(table))


def threat_of(table: Table) -> int:
    return ThreatLevel.of(table).threat or house.THREAT.number(table)


class Threatened(RecapEvent, frozen=True, tag="threat"):
    """The GM sets the threat. `threat` includes what alien and surreal add."""

    topic: ClassVar[str] = "table"
    is_public: ClassVar[bool] = True
    threat: Count
    alien: bool = False
    surreal: bool = False

    def apply(self, table: Table) -> Table:
        return table.with_state(ThreatLevel(self.threat))

    def tell(self, context: EventContext) -> Iterable[Row]:
        marked = zip(_EXTRAS, (self.alien, self.surreal), strict=True)
        extras = [spoken(*words) for words, counts in marked if counts]
        yield Row(_("Threat {n}", n=self.threat), outcome=", ".join(extras))


_FIRST = one_of(N_("alien"), _EXTRAS).or_else(None)


def _second(context: CommandContext, got: Args) -> list[Option[str]]:
    """Return the second extra's words only after a first, so that one word has one reading."""
    return word_options(_EXTRAS) if got[_FIRST] else []


class Threat(Args):
    level = Number("N", 1, 4)
    first = _FIRST
    second = Named(N_("surreal"), _second).or_else(None)


@command(
    "threat bedrohung bedrohungsschwelle",
    Threat,
    summary=N_(
        "Set the threat: 1 (a park at night) to 4 (a volcano); alien and surreal add 1 each"
    ),
    examples=[N_("threat 2"), N_("threat 4 alien surreal")],
    house=house.POOL_GUESS,
)
def threat(context: CommandContext, args: Threat) -> list[Threatened]:
    extras = (args.first, args.second)
    if args.first and args.first == args.second:
        raise Refused(_("Each of alien and surreal counts once."))
    alien, surreal = "alien" in extras, "surreal" in extras
    return [Threatened(args.level + alien + surreal, alien, surreal)]


def _counting(table: Table, side: Side) -> list[Character]:
    return [who for who in table.side(side) if who.standing and not who.hidden]


def balance(table: Table) -> dict[str, int]:
    """Return the points of each side."""
    return {s: sum(house.POINTS[type_of(table, who)] for who in _counting(table, s)) for s in SIDES}


def reputations_differ(table: Table) -> bool:
    """Say whether the sides differ too much in mean reputation for the balance to hold."""
    rated = [[who for who in _counting(table, s) if REPUTATION.name in who.values] for s in SIDES]
    means = [fmean(who.number(REPUTATION.name, 0) for who in side) for side in rated if side]
    return len(means) == 2 and abs(means[0] - means[1]) >= house.GAP.number(table)
