"""The contest: everyone rolls, and the losing side's best roller takes the difference."""

from collections.abc import Sequence

from pasch_rules.core.event import Event
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Character, Fighter, Table
from pasch_rules.features.contests import fighters as contests
from pasch_rules.features.contests.events import Engaged, running
from pasch_rules.features.contests.exchanges import best_by_side, lead
from pasch_rules.features.roster.who import WHO, WHOS, Who, trait_of
from pasch_rules.features.tracks.events import Marked
from pasch_rules.games.fudge.dice import four_dice
from pasch_rules.games.fudge.events import Debt, Exchanged, Owed, Result, debts
from pasch_rules.games.fudge.odds import contest_odds
from pasch_rules.language import N_, _
from pasch_rules.parsing.combinators import after
from pasch_rules.parsing.params import Faces
from pasch_rules.parsing.parser import Values
from pasch_rules.parsing.record import command
from pasch_rules.refusal import Refused
from pasch_rules.text import listing

_TRAIT = N_("TRAIT")


@command(
    "contest wettstreit co",
    contests.sides_param(_TRAIT),
    summary=N_("Start a contest, without rolling. On its own: party against opponents"),
    examples=[
        N_("contest leila riding vs wolf"),
        N_("contest leila, hans vs all wolf"),
        N_("contest"),
    ],
    house=N_("With three or more sides, each lower side takes its gap to the top."),
    waits=True,
    unavailable=contests.while_one_runs,
    imagines=True,
    preview=contests.preview,
    odds=lambda context, sides: contest_odds(contests.imagined(context, sides).table),
)
def contest(context: CommandContext, sides: list[list[Values]] | None) -> list[Event]:
    return [contests.engage(context, sides)]


def _debts(results: Sequence[Result]) -> tuple[Debt, ...]:
    best = best_by_side((result.side, result.total) for result in results)
    winner, top = lead(best)[0], max(best.values())
    among: dict[int, list[int]] = {}
    for result in results:
        if result.side != winner and result.total == best[result.side]:
            among.setdefault(result.side, []).append(result.who)
    return tuple(Debt(tuple(whos), max(top - best[side], 1)) for side, whos in among.items())


@command(
    "exchange schlagabtausch x",
    Faces("real", N_("DICE, DICE, ..."), optional=True),
    summary=N_("Roll the next exchange. Real dice go in the order named; empty places are rolled"),
    examples=[N_("exchange"), N_("exchange = +1, +-00"), N_("exchange = , -2")],
    given=["contest leila vs wolf"],
    house=N_("On a tie each side's best roller takes 1. Who is out stops rolling."),
    waits=True,
    unavailable=contests.unless_undecided,
    preview=contests.preview_exchange,
    odds=lambda context, real: contest_odds(context.table),
)
def exchange(context: CommandContext, real: str | None) -> list[Event]:
    context = contests.exchanging(context)
    results, words = [], (real or "").split()
    if len(words) == len(context.table.rollers()) != 4 and not set(real or "") & {","}:
        # Only four faces can be meant for one roller.
        four_faces = len("".join(words)) == 4 and set("".join(words)) <= set("+-0−–")
        if not four_faces:
            raise Refused(_("Commas part the rollers: = {dice}", dice=", ".join(words)[:60]))
    for fighter, dice in contests.dice_by_roller(context.table, real):
        who = context.table[fighter.who]
        rank, (faces, rolled) = who.rank(fighter.trait), four_dice(dice, context.dice, who.name)
        results.append(Result(who.id, fighter.side, fighter.trait, rank, faces, rank + rolled))
    return [Exchanged(tuple(results), _debts(results), secret=context.secret)]


def _fighter(table: Table, who: Character) -> Fighter:
    fighter = table.contest.fighter(who.id) if table.contest else None
    if fighter is None:
        raise Refused(_("{name} is not in a contest.", name=who.name))
    return fighter


@command(
    "use nutzen",
    WHOS,
    contests.shared_trait(_TRAIT),
    summary=N_("Change someone's trait for the next exchanges"),
    examples=[N_("use leila wits")],
    given=["contest"],
    waits=True,
    unavailable=contests.without_one,
)
def use(context: CommandContext, whos: list[Character], trait: str) -> list[Event]:
    table = context.table
    rolling = [who for who in whos if who.standing and running(table).fighter(who.id)] or whos
    fighters = (contests.fighter(context, who, _fighter(table, who).side, trait) for who in rolling)
    return [Engaged(tuple(fighters))]


@command(
    "join mitmachen",
    WHO,
    trait_of(_TRAIT, optional=True),
    after(Who("ally", N_("WHO")), "with", "mit", optional=True),
    summary=N_("Bring someone into the contest, on their own side or with an ally"),
    examples=[N_("join hans song"), N_("join hans with wolf")],
    given=["contest leila vs wolf"],
    waits=True,
    unavailable=contests.without_one,
)
def join(
    context: CommandContext, who: Character, trait: int | None, ally: Character | None
) -> list[Event]:
    table, contest = context.table, running(context.table)
    if contest.fighter(who.id):
        raise Refused(_("{name} is in the contest already.", name=who.name))
    sides = {fighter.side for fighter in contest.fighters if table[fighter.who].side == who.side}
    if ally is None and len(sides) != 1:
        raise Refused(_("On whose side? Add with and an ally's name."))
    side = _fighter(table, ally).side if ally else sides.pop()
    chosen = who.trait(trait)
    return [Engaged((contests.fighter(context, who, side, chosen.name if chosen else None),))]


@command(
    "concede aufgeben",
    WHOS,
    summary=N_("Give up, and be out"),
    examples=[N_("concede wolf")],
    given=["contest"],
)
def concede(context: CommandContext, whos: list[Character]) -> list[Event]:
    table = context.table
    if all(who.out for who in whos):
        raise Refused(_("Already out: {names}.", names=listing(who.name for who in whos)))
    at_stake = {who for debt in debts(table) for who in debt.among}
    at_stake |= {fighter.who for fighter in table.rollers()}
    yielding = [who for who in whos if who.id in at_stake]
    if not yielding:
        name = next(who.name for who in whos if not who.out)
        raise Refused(_("{name} is not in a contest.", name=name))
    return [Marked(who.id, who.damage, who.wounds, out=True, conceded=True) for who in yielding]


def _nothing_to_end(table: Table) -> str | None:
    if table.contest or debts(table) or contests.ending(table).recovered:
        return None
    return _("There is no contest to end, and no damage to clear.")


@command(
    "end ende",
    summary=N_("Clear the contest and its damage, or else damage marked by hand"),
    examples=[N_("end")],
    given=["contest"],
    unavailable=_nothing_to_end,
)
def end(context: CommandContext) -> list[Event]:
    table, contest = context.table, context.table.contest
    others = tuple(debt for debt in debts(table) if contest and not contest.fighter(debt.among[0]))
    return [contests.ending(table), *([Owed(others)] if debts(table) else [])]
