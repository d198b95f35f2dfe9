"""Contests whose exchanges only report a margin, and leave the damage to the GM."""

from collections.abc import Callable, Iterable, Sequence

from pasch_rules.core.event import Event
from pasch_rules.core.game import CommandContext
from pasch_rules.core.house import ON_OFF, Rule
from pasch_rules.core.table import Fighter, Table
from pasch_rules.dice.chart import exchange_odds
from pasch_rules.dice.odds import Chances, Spread, opposed
from pasch_rules.display.elements import Answer, Json
from pasch_rules.features.contests import fighters as contests
from pasch_rules.features.contests.events import line_up
from pasch_rules.language import N_, _
from pasch_rules.parsing.parser import Param, Values
from pasch_rules.parsing.record import Command, command


def best_by_side(totals: Iterable[tuple[int, int]]) -> dict[int, int]:
    """Each side's best, from pairs of side and total."""
    best: dict[int, int] = {}
    for side, total in sorted(totals):
        best[side] = total
    return best


def lead(best: dict[int, int]) -> tuple[int | None, int]:
    """The side that won an exchange, or None on a tie, and by how much."""
    first, second = sorted(best, key=lambda side: -best[side])[:2]
    margin = best[first] - best[second]
    return first if margin else None, margin


def must_oppose(sides: Iterable[int]) -> None:
    if len(set(sides)) < 2:
        raise ValueError("an exchange needs two sides")


def outcome(best: dict[int, int], total: int) -> str:
    """What stands beside one roller's total. Only the top has anything."""
    if total < max(best.values()):
        return ""
    margin = lead(best)[1]
    return _("wins by {n}", n=margin) if margin else _("tie")


def report(best: dict[int, int]) -> Json:
    return {"totals": list(best.values()), "margin": lead(best)[1]}


def chances_of(side: int, spreads: Sequence[tuple[int, Spread]]) -> Chances:
    """One side against the best of all others, from pairs of side and spread."""
    return opposed(
        [s for own, s in spreads if own == side], [s for own, s in spreads if own != side]
    )


def next_exchange(table: Table, spread: Callable[[Fighter], Spread]) -> Answer:
    rollers = table.rollers()
    spreads = [(fighter.side, spread(fighter)) for fighter in rollers]
    first = min(fighter.side for fighter in rollers)
    return exchange_odds(line_up(table, rollers), chances_of(first, spreads))


def first_side(table: Table) -> str:
    """Those whose chances the odds give."""
    first = min(fighter.side for fighter in table.rollers())
    names = [table[fighter.who].name for fighter in table.rollers() if fighter.side == first]
    return names[0] if len(names) == 1 else _("{name} & co.", name=names[0])


def outlook(table: Table, odds: Callable[[Table], Answer]) -> dict[int, Callable[[], str]]:
    if contests.unless_undecided(table):
        return {}
    return {0: lambda: f"{first_side(table)}: {odds(table).brief}"}


def contest_command(odds: Callable[[Table], Answer], guess: str, *more: Param) -> Command:
    @command(
        "contest wettstreit co",
        contests.sides_param(N_("SKILL"), *more),
        summary=N_("Start a contest, without rolling. On its own: party against opponents"),
        examples=[N_("contest leila {trait} vs wolf"), N_("contest")],
        house=guess,
        unavailable=contests.while_one_runs,
        imagines=True,
        preview=contests.preview,
        odds=lambda context, sides: odds(contests.imagined(context, sides).table),
    )
    def contest(context: CommandContext, sides: list[list[Values]] | None) -> list[Event]:
        return [contests.engage(context, sides)]

    return contest


def recovery_rule(default: str) -> Rule:
    summary = N_("Whether end clears the damage of those who took part in a contest")
    return Rule("recovery", "erholung", default, summary, words=ON_OFF)


def end_command(recovery: Rule) -> Command:
    def unavailable(table: Table) -> str | None:
        ended = contests.ending(table, recovery.of(table) == "on")
        return None if ended.recovered else contests.without_one(table)

    @command(
        "end ende",
        summary=N_("Clear the contest. With rule recovery on, damage goes too"),
        examples=[N_("end")],
        given=["contest"],
        unavailable=unavailable,
    )
    def end(context: CommandContext) -> list[Event]:
        return [contests.ending(context.table, recovery.of(context.table) == "on")]

    return end
