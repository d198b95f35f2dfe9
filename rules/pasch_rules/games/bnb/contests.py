"""Contests that report a margin, and the special applications that lead into them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import ClassVar, Self

from pasch_rules.core.event import CharacterEvent, Event, EventContext, RecapEvent, Roll, Tally
from pasch_rules.core.game import CommandContext
from pasch_rules.core.house import show_word, word_options
from pasch_rules.core.table import Character, Item, Table
from pasch_rules.display.elements import Answer, Json, Row
from pasch_rules.features.contests import exchanges
from pasch_rules.features.contests import fighters as contests
from pasch_rules.features.contests.events import scored
from pasch_rules.features.roster.who import WHO, must_stand
from pasch_rules.features.sheets.events import Listed
from pasch_rules.features.sheets.lists import TEXT
from pasch_rules.games.bnb import house
from pasch_rules.games.bnb.pools import DIE, Pool, pool_size, rolled_pool, successes, target_with
from pasch_rules.games.bnb.sheet import PREPARATION, PREPARATIONS, PROP, knows
from pasch_rules.games.bnb.threat import play, with_play
from pasch_rules.language import N_, _
from pasch_rules.parsing.params import Faces, Named, keyword
from pasch_rules.parsing.record import command
from pasch_rules.refusal import Refused


class Exchanged(Roll, frozen=True, tag="exchange"):
    pools: tuple[Pool, ...]

    def __post_init__(self) -> None:
        exchanges.must_oppose(pool.side for pool in self.pools)

    def best(self) -> dict[int, int]:
        return exchanges.best_by_side((pool.side, pool.successes) for pool in self.pools)

    def apply(self, table: Table) -> Table:
        table = scored(super().apply(table), exchanges.lead(self.best())[0], self.secret)
        return table if self.secret else with_play(table, unspent=0, spare=0)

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
        winner = exchanges.lead(self.best())[0]
        spreads = [(pool.side, pool.spread()) for pool in self.pools]
        chances = {side: exchanges.chances_of(side, spreads).win for side in self.best()}
        for pool in self.pools:
            yield Tally(pool.who, 1, pool.side == winner, chances[pool.side], DIE, pool.faces)


class Scouted(CharacterEvent, RecapEvent, frozen=True, tag="scout"):
    topic: ClassVar[str] = "contest"
    fled: bool = False

    def apply(self, table: Table) -> Table:
        return with_play(table, scouted=(*play(table).scouted, self.who))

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
        return with_play(table, scouted=())


def exchange_odds(table: Table) -> Answer:
    target = target_with(table, ())
    return exchanges.next_exchange(
        table, lambda f: successes(pool_size(table, table[f.who], f.trait), target)
    )


contest = exchanges.contest_command(exchange_odds, house.MARGIN_GUESS)


@command(
    "exchange schlagabtausch x",
    Faces("real", N_("DICE, DICE, ..."), optional=True),
    summary=N_("Roll the next exchange, and report the margin"),
    examples=[N_("exchange"), N_("exchange = 665421, 2")],
    given=["contest leila vs wolf"],
    house=house.MARGIN_GUESS,
    waits=True,
    unavailable=contests.unless_undecided,
    preview=contests.preview_exchange,
    odds=lambda context, real: exchange_odds(context.table),
)
def exchange(context: CommandContext, real: str | None) -> list[Event]:
    context, table = contests.exchanging(context), context.table
    pools = [
        rolled_pool(context, table[f.who], f.trait, target_with(table, ()), dice, f.side)
        for f, dice in contests.dice_by_roller(table, real)
    ]
    return [Exchanged(tuple(pools), secret=context.secret)]


_end = exchanges.end_command(house.RECOVERY)


def _end_conflict(context: CommandContext) -> list[Event]:
    ended = contests.ending(context.table, house.RECOVERY.of(context.table) == "on")
    return [ended, Calmed()] if play(context.table).scouted else [ended]


end = replace(
    _end,
    decide=_end_conflict,
    unavailable=lambda table: None if play(table).scouted else _end.why_not(table),
)


@command(
    "scout spähen",
    WHO,
    Named(
        "opening",
        N_("disarm|flee"),
        lambda t, got: [keyword("disarm", "entwaffnen"), keyword("flee", "fliehen")],
    ),
    summary=N_("A Scout's free opening, once at the start of a conflict"),
    examples=[N_("scout leila disarm"), N_("scout hans flee")],
    house=N_("A conflict has begun with its first exchange, and is over with end or a chapter."),
)
def scout(context: CommandContext, who: Character, opening: str) -> list[Event]:
    must_stand(who)
    contest = context.table.contest
    if not knows(who, "Scout"):
        raise Refused(_("{name} is no Scout: add WHO application: Scout.", name=who.name))
    if who.id in play(context.table).scouted:
        raise Refused(
            _("{name} has had this conflict's opening. end closes a conflict.", name=who.name)
        )
    if contest and contest.score and contest.fighter(who.id):
        raise Refused(_("The opening comes before the first exchange."))
    return [Scouted(who.id, fled=opening == "flee")]


@command(
    "prepare vorbereiten",
    WHO,
    Named(
        "kind",
        N_("KIND"),
        lambda t, got: word_options(PREPARATIONS),
        N_("{name} is no kind of Preparation."),
    ),
    TEXT,
    summary=N_("Make a prop by Preparation: trap, cover, signal, device or artefact"),
    examples=[N_("prepare leila trap: a tripwire")],
    given=["add leila preparation: trap"],
)
def prepare(context: CommandContext, who: Character, kind: str, text: str) -> list[Event]:
    if kind not in who.texts(PREPARATION.name):
        message = N_("{name} has not learned that: add WHO preparation: {kind}.")
        raise Refused(_(message, name=who.name, kind=show_word(kind, PREPARATIONS)))
    return [Listed(who.id, PROP.name, Item(text, of=kind))]
