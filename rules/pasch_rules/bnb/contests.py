"""Contests that report a margin, and the special applications that lead into them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import ClassVar, Self

from pasch_rules.bnb import house
from pasch_rules.bnb.pools import DIE, Pool, pool_size, rolled_pool, successes, target_with
from pasch_rules.bnb.sheet import PREPARATION, PREPARATIONS, PROP, knows
from pasch_rules.bnb.threat import play, with_play
from pasch_rules.commands.params import Faces, Named, keyword
from pasch_rules.commands.record import command
from pasch_rules.language import N_, _
from pasch_rules.refusal import Refused
from pasch_rules.table import contests, margins
from pasch_rules.table.contest_events import scored
from pasch_rules.table.event import Deed, Event, Roll, Scene, Story, Tally
from pasch_rules.table.game import Turn
from pasch_rules.table.house import show_word, word_options
from pasch_rules.table.remarks import TEXT
from pasch_rules.table.sheet_events import Listed
from pasch_rules.table.state import Character, Item, Table
from pasch_rules.table.who import WHO, must_stand
from pasch_rules.views import Answer, Json, Row


class Exchanged(Roll, frozen=True, tag="exchange"):
    pools: tuple[Pool, ...]

    def __post_init__(self) -> None:
        margins.must_oppose(pool.side for pool in self.pools)

    def best(self) -> dict[int, int]:
        return margins.best_by_side((pool.side, pool.successes) for pool in self.pools)

    def apply(self, table: Table) -> Table:
        table = scored(super().apply(table), margins.lead(self.best())[0], self.secret)
        return table if self.secret else with_play(table, unspent=0, spare=0)

    def about(self) -> Sequence[int]:
        return [pool.who for pool in self.pools]

    def report(self, table: Table) -> Json:
        faces = [face for pool in self.pools for face in pool.faces]
        return {"faces": faces} | margins.report(self.best())

    def tell(self, scene: Scene) -> Iterable[Row]:
        for pool in self.pools:
            what = scene.trait(pool.who, pool.skill, pool.level)
            outcome = margins.outcome(self.best(), pool.successes)
            yield Row(
                what, scene.name(pool.who), pool.shown(), outcome, "contest" if outcome else ""
            )

    def working(self, scene: Scene) -> Iterable[str]:
        return [f"{scene.name(pool.who)}: {pool.working()}" for pool in self.pools]

    def recap(self, scene: Scene) -> Iterable[str]:
        return ()

    def tally(self, scene: Scene) -> Iterable[Tally]:
        winner = margins.lead(self.best())[0]
        spreads = [(pool.side, pool.spread()) for pool in self.pools]
        chances = {side: margins.chances_of(side, spreads).win for side in self.best()}
        for pool in self.pools:
            yield Tally(pool.who, 1, pool.side == winner, chances[pool.side], DIE, pool.faces)


class Scouted(Deed, Story, frozen=True, tag="scout"):
    topic: ClassVar[str] = "contest"
    fled: bool = False

    def apply(self, table: Table) -> Table:
        return with_play(table, scouted=(*play(table).scouted, self.who))

    def public(self, scene: Scene) -> Self | None:
        return self if scene.after.sees(self.who) else None

    def tell(self, scene: Scene) -> Iterable[Row]:
        text = (
            N_("{name} flees before it begins") if self.fled else N_("{name} disarms the opponents")
        )
        yield Row(_(text, name=scene.name(self.who)), outcome=_("Scout"), tone="contest")


class Calmed(Event, frozen=True, tag="calm"):
    """The conflict is over, and every Scout has an opening again."""

    def apply(self, table: Table) -> Table:
        return with_play(table, scouted=())


def exchange_odds(table: Table) -> Answer:
    target = target_with(table, ())
    return margins.next_exchange(
        table, lambda f: successes(pool_size(table, table[f.who], f.trait), target)
    )


contest = margins.contest_command(exchange_odds, house.MARGIN_GUESS)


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
    odds=lambda turn, real: exchange_odds(turn.table),
)
def exchange(turn: Turn, real: str | None) -> list[Event]:
    turn, table = contests.exchanging(turn), turn.table
    pools = [
        rolled_pool(turn, table[f.who], f.trait, target_with(table, ()), dice, f.side)
        for f, dice in contests.dice_by_roller(table, real)
    ]
    return [Exchanged(tuple(pools), secret=turn.secret)]


_end = margins.end_command(house.RECOVERY)


def _end_conflict(turn: Turn) -> list[Event]:
    ended = contests.ending(turn.table, house.RECOVERY.of(turn.table) == "on")
    return [ended, Calmed()] if play(turn.table).scouted else [ended]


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
def scout(turn: Turn, who: Character, opening: str) -> list[Event]:
    must_stand(who)
    contest = turn.table.contest
    if not knows(who, "Scout"):
        raise Refused(_("{name} is no Scout: add WHO application: Scout.", name=who.name))
    if who.id in play(turn.table).scouted:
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
def prepare(turn: Turn, who: Character, kind: str, text: str) -> list[Event]:
    if kind not in who.texts(PREPARATION.name):
        message = N_("{name} has not learned that: add WHO preparation: {kind}.")
        raise Refused(_(message, name=who.name, kind=show_word(kind, PREPARATIONS)))
    return [Listed(who.id, PROP.name, Item(text, of=kind))]
