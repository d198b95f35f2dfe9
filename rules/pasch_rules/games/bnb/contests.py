"""Contests that report a margin, and the special applications that lead into them."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from pasch_rules.core.character import Item
from pasch_rules.core.command import command
from pasch_rules.core.event import CharacterEvent, Event, EventContext, RecapEvent, Tally
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Answer, Json, Row
from pasch_rules.features.contests import exchanges
from pasch_rules.features.contests.commands import (
    Exchange,
    contest_command,
    end_command,
    exchange_command,
)
from pasch_rules.features.contests.events import scored
from pasch_rules.features.contests.exchanges import Rolling
from pasch_rules.features.contests.fighters import dice_by_roller, exchanging, sides_param
from pasch_rules.features.contests.state import contest_of
from pasch_rules.features.rolls.last_roll import Roll
from pasch_rules.features.roster.who import WHO, must_stand
from pasch_rules.features.sheets.events import Listed
from pasch_rules.frozen import replace
from pasch_rules.games.bnb import house
from pasch_rules.games.bnb.pools import DIE, Pool, pool_size, rolled_pool, successes, target_with
from pasch_rules.games.bnb.sheet import PREPARATION, PREPARATIONS, PROP, knows
from pasch_rules.games.bnb.state import BnbState, with_successes
from pasch_rules.language import N_, _
from pasch_rules.parsing.combinators import After
from pasch_rules.parsing.params import TEXT, one_of, show_word
from pasch_rules.parsing.parser import Args
from pasch_rules.refusal import Refused


class Exchanged(Roll, frozen=True, tag="exchange"):
    pools: tuple[Pool, ...]

    def __post_init__(self) -> None:
        exchanges.must_oppose(pool.side for pool in self.pools)

    def best(self) -> dict[int, int]:
        return exchanges.best_by_side((pool.side, pool.successes) for pool in self.pools)

    def apply(self, table: Table) -> Table:
        table = scored(super().apply(table), exchanges.lead(self.best())[0], self.secret)
        return table if self.secret else with_successes(table, 0, 0)

    def about(self) -> Sequence[int]:
        return [pool.who for pool in self.pools]

    def report(self, table: Table) -> Json:
        faces = [face for pool in self.pools for face in pool.faces]
        return {"faces": faces} | exchanges.report(self.best())

    def tell(self, context: EventContext) -> Iterable[Row]:
        for pool in self.pools:
            what = context.trait(pool.who, pool.skill, pool.level)
            outcome = exchanges.outcome(self.best(), pool.successes)
            yield Row(
                what, context.name(pool.who), pool.shown(), outcome, "contest" if outcome else ""
            )

    def working(self, context: EventContext) -> Iterable[str]:
        return [f"{context.name(pool.who)}: {pool.working()}" for pool in self.pools]

    def recap(self, context: EventContext) -> Iterable[str]:
        return ()

    def tally(self, context: EventContext) -> Iterable[Tally]:
        rolling = [Rolling(p.who, p.side, p.spread(), p.faces) for p in self.pools]
        return exchanges.tallies(self.best(), DIE, rolling)


class Scouted(CharacterEvent, RecapEvent, frozen=True, tag="scout"):
    topic: ClassVar[str] = "contest"
    fled: bool = False

    def apply(self, table: Table) -> Table:
        state = BnbState.of(table)
        return table.with_state(replace(state, scouted=(*state.scouted, self.who)))

    def public(self, context: EventContext) -> Self | None:
        return self if context.after.sees(self.who) else None

    def tell(self, context: EventContext) -> Iterable[Row]:
        text = (
            N_("{name} flees before it begins") if self.fled else N_("{name} disarms the opponents")
        )
        yield Row(_(text, name=context.name(self.who)), outcome=_("Scout"), tone="contest")


class Calmed(Event, frozen=True, tag="calm"):
    """The conflict is over, and every Scout has an opening again."""

    def apply(self, table: Table) -> Table:
        return table.with_state(replace(BnbState.of(table), scouted=()))


def exchange_odds(table: Table) -> Answer:
    target = target_with(table, ())
    return exchanges.next_exchange(
        table, lambda f: successes(pool_size(table, table[f.who], f.trait), target)
    )


contest = contest_command(sides_param(N_("SKILL")), exchange_odds, house.MARGIN_GUESS)
end = end_command(house.RECOVERY, also_ends=lambda table: BnbState.of(table).scouted)


@exchange_command(
    Exchange,
    summary=N_("Roll the next exchange, and report the margin"),
    examples=[N_("exchange = 665421, 2")],
    house=house.MARGIN_GUESS,
    odds=lambda context, args: exchange_odds(context.table),
)
def exchange(context: CommandContext, args: Exchange) -> list[Event]:
    context, table, real = exchanging(context), context.table, args.real
    pools = [
        rolled_pool(context, table[f.who], f.trait, target_with(table, ()), dice, f.side)
        for f, dice in dice_by_roller(table, real)
    ]
    return [Exchanged(tuple(pools), secret=context.secret)]


class Scouting(Args):
    who = WHO
    opening = one_of(N_("disarm|flee"), (("disarm", "entwaffnen"), ("flee", "fliehen")))


class Preparing(Args):
    who = WHO
    kind = one_of(N_("KIND"), PREPARATIONS, N_("{name} is no kind of Preparation."))
    text = After(TEXT)


@command(
    "scout spähen",
    Scouting,
    summary=N_("A Scout's free opening, once at the start of a conflict"),
    examples=[N_("scout leila disarm"), N_("scout hans flee")],
    house=N_("A conflict has begun with its first exchange, and is over with end or a chapter."),
)
def scout(context: CommandContext, args: Scouting) -> list[Event]:
    who, opening = args.who, args.opening
    must_stand(who)
    contest = contest_of(context.table)
    if not knows(who, "Scout"):
        raise Refused(_("{name} is no Scout: add WHO application: Scout.", name=who.name))
    if who.id in BnbState.of(context.table).scouted:
        raise Refused(
            _("{name} has had this conflict's opening. end closes a conflict.", name=who.name)
        )
    if contest and contest.score and contest.fighter(who.id):
        raise Refused(_("The opening comes before the first exchange."))
    return [Scouted(who.id, fled=opening == "flee")]


@command(
    "prepare vorbereiten",
    Preparing,
    summary=N_("Make a prop by Preparation: trap, cover, signal, device or artefact"),
    examples=[N_("prepare leila trap: a tripwire")],
    given=["add leila preparation: trap"],
)
def prepare(context: CommandContext, args: Preparing) -> list[Event]:
    who, kind, text = args.who, args.kind, args.text
    if kind not in who.texts(PREPARATION.name):
        message = N_("{name} has not learned that: add WHO preparation: {kind}.")
        raise Refused(_(message, name=who.name, kind=show_word(kind, PREPARATIONS)))
    return [Listed(who.id, PROP.name, Item(text, of=kind))]
