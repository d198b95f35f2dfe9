"""The threat, the balance of an encounter, and the rest of what a B&B table keeps."""

from collections.abc import Iterable
from statistics import fmean
from typing import Any, ClassVar, Self

from msgspec.structs import replace

from pasch_rules.core.event import EventContext, RecapEvent
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import SIDES, Character, Count, Frozen, Side, Table
from pasch_rules.display.elements import Row
from pasch_rules.games.bnb import house
from pasch_rules.games.bnb.sheet import REPUTATION, type_of
from pasch_rules.language import N_, _, spoken
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import Named, Number, keyword
from pasch_rules.parsing.parser import Values
from pasch_rules.parsing.record import command
from pasch_rules.refusal import Refused


class Play(Frozen, frozen=True):
    threat: int | None = None
    # Of the last public roll: the successes that no fact has spent, and those beyond the threat.
    unspent: int = 0
    spare: int = 0
    # Who has had their Scout's opening in this conflict.
    scouted: tuple[int, ...] = ()


def play(table: Table) -> Play:
    return table.play if isinstance(table.play, Play) else Play()


def with_play(table: Table, **changes: Any) -> Table:
    return replace(table, play=replace(play(table), **changes))


def threat_of(table: Table) -> int:
    return play(table).threat or house.THREAT.number(table)


class Threatened(RecapEvent, frozen=True, tag="threat"):
    topic: ClassVar[str] = "table"
    threat: Count
    alien: bool = False
    surreal: bool = False

    def apply(self, table: Table) -> Table:
        return with_play(table, threat=self.threat)

    def public(self, context: EventContext) -> Self:
        return self

    def tell(self, context: EventContext) -> Iterable[Row]:
        extras = [spoken("alien", "fremdartig")] * self.alien + ["surreal"] * self.surreal
        yield Row(_("Threat {n}", n=self.threat), outcome=", ".join(extras))


def _extras(context: CommandContext, got: Values) -> list[Option]:
    return [keyword("alien", "fremdartig"), keyword("surreal", "surreal")]


@command(
    "threat bedrohung bedrohungsschwelle",
    Number("level", "N", 1, 4),
    Named("first", N_("alien"), _extras, optional=True),
    # Offered only after the first, so that one word has one reading.
    Named(
        "second", N_("surreal"), lambda t, got: _extras(t, got) * bool(got["first"]), optional=True
    ),
    summary=N_(
        "Set the threat: 1 (a park at night) to 4 (a volcano); alien and surreal add 1 each"
    ),
    examples=[N_("threat 2"), N_("threat 4 alien surreal")],
    house=house.POOL_GUESS,
)
def threat(
    context: CommandContext, level: int, first: str | None, second: str | None
) -> list[Threatened]:
    if first and first == second:
        raise Refused(_("Each of alien and surreal counts once."))
    alien, surreal = "alien" in (first, second), "surreal" in (first, second)
    return [Threatened(level + alien + surreal, alien, surreal)]


def _counting(table: Table, side: Side) -> list[Character]:
    return [who for who in table.side(side) if who.standing and not who.hidden]


def balance(table: Table) -> dict[str, int]:
    return {s: sum(house.POINTS[type_of(table, who)] for who in _counting(table, s)) for s in SIDES}


def reputations_differ(table: Table) -> bool:
    """Equal sums are only even at about equal level. Sheets without a reputation say nothing."""
    party, opponents = (
        [
            who.number(REPUTATION.name, 0)
            for who in _counting(table, s)
            if REPUTATION.name in who.values
        ]
        for s in SIDES
    )
    return bool(party and opponents) and abs(fmean(party) - fmean(opponents)) >= house.GAP.number(
        table
    )
