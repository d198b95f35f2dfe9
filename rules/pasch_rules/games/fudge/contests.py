"""The contest: everyone rolls, and the losing side's best roller takes the difference."""

from collections.abc import Sequence

from pasch_rules.core.character import Character
from pasch_rules.core.command import command
from pasch_rules.core.event import Event
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.features.contests.commands import (
    Exchange,
    contest_command,
    exchange_command,
    without_one,
)
from pasch_rules.features.contests.events import Engaged
from pasch_rules.features.contests.exchanges import best_by_side, lead
from pasch_rules.features.contests.fighters import (
    dice_by_roller,
    ending,
    exchanging,
    fighter,
    shared_trait,
    sides_param,
)
from pasch_rules.features.contests.state import Contest, Fighter, contest_of, rollers, running
from pasch_rules.features.roster.who import WHO, WHOS, Characters, Who, trait_of
from pasch_rules.features.tracks.events import Marked
from pasch_rules.features.tracks.feature import still_in
from pasch_rules.games.fudge.dice import four_dice
from pasch_rules.games.fudge.events import Debt, Exchanged, Owed, Result, debts
from pasch_rules.games.fudge.odds import contest_odds
from pasch_rules.language import N_, _
from pasch_rules.parsing.combinators import After
from pasch_rules.parsing.parser import Args
from pasch_rules.refusal import Refused

_TRAIT = N_("TRAIT")


contest = contest_command(
    sides_param(_TRAIT),
    contest_odds,
    N_("With three or more sides, each lower side takes its gap to the top."),
    [N_("contest leila riding vs wolf"), N_("contest leila, hans vs all wolf")],
)


class Using(Characters):
    trait = shared_trait(_TRAIT, WHOS)


class Joining(Args):
    who = WHO
    trait = trait_of(_TRAIT).or_else(None)
    ally = After(Who(N_("WHO")), "with", "mit").or_else(None)


def _debts(results: Sequence[Result]) -> tuple[Debt, ...]:
    best = best_by_side((result.side, result.total) for result in results)
    winner, top = lead(best)[0], max(best.values())
    among: dict[int, list[int]] = {}
    for result in results:
        if result.side != winner and result.total == best[result.side]:
            among.setdefault(result.side, []).append(result.who)
    return tuple(Debt(tuple(whos), max(top - best[side], 1)) for side, whos in among.items())


@exchange_command(
    Exchange,
    summary=N_("Roll the next exchange. Real dice go in the order named; empty places are rolled"),
    examples=[N_("exchange = +1, +-00"), N_("exchange = , -2")],
    house=N_("On a tie each side's best roller takes 1. Who is out stops rolling."),
    odds=lambda context, args: contest_odds(context.table),
)
def exchange(context: CommandContext, args: Exchange) -> list[Event]:
    context, real = exchanging(context), args.real
    results, words = [], (real or "").split()
    if len(words) == len(rollers(context.table)) != 4 and not set(real or "") & {","}:
        # Only four faces can be meant for one roller.
        four_faces = len("".join(words)) == 4 and set("".join(words)) <= set("+-0−–")
        if not four_faces:
            raise Refused(_("Commas part the rollers: = {dice}", dice=", ".join(words)[:60]))
    for roller, dice in dice_by_roller(context.table, real):
        who = context.table[roller.who]
        rank, (faces, rolled) = who.rank(roller.trait), four_dice(dice, context.dice, who.name)
        results.append(Result(who.id, roller.side, roller.trait, rank, faces, rank + rolled))
    return [Exchanged(tuple(results), _debts(results), secret=context.secret)]


def _fighter(table: Table, who: Character) -> Fighter:
    if (found := Contest.of(table).fighter(who.id)) is None:
        raise Refused(_("{name} is not in a contest.", name=who.name))
    return found


@command(
    "use nutzen",
    Using,
    summary=N_("Change someone's trait for the next exchanges"),
    examples=[N_("use leila wits")],
    given=["contest"],
    waits=True,
    unavailable=without_one,
)
def use(context: CommandContext, args: Using) -> list[Event]:
    table, whos, trait = context.table, args.whos, args.trait
    rolling = [who for who in whos if who.standing and running(table).fighter(who.id)] or whos
    fighters = (fighter(context, who, _fighter(table, who).side, trait) for who in rolling)
    return [Engaged(tuple(fighters))]


@command(
    "join mitmachen",
    Joining,
    summary=N_("Bring someone into the contest, on their own side or with an ally"),
    examples=[N_("join hans song"), N_("join hans with wolf")],
    given=["contest leila vs wolf"],
    waits=True,
    unavailable=without_one,
)
def join(context: CommandContext, args: Joining) -> list[Event]:
    who, trait, ally = args.who, args.trait, args.ally
    table, contest = context.table, running(context.table)
    if contest.fighter(who.id):
        raise Refused(_("{name} is in the contest already.", name=who.name))
    sides = {other.side for other in contest.fighters if table[other.who].side == who.side}
    if ally is None and len(sides) != 1:
        raise Refused(_("On whose side? Add with and an ally's name."))
    side = _fighter(table, ally).side if ally else sides.pop()
    chosen = who.trait(trait)
    return [Engaged((fighter(context, who, side, chosen.name if chosen else None),))]


@command(
    "concede aufgeben",
    Characters,
    summary=N_("Give up, and be out"),
    examples=[N_("concede wolf")],
    given=["contest"],
)
def concede(context: CommandContext, args: Characters) -> list[Event]:
    table, whos = context.table, still_in(args.whos)
    at_stake = {who for debt in debts(table) for who in debt.among}
    at_stake |= {roller.who for roller in rollers(table)}
    yielding = [who for who in whos if who.id in at_stake]
    if not yielding:
        raise Refused(_("{name} is not in a contest.", name=whos[0].name))
    return [Marked(who.id, who.damage, who.lowered, out=True, conceded=True) for who in yielding]


def _nothing_to_end(context: CommandContext) -> str | None:
    table = context.table
    if contest_of(table) or debts(table) or ending(table).recovered:
        return None
    return _("There is no contest to end, and no damage to clear.")


@command(
    "end ende",
    Args,
    summary=N_("Clear the contest and its damage, or else damage marked by hand"),
    examples=[N_("end")],
    given=["contest"],
    unavailable=_nothing_to_end,
)
def end(context: CommandContext, args: Args) -> list[Event]:
    table, contest = context.table, contest_of(context.table)
    others = tuple(debt for debt in debts(table) if contest and not contest.fighter(debt.among[0]))
    return [ending(table), *([Owed(others)] if debts(table) else [])]
