"""Distributions. icepool is imported on first use, and work past a budget becomes an estimate."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from pasch_rules.dice.notation import Dice, Term, faces_of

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
    if _steps(dice) > _EXACT_STEPS:
        source, runs = Random(dice.text), _SAMPLED_DICE // (len(dice.sides) + 20 * len(dice.terms))
        totals = (dice.sum(dice.roll(source)) + dice.bonus for _run in range(min(runs, 10_000)))
        return Spread.sampled(totals)
    first, *rest = map(_die, dice.terms)
    return Spread.of(sum(rest, first)).shifted(dice.bonus)


def _die(term: Term) -> Die[int]:
    import icepool

    faces = faces_of(term.sides)
    # Counting a die as 0 or 1 keeps their order, so it may come before keeping the best.
    one: Die[int] = icepool.Die(
        faces if term.target is None else [int(face >= term.target) for face in faces]
    )
    if not term.keep:
        total: Die[int] = term.number @ one
    elif term.keep > 0:
        total = one.highest(term.number, term.keep)
    else:
        total = one.lowest(term.number, -term.keep)
    return total if term.sign > 0 else -total


def _steps(dice: Dice) -> int:
    """Roughly how many multiplications the exact answer takes."""
    steps, width = 0, 1
    for term in dice.terms:
        sides = len(faces_of(term.sides))
        values = sides if term.target is None else 2
        span = abs(term.keep or term.number) * values
        if term.keep:
            steps += 2 * values * span * term.number**2
        elif term.number > 1:
            steps += term.number * span * (values + 6) // 2
        steps += 30 * sides + width * span
        width += span
    return steps
