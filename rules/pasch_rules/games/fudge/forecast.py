"""How a whole contest ends, if all keep their trait, take the default damage and never concede.

A moment of the contest is the points that each roller has taken. Every exchange adds some, so the
moments form no cycle and can be summed up in order. With too many of them, contests are played.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from random import Random
from typing import NamedTuple

from pasch_rules.dice.odds import Spread, sample, spread_of, uncertain
from pasch_rules.dice.tree import FUDGE, Dice, Term

FOUR_DICE = Dice("4dF", Term(4, FUDGE))
_EXACT_STEPS = 400_000
_EXACT_ROLLS = 5_000
_PLAYED_STEPS = 600_000
_MOST_RUNS, _FEWEST_RUNS = 2_000, 50


def spread_at(rank: int) -> Spread:
    """Return the distribution of a rank and four dice."""
    return spread_of(FOUR_DICE.tree).shifted(rank)


class Roller(NamedTuple):
    """Someone in the contest, with the damage that they have yet to place."""

    side: int
    # The rank rolled after 0, 1, 2 ... more points. One point past the last is out.
    ranks: tuple[int, ...]
    owes: int = 0


class Forecast(NamedTuple):
    """The chances of the first side. `both` is the chance that nobody is left."""

    win: float
    lose: float
    both: float
    exchanges: float
    samples: int = 0


Hits = tuple[tuple[int, int], ...]


@lru_cache(maxsize=64)
def forecast(rollers: tuple[Roller, ...]) -> Forecast | None:
    """Return how the contest ends, or None if it is too large even to estimate."""
    sizes = Counter(roller.side for roller in rollers).values()
    moments = math.prod(len(roller.ranks) + 1 for roller in rollers)
    endings = 8 * len(rollers) if len(sizes) == 2 else math.prod(9 * size for size in sizes)
    steps = 2 * _EXACT_STEPS if len(rollers) == 2 else _EXACT_STEPS
    # Each mix of ranks is an exchange to work out, and a high rank passes through many.
    rolls = len(rollers) * math.prod(len(set(roller.ranks)) for roller in rollers)
    exact = moments * endings <= steps and rolls <= _EXACT_ROLLS
    return _exact(rollers) if exact else _sampled(rollers)


def _ending(rollers: Sequence[Roller], moment: Sequence[int]) -> str | None:
    """Return how the contest has ended for the first side, or None while it runs."""
    sides_left = {r.side for r, taken in zip(rollers, moment, strict=True) if taken < len(r.ranks)}
    if len(sides_left) > 1:
        return None
    return "win" if min(r.side for r in rollers) in sides_left else "lose" if sides_left else "both"


def _hits(best: Sequence[tuple[int, int]]) -> Hits:
    """Return who takes how much, from each side's best total and its roller."""
    top = max(total for total, _roller in best)
    tied = sum(total == top for total, _roller in best) > 1
    return tuple((roller, max(top - total, 1)) for total, roller in best if tied or total < top)


def _exact(rollers: Sequence[Roller]) -> Forecast:
    """Follow every course of the contest."""
    start = tuple(min(roller.owes, len(roller.ranks)) for roller in rollers)
    chances, queue = {start: 1.0}, [start]
    ends: dict[str, float] = defaultdict(float)
    exchanges = 0.0
    while queue:
        # Damage only grows, so the smallest moment has nothing left that leads to it.
        moment = heapq.heappop(queue)
        chance = chances.pop(moment)
        if ending := _ending(rollers, moment):
            ends[ending] += chance
            continue
        exchanges += chance
        rolling = tuple(
            (index, roller.side, roller.ranks[taken])
            for index, (roller, taken) in enumerate(zip(rollers, moment, strict=True))
            if taken < len(roller.ranks)
        )
        for hits, share in _exchange(rolling):
            taken = list(moment)
            for index, points in hits:
                taken[index] = min(taken[index] + points, len(rollers[index].ranks))
            if (following := tuple(taken)) not in chances:
                chances[following] = 0.0
                heapq.heappush(queue, following)
            chances[following] += chance * share
    shares = {end: uncertain(chance) if len(ends) > 1 else 1.0 for end, chance in ends.items()}
    return Forecast(shares.get("win", 0), shares.get("lose", 0), shares.get("both", 0), exchanges)


@lru_cache(maxsize=4096)
def _exchange(rolling: tuple[tuple[int, int, int], ...]) -> list[tuple[Hits, float]]:
    """Return the chance of each set of hits, from each roller's place, side and rank."""
    sides: dict[int, dict[tuple[int, int], float]] = {}
    for index, side, rank in rolling:
        spread = spread_at(rank)
        own = {(total, index): ways / spread.size for total, ways in spread.ways.items()}
        if side in sides:
            merged: dict[tuple[int, int], float] = defaultdict(float)
            for (held, p), (rolled, q) in product(sides[side].items(), own.items()):
                # Among equal best rollers, the one named first takes the damage.
                merged[rolled if rolled[0] > held[0] else held] += p * q
            own = merged
        sides[side] = own
    outcomes: dict[Hits, float] = defaultdict(float)
    for bests in product(*(side.items() for side in sides.values())):
        outcomes[_hits([best for best, _share in bests])] += math.prod(p for _best, p in bests)
    return list(outcomes.items())


def _sampled(rollers: Sequence[Roller]) -> Forecast | None:
    """Play the contest many times with seeded dice."""
    sums = [total for total, ways in spread_at(0).ways.items() for _way in range(ways)]
    most_exchanges = _PLAYED_STEPS // (len(rollers) + 10)

    def play(dice: Random) -> tuple[str | None, int]:
        """Return how one contest ends, unless it takes too long, and its exchanges."""
        taken, exchanges = [roller.owes for roller in rollers], 0
        while not (ending := _ending(rollers, taken)) and exchanges < most_exchanges:
            exchanges += 1
            best: dict[int, tuple[int, int]] = {}
            for index, rolled in enumerate(dice.choices(sums, k=len(rollers))):
                side, ranks, _owes = rollers[index]
                if taken[index] < len(ranks):
                    total = ranks[taken[index]] + rolled
                    if side not in best or total > best[side][0]:
                        best[side] = (total, index)
            for index, points in _hits(list(best.values())):
                taken[index] += points
        return ending, exchanges

    ends, exchanges = sample(play, 0, most_exchanges, _MOST_RUNS)
    if None in ends or (runs := ends.total()) < _FEWEST_RUNS:
        return None
    win, lose, both = (uncertain(ends[ending] / runs) for ending in ("win", "lose", "both"))
    return Forecast(win, lose, both, exchanges / runs, runs)
