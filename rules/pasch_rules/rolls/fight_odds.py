"""`odds fight`: how a fight may end if everyone attacks on each turn. It changes nothing."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping, Sequence
from heapq import heappop, heappush
from itertools import accumulate
from math import prod
from random import Random
from typing import NamedTuple

from pasch_rules.core.character import Character
from pasch_rules.core.command import command
from pasch_rules.core.feature import Outcome
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.dice.chart import estimated, exactness
from pasch_rules.dice.odds import sample, uncertain
from pasch_rules.display.elements import Answer, Element, Grid, Json
from pasch_rules.features.roster.who import Whos
from pasch_rules.features.turns.state import order_of
from pasch_rules.frozen import replace
from pasch_rules.language import N_, _
from pasch_rules.parsing.combinators import After
from pasch_rules.parsing.params import VERSUS
from pasch_rules.parsing.parser import Args
from pasch_rules.refusal import Refused
from pasch_rules.rolls.attack import attack_among
from pasch_rules.rolls.mechanic import mechanics_of
from pasch_rules.rolls.result import RollTarget
from pasch_rules.text import decimal, dotted, listing, percent

_MOST_FIGHTERS = 60
# Both budgets keep one answer to a fraction of a second.
_EXACT_STEPS = 150_000
_SAMPLED_TURNS = 400_000
_MOST_ROUNDS = 1_000


class Blow(NamedTuple):
    """One fighter's best attack on the enemy at the place `target` in the turn order."""

    target: int
    weapon: str
    # The chance of each amount of damage. A miss is 0.
    damage: Mapping[int, float]


class Combatant(NamedTuple):
    """A hero or a foe, as far as the odds of a fight need them."""

    is_hero: bool
    # The damage that puts them out.
    points: int
    # Their attack on each enemy whom they can hurt. They go for the first who is still in.
    blows: Sequence[Blow]


class FightChances(NamedTuple):
    """How a fight ends: the party's chance, the mean rounds, and that a hero goes out."""

    win: float
    rounds: float
    falls: float
    # The chance of each fighter to go out.
    out: Sequence[float]
    samples: int = 0


def fight_chances(fighters: Sequence[Combatant]) -> FightChances:
    """Return how a fight ends whose fighters act in this order, exactly if that is quick."""
    return _exact_chances(fighters) or _sampled_chances(fighters)


def _summed_up(
    fighters: Sequence[Combatant], endings: Mapping[tuple[bool, ...], float], rounds: float
) -> FightChances:
    """Return the chances, given that of each ending. An ending says of everyone if they are out."""
    whole = sum(endings.values())
    heroes = [at for at, fighter in enumerate(fighters) if fighter.is_hero]
    foes = [at for at, fighter in enumerate(fighters) if not fighter.is_hero]
    win = sum(p for out, p in endings.items() if all(out[at] for at in foes))
    falls = sum(p for out, p in endings.items() if any(out[at] for at in heroes))
    each = [sum(p for out, p in endings.items() if out[at]) for at in range(len(fighters))]
    return FightChances(win / whole, rounds / whole, falls / whole, [p / whole for p in each])


def _exact_chances(fighters: Sequence[Combatant]) -> FightChances | None:
    """Follow every course of the fight, from the most points left down. None if too long."""
    sides = [sum(f.points for f in fighters if f.is_hero == side) for side in (True, False)]
    steps_per_state = sum(1 + len(f.blows[0].damage if f.blows else ()) for f in fighters)
    if prod(sides) * steps_per_state > _EXACT_STEPS:
        return None
    n, start = len(fighters), tuple(fighter.points for fighter in fighters)
    # For the points that everyone has left: the chance to get there just before each turn.
    arriving = {start: [1.0] + [0.0] * (n - 1)}
    queue, rounds = [(-sum(start), start)], 0.0
    endings = defaultdict[tuple[bool, ...], float](float)
    for _state in range(2 * _EXACT_STEPS // steps_per_state):
        if not queue:
            return _summed_up(fighters, endings, rounds)
        points = heappop(queue)[1]
        arrivals = arriving.pop(points)
        blows = [
            _next_blow(f, points) if left else None
            for f, left in zip(fighters, points, strict=True)
        ]
        if not any(blows):
            endings[tuple(not left for left in points)] += sum(arrivals)
            continue
        turns = _expected_turns(
            arrivals, [blow.damage.get(0, 0.0) if blow else 1.0 for blow in blows]
        )
        rounds += turns[0]
        for at, blow in enumerate(blows):
            for damage, chance in blow.damage.items() if blow else ():
                if blow and damage:
                    left = max(points[blow.target] - damage, 0)
                    after = (*points[: blow.target], left, *points[blow.target + 1 :])
                    if after not in arriving:
                        arriving[after] = [0.0] * n
                        heappush(queue, (-sum(after), after))
                    arriving[after][(at + 1) % n] += turns[at] * chance
    return None


def _next_blow(fighter: Combatant, points: Sequence[int]) -> Blow | None:
    """Return a fighter's blow at the first enemy who is still in."""
    return next((blow for blow in fighter.blows if points[blow.target]), None)


def _expected_turns(arrivals: Sequence[float], misses: Sequence[float]) -> list[float]:
    """Return how often each turn is taken before anyone is hurt, round after round of misses."""
    comes_round = 0.0
    for arrival, miss in zip(arrivals, misses, strict=True):
        comes_round = (comes_round + arrival) * miss
    turns, waiting = [], comes_round / (1 - prod(misses))
    for arrival, miss in zip(arrivals, misses, strict=True):
        turns.append(waiting + arrival)
        waiting = turns[-1] * miss
    return turns


def _sampled_chances(fighters: Sequence[Combatant]) -> FightChances:
    """Play the fight many times with seeded dice."""
    # For each fighter and blow: the target, the amounts, and their chances added up.
    attacks = [
        [(b.target, list(b.damage), list(accumulate(b.damage.values()))[:-1]) for b in f.blows]
        for f in fighters
    ]

    def play(dice: Random) -> tuple[tuple[bool, ...], int]:
        """Return who is out after one fight, and its rounds."""
        points = [fighter.points for fighter in fighters]
        for rounds in range(_MOST_ROUNDS):
            anyone_attacks = False
            for at, blows in enumerate(attacks):
                for target, amounts, thresholds in blows if points[at] > 0 else ():
                    if points[target] > 0:
                        points[target] -= amounts[bisect(thresholds, dice.random())]
                        anyone_attacks = True
                        break
            if not anyone_attacks:
                return tuple(left <= 0 for left in points), rounds
        raise Refused(_("That fight could last more than {most} rounds.", most=_MOST_ROUNDS))

    endings, rounds = sample(play, 0, _SAMPLED_TURNS / len(fighters))
    win, mean, falls, out, _none = _summed_up(fighters, endings, rounds)
    out = list(map(uncertain, out))
    return FightChances(uncertain(win), mean, uncertain(falls), out, endings.total())


class FightLine(Args):
    foes = After(Whos(N_("WHO")), *VERSUS).or_else(None)


def _in_turn_order(table: Table, args: FightLine) -> list[Character]:
    """Return those who fight, from whoever has the turn on. Those without a turn act last."""
    heroes = [who for who in table.side("party") if who.standing]
    foes = [who for who in args.foes or table.side("opponents") if who.standing]
    if own := [who.name for who in foes if who.side == "party"]:
        raise Refused(_("These are in the party: {names}.", names=listing(own)))
    if not (heroes and foes):
        raise Refused(_("A fight needs a hero and a foe who are still in."))
    if len(heroes + foes) > _MOST_FIGHTERS:
        raise Refused(_("The odds take in at most {most} who fight.", most=_MOST_FIGHTERS))
    order = order_of(table)
    ids = [order.turn, *(turn.who for turn in order.following())] if order else []
    return sorted(heroes + foes, key=lambda who: ids.index(who.id) if who.id in ids else len(ids))


def _fighters(context: CommandContext, whos: Sequence[Character]) -> list[Combatant]:
    """Return these characters as combatants, each with their blows at the weakest enemy first."""
    points = [context.game.points_to_fall(context.table, who) for who in whos]
    weakest_first = sorted(range(len(whos)), key=points.__getitem__)
    # Copies of a foe share their attacks, so that each is worked out once.
    kinds = [repr(replace(who, id=0, name="")) for who in whos]
    known: dict[tuple[str, str], Blow | None] = {}
    fighters = []
    for who, kind, left in zip(whos, kinds, points, strict=True):
        blows = []
        for at in weakest_first:
            if whos[at].side != who.side:
                if (kind, kinds[at]) not in known:
                    known[kind, kinds[at]] = _best_blow(context, who, whos[at])
                if blow := known[kind, kinds[at]]:
                    blows.append(blow._replace(target=at))
        fighters.append(Combatant(who.side == "party", left, blows))
    return fighters


def _best_blow(context: CommandContext, who: Character, target: Character) -> Blow | None:
    """Return the attack with the most damage on average, or None if none can hurt the target."""
    game, table = context.game, context.table
    mechanic, aim = attack_among(mechanics_of(game).values()), RollTarget(target.id, target.name)
    assert mechanic
    difficulty, blows = mechanic.default_difficulty(table), []
    for weapon in filter(None, mechanic.offered_traits(who)):
        result = mechanic.new_result(who, weapon.id, difficulty=difficulty, target=aim)
        blows.append(Blow(0, weapon.name, mechanic.damage_chances(game, table, result)))
    return max(filter(_mean_damage, blows), key=_mean_damage, default=None)


def _mean_damage(blow: Blow) -> float:
    return sum(damage * chance for damage, chance in blow.damage.items())


def _preview(context: CommandContext, args: FightLine) -> str:
    whos = _in_turn_order(context.table, args)
    heroes = sum(who.side == "party" for who in whos)
    return _("{heroes} against {foes}", heroes=heroes, foes=len(whos) - heroes)


def _fight_odds(context: CommandContext, args: FightLine) -> Answer:
    whos = _in_turn_order(context.table, args)
    fighters = _fighters(context, whos)
    if not any(fighter.blows for fighter in fighters):
        raise Refused(_("Nobody here has a weapon that hurts the other side."))
    win, rounds, falls, out, samples = fight_chances(fighters)
    brief = dotted(
        _("win {chance}", chance=percent(win)),
        _("a hero falls {chance}", chance=percent(falls)),
        _("{n} rounds", n=decimal(rounds)),
        estimated(samples),
    )
    rows = [[_("In turn"), _("Weapon"), _("Damage a turn"), _("Can take"), _("Goes out")]]
    for who, fighter, chance in zip(whos, fighters, out, strict=True):
        first = fighter.blows[0] if fighter.blows else Blow(0, "–", {})
        figures = [decimal(_mean_damage(first)), str(fighter.points), percent(chance)]
        rows.append([who.name, first.weapon, *figures])
    page: list[Element] = [brief, Grid(rows), *_assumptions(context.table, whos)]
    data: Json = {"win": win, "rounds": rounds, "falls": falls, "margin": 0.0}
    return Answer(_preview(context, args), page, data | exactness(samples), brief)


def _assumptions(table: Table, whos: Sequence[Character]) -> list[str]:
    lines = [
        _(
            "It assumes that everyone attacks once a turn with their best weapon, and that each"
            " side fells the weakest enemy first."
        ),
        _("Nobody heals, flees, saves or takes an option. Effects do not count."),
    ]
    if not order_of(table):
        lines.append(_("There is no turn order, so the party acts first."))
    if hidden := [who.name for who in whos if who.hidden]:
        lines.append(_("Hidden foes fight too: {names}.", names=listing(hidden)))
    return lines


@command(
    "fight gefecht kampf",
    FightLine,
    summary=N_("After odds: how a fight of the party against the opponents may end"),
    examples=[N_("odds fight"), N_("odds fight vs all wolf")],
    preview=_preview,
    odds=_fight_odds,
    quiet=True,
)
def fight(context: CommandContext, args: FightLine) -> Outcome:
    raise Refused(_("Write odds fight for its chances. To play it, start with order."))
