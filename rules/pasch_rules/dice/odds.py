"""Distributions. icepool is imported on first use, and work past a budget becomes an estimate."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from pasch_rules.dice.bounds import throws_per_die
from pasch_rules.dice.exact import die_of, steps
from pasch_rules.dice.rolling import by_chance, rolled
from pasch_rules.dice.tree import Dice, leaves, terms, value

if TYPE_CHECKING:
    from icepool import Die

# Both budgets keep one answer to a fraction of a second.
_EXACT_STEPS = 1_500_000
_SAMPLED_DICE = 1_000_000
_NEARLY = 1e-12


def uncertain(chance: float) -> float:
    """Keep rounding, or a sample that saw no exception, from claiming certainty."""
    return min(max(chance, _NEARLY), 1 - _NEARLY)


def margin(samples: int) -> float:
    """Half the widest 95 % interval of a share among this many samples."""
    return 1.96 * math.sqrt(0.25 / samples)


def fraction(ways: int, of: int) -> float:
    return ways / of if ways in (0, of) else uncertain(ways / of)


class Spread(NamedTuple):
    """The ways to each total, in rising order. With `samples`, they were counted by rolling."""

    ways: Mapping[int, int]
    samples: int = 0

    @classmethod
    def of(cls, die: Die[int]) -> Spread:
        return cls({total: ways for total, ways in die.items() if ways})

    @classmethod
    def sampled(cls, totals: Iterable[int]) -> Spread:
        counts = Counter(totals)
        return cls(dict(sorted(counts.items())), counts.total())

    @property
    def size(self) -> int:
        return sum(self.ways.values())

    def shifted(self, by: int) -> Spread:
        return self._replace(ways={total + by: ways for total, ways in self.ways.items()})

    def at_least(self, needed: int) -> float:
        chance = fraction(sum(n for total, n in self.ways.items() if total >= needed), self.size)
        return uncertain(chance) if self.samples else chance

    def mean(self) -> float:
        return sum(total * ways for total, ways in self.ways.items()) / self.size


class Chances(NamedTuple):
    win: float
    tie: float
    lose: float
    samples: int = 0


def opposed(ours: Sequence[Spread], theirs: Sequence[Spread]) -> Chances:
    """How the best of our rolls fares against the best of theirs."""
    mine, other = _best(ours), _best(theirs)
    win = tie = below = 0
    for total in sorted({*mine.ways, *other.ways}):
        ways, equal = mine.ways.get(total, 0), other.ways.get(total, 0)
        win, tie, below = win + ways * below, tie + ways * equal, below + equal
    size = mine.size * other.size
    samples = min((spread.samples for spread in (*ours, *theirs) if spread.samples), default=0)
    shares = [fraction(ways, size) for ways in (win, tie, size - win - tie)]
    shares = [uncertain(share) for share in shares] if samples else shares
    return Chances(shares[0], shares[1], shares[2], samples)


def _best(spreads: Sequence[Spread]) -> Spread:
    import icepool

    if len(spreads) == 1:
        return spreads[0]
    return Spread.of(icepool.highest([icepool.Die(spread.ways) for spread in spreads]))


@lru_cache(maxsize=256)
def spread_of(dice: Dice) -> Spread:
    """The totals of one roll, however often it is repeated."""
    if steps(dice.tree) <= _EXACT_STEPS:
        return Spread.of(die_of(dice.tree))
    # The work of one roll, in plain dice. Those that are thrown on are drawn one by one.
    all_terms = terms(dice.tree)
    work = (len(leaves(dice.tree)) - len(all_terms)) // 4 * 20
    for term in all_terms:
        slow = term.reroll or term.explode
        work += 20 + (round(8 * term.number * throws_per_die(term)) if slow else term.number)
    draw, runs = by_chance(Random(dice.text)), min(_SAMPLED_DICE // work, 10_000)
    return Spread.sampled(value(rolled(dice.tree, draw)) for _run in range(runs))
