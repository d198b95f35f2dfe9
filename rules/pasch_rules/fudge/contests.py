"""The contest: everyone rolls, and the losing side's best roller takes the difference."""

from collections.abc import Sequence

from pasch_rules.commands.combinators import after
from pasch_rules.commands.params import Faces
from pasch_rules.commands.parser import Values
from pasch_rules.commands.record import command
from pasch_rules.fudge.dice import four_dice
from pasch_rules.fudge.events import Debt, Exchanged, Owed, Result, debts
from pasch_rules.fudge.odds import contest_odds
from pasch_rules.language import N_, _
from pasch_rules.refusal import Refused
from pasch_rules.table import contests
from pasch_rules.table.contest_events import Engaged, running
from pasch_rules.table.damage import Marked
from pasch_rules.table.event import Event
from pasch_rules.table.game import Turn
from pasch_rules.table.margins import best_by_side, lead
from pasch_rules.table.state import Character, Fighter, Table
from pasch_rules.table.who import WHO, WHOS, Who, trait_of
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
    odds=lambda turn, sides: contest_odds(contests.imagined(turn, sides).table),
)
def contest(turn: Turn, sides: list[list[Values]] | None) -> list[Event]:
    return [contests.engage(turn, sides)]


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
    odds=lambda turn, real: contest_odds(turn.table),
)
def exchange(turn: Turn, real: str | None) -> list[Event]:
    turn = contests.exchanging(turn)
    results, words = [], (real or "").split()
    if len(words) == len(turn.table.rollers()) != 4 and not set(real or "") & {","}:
        # Only four faces can be meant for one roller.
        four_faces = len("".join(words)) == 4 and set("".join(words)) <= set("+-0−–")
        if not four_faces:
            raise Refused(_("Commas part the rollers: = {dice}", dice=", ".join(words)[:60]))
    for fighter, dice in contests.dice_by_roller(turn.table, real):
        who = turn.table[fighter.who]
        rank, (faces, rolled) = who.rank(fighter.trait), four_dice(dice, turn.dice, who.name)
        results.append(Result(who.id, fighter.side, fighter.trait, rank, faces, rank + rolled))
    return [Exchanged(tuple(results), _debts(results), secret=turn.secret)]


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
def use(turn: Turn, whos: list[Character], trait: str) -> list[Event]:
    table = turn.table
    rolling = [who for who in whos if who.standing and running(table).fighter(who.id)] or whos
    fighters = (contests.fighter(turn, who, _fighter(table, who).side, trait) for who in rolling)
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
def join(turn: Turn, who: Character, trait: int | None, ally: Character | None) -> list[Event]:
    table, contest = turn.table, running(turn.table)
    if contest.fighter(who.id):
        raise Refused(_("{name} is in the contest already.", name=who.name))
    sides = {fighter.side for fighter in contest.fighters if table[fighter.who].side == who.side}
    if ally is None and len(sides) != 1:
        raise Refused(_("On whose side? Add with and an ally's name."))
    side = _fighter(table, ally).side if ally else sides.pop()
    chosen = who.trait(trait)
    return [Engaged((contests.fighter(turn, who, side, chosen.name if chosen else None),))]


@command(
    "concede aufgeben",
    WHOS,
    summary=N_("Give up, and be out"),
    examples=[N_("concede wolf")],
    given=["contest"],
)
def concede(turn: Turn, whos: list[Character]) -> list[Event]:
    table = turn.table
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
def end(turn: Turn) -> list[Event]:
    table, contest = turn.table, turn.table.contest
    others = tuple(debt for debt in debts(table) if contest and not contest.fighter(debt.among[0]))
    return [contests.ending(table), *([Owed(others)] if debts(table) else [])]
