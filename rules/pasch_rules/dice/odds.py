"""The odds of dice: exact from icepool where that is quick, else from a seeded sample."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple, TypeVar

from pasch_rules.dice.bounds import throws_per_die
from pasch_rules.dice.exact import Tracked, exact_ways
from pasch_rules.dice.formula import Bound
from pasch_rules.dice.rolling import Reroll, by_chance, rolled
from pasch_rules.dice.tree import Fall, Tree, fall_of, leaves, terms, value

# Both budgets keep one answer to a fraction of a second.
_EXACT_STEPS = 1_500_000
_SAMPLED_DICE = 1_000_000
_FEWEST_SAMPLES = 20
_NEARLY = 1e-12

K = TypeVar("K", bound=Hashable)


def uncertain(chance: float) -> float:
    """Return the chance short of 0 and 1, since rounding or a sample proves no certainty."""
    return min(max(chance, _NEARLY), 1 - _NEARLY)


def margin(samples: int) -> float:
    """Return half the widest 95 % interval of a share among this many samples."""
    return 1.96 * math.sqrt(0.25 / samples)


def fraction(ways: int, of: int, samples: int = 0) -> float:
    """Return a share, which is exactly 0 or 1 only if that is certain."""
    return ways / of if ways in (0, of) and not samples else uncertain(ways / of)


def sample(
    run: Callable[[Random], tuple[K, int]], seed: str | int, budget: float, most: int = 10_000
) -> tuple[Counter[K], int]:
    """Count the outcomes of seeded runs, and return them with the work that they took.

    `run` returns an outcome and its work. There are `most` runs, or as many as fit the budget.
    """
    source, outcomes, spent = Random(seed), Counter[K](), 0
    for _run in range(most):
        outcome, work = run(source)
        outcomes[outcome] += 1
        spent += work
        if spent >= budget:
            break
    return outcomes, spent


class Spread(NamedTuple):
    """The ways to each total, in rising order. With `samples`, they were counted by rolling."""

    ways: Mapping[int, int]
    samples: int = 0

    @classmethod
    def sampled(cls, roll: Callable[[Random], int], seed: str | int, runs: int) -> Spread:
        """Return the spread of so many seeded rolls."""
        totals, _work = sample(lambda source: (roll(source), 1), seed, runs)
        return cls(dict(sorted(totals.items())), totals.total())

    @property
    def size(self) -> int:
        return sum(self.ways.values())

    def shifted(self, by: int) -> Spread:
        return self._replace(ways={total + by: ways for total, ways in self.ways.items()})

    def at_least(self, needed: int) -> float:
        ways = sum(n for total, n in self.ways.items() if total >= needed)
        return fraction(ways, self.size, self.samples)

    def mean(self) -> float:
        return sum(total * ways for total, ways in self.ways.items()) / self.size


class Chances(NamedTuple):
    """How one side fares against another. With `samples`, it is an estimate."""

    win: float
    tie: float
    lose: float
    samples: int = 0


def opposed(ours: Sequence[Spread], theirs: Sequence[Spread]) -> Chances:
    """Return how the best of our rolls fares against the best of theirs."""
    mine, other = _best(ours), _best(theirs)
    win = tie = below = 0
    for total in sorted({*mine.ways, *other.ways}):
        ways, equal = mine.ways.get(total, 0), other.ways.get(total, 0)
        win, tie, below = win + ways * below, tie + ways * equal, below + equal
    size = mine.size * other.size
    samples = min((spread.samples for spread in (*ours, *theirs) if spread.samples), default=0)
    shares = [fraction(ways, size, samples) for ways in (win, tie, size - win - tie)]
    return Chances(shares[0], shares[1], shares[2], samples)


def _best(spreads: Sequence[Spread]) -> Spread:
    """Return the spread of the highest of several rolls."""
    import icepool

    if len(spreads) == 1:
        return spreads[0]
    best: icepool.Die[int] = icepool.highest([icepool.Die(spread.ways) for spread in spreads])
    return Spread({total: ways for total, ways in best.items() if ways})


class Falls(NamedTuple):
    """The ways to each fall of the dice. With `samples`, they were counted by rolling."""

    ways: Mapping[Fall, int]
    samples: int = 0

    @property
    def size(self) -> int:
        return sum(self.ways.values())

    def shifted(self, by: int) -> Falls:
        ways = {fall._replace(total=fall.total + by): n for fall, n in self.ways.items()}
        return self._replace(ways=ways)

    def grouped(self, key: Callable[[Fall], K]) -> Counter[K]:
        """Return the ways to each value that `key` gives a fall."""
        ways = Counter[K]()
        for fall, n in self.ways.items():
            ways[key(fall)] += n
        return ways


@lru_cache(maxsize=256)
def spread_of(tree: Tree, effort: float = 1.0) -> Spread:
    """Return the ways to each total. `effort` is the share of the usual time that it may take."""
    return _packed_spread(tree, Tracked(), effort)


def falls_of(roll: Tree | Reroll, readers: Iterable[Bound], effort: float = 1.0) -> Falls:
    """Return the ways that the dice can fall, told apart as far as the formulas ask."""
    return _falls(roll, _tracked_by(readers), effort)


def falls_with_total(tree: Tree, total: int, readers: Iterable[Bound]) -> list[Fall]:
    """Return each way that real dice with this total may have fallen, or none if unknown."""
    tracked = _tracked_by(readers)
    if tracked == Tracked():
        return [Fall(total)]
    falls = _falls(tree, tracked, 1.0)
    return [] if falls.samples else [fall for fall in falls.ways if fall.total == total]


def _tracked_by(readers: Iterable[Bound]) -> Tracked:
    formulas = list(readers)
    faces = sorted({face for bound in formulas for face in bound.counted_faces()})
    return Tracked(any(bound.formula.reads_natural for bound in formulas), tuple(faces))


@lru_cache(maxsize=256)
def _falls(roll: Tree | Reroll, tracked: Tracked, effort: float) -> Falls:
    ways, samples = _packed_spread(roll, tracked, effort)
    return Falls({tracked.unpack(packed): n for packed, n in ways.items()}, samples)


def _packed_spread(roll: Tree | Reroll, tracked: Tracked, effort: float) -> Spread:
    """Return the ways to each packed fall."""
    if exact := exact_ways(roll, tracked, _EXACT_STEPS * effort):
        return Spread(exact)
    whole, thrown = (roll.tree, roll.fresh) if isinstance(roll, Reroll) else (roll, roll)
    is_total_only = tracked == Tracked()

    def packed_fall(source: Random) -> int:
        tree = rolled(thrown, by_chance(source))
        if isinstance(roll, Reroll):
            tree = roll.merged(tree)
        return value(tree) if is_total_only else tracked.pack(fall_of(tree))

    work = _work(thrown) + (0 if is_total_only and thrown is whole else 2 * _work(whole))
    runs = max(int(_SAMPLED_DICE * effort / work), _FEWEST_SAMPLES)
    return Spread.sampled(packed_fall, repr(thrown), runs)


def _work(tree: Tree) -> int:
    """Return the time that one roll takes, counted in plain dice."""
    all_terms = terms(tree)
    work = 1 + (len(leaves(tree)) - len(all_terms)) * 5
    for term in all_terms:
        # Dice that are rerolled or explode are looked at one by one.
        is_slow = term.reroll or term.explode
        work += 20 + (round(8 * term.number * throws_per_die(term)) if is_slow else term.number)
    return work
