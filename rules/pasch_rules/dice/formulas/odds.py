"""How a roll's total goes together with the number of dice that show certain faces."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache
from math import comb
from operator import add
from random import Random
from typing import NamedTuple

from pasch_rules.dice.bounds import throws_per_die
from pasch_rules.dice.odds import spread_of
from pasch_rules.dice.rolling import by_chance, rolled
from pasch_rules.dice.tree import (
    MOST_ADDED,
    OPERATORS,
    Chain,
    Dice,
    Term,
    Tree,
    faces_of,
    leaves,
    terms,
    value,
)

# Both budgets keep one answer to a fraction of a second.
_EXACT_STEPS = 300_000
_SAMPLED_DICE = 300_000

# A total, followed by one count for each face that is asked about.
Result = tuple[int, ...]
Ways = Counter[Result]


class Results(NamedTuple):
    """With `samples`, the ways were counted by rolling."""

    ways: Mapping[Result, int]
    samples: int = 0


def standing(term: Term) -> list[int]:
    """The faces that lie on the table, also those that are not kept."""
    return [face for place, face in enumerate(term.faces) if place not in term.rerolled]


def face_counts(tree: Tree) -> Counter[int]:
    return Counter(face for term in terms(tree) for face in standing(term))


@lru_cache(maxsize=256)
def results_of(dice: Dice, faces: tuple[int, ...]) -> Results:
    if not faces:
        spread = spread_of(dice)
        return Results({(total,): ways for total, ways in spread.ways.items()}, spread.samples)
    try:
        return Results(_Exact(faces).ways(dice.tree))
    except _TooLong:
        work = 20 * len(leaves(dice.tree)) + sum(
            round(term.number * throws_per_die(term) * (8 if term.explode or term.reroll else 1))
            for term in terms(dice.tree)
        )
        draw, runs = by_chance(Random(dice.text)), min(_SAMPLED_DICE // work + 1, 10_000)
        trees = (rolled(dice.tree, draw) for _run in range(runs))
        pairs = ((value(tree), face_counts(tree)) for tree in trees)
        return Results(Counter((total, *(seen[f] for f in faces)) for total, seen in pairs), runs)


class _TooLong(Exception):
    pass


class _Exact:
    """Counts the ways itself, because icepool cannot be stopped once a budget is spent."""

    def __init__(self, faces: tuple[int, ...]) -> None:
        self.faces, self.steps = faces, 0

    def _spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > _EXACT_STEPS:
            raise _TooLong

    def _result(self, total: int, face: int = 0, dice: int = 0) -> Result:
        return (total, *(dice if face == asked else 0 for asked in self.faces))

    def _both(self, ours: Ways, theirs: Ways, join: Callable[[int, int], int] = add) -> Ways:
        self._spend(len(ours) * len(theirs))
        ways = Ways()
        for one, n in ours.items():
            for other, m in theirs.items():
                ways[join(one[0], other[0]), *map(add, one[1:], other[1:])] += n * m
        return ways

    def ways(self, tree: Tree) -> Ways:
        if not isinstance(tree, Chain):
            return self._term(tree) if isinstance(tree, Term) else Ways([self._result(tree)])
        ways = self.ways(tree.parts[0])
        for operator, part in tree.steps():
            ways = self._both(ways, self.ways(part), OPERATORS[operator])
        return ways

    def _term(self, term: Term) -> Ways:
        self._spend(len(faces_of(term.sides)))
        if term.keep or term.drop:
            return self._kept(term)
        ways, row = Ways([self._result(0)]), self._row(term)
        for _die in range(term.number):
            ways = self._both(ways, row, (lambda a, b: 10 * a + b) if term.digits else add)
        return ways

    def _row(self, term: Term) -> Ways:
        """One die, with those that it adds."""
        die = _weights(term)
        one = Ways()
        for face, weight in die.items():
            one[self._result(_worth(term, face), face, 1)] += weight
        top, row = faces_of(term.sides)[-1], one
        if term.explode and top in die:
            adding = Ways({self._result(_worth(term, top), top, 1): die[top]})
            for _added in range(MOST_ADDED):
                ending = Ways({result: n * row.total() for result, n in (one - adding).items()})
                row = ending + self._both(adding, row)
        return row

    def _kept(self, term: Term) -> Ways:
        """Face by face from the best down, with how many dice have shown one so far."""
        if term.explode:
            raise _TooLong
        kept = term.kept(term.number)
        by_dice = {0: Ways([self._result(0)])}
        for face, weight in sorted(_weights(term).items(), reverse=term.keeps_highest):
            further: dict[int, Ways] = {}
            for used, ways in by_dice.items():
                for n in range(term.number - used + 1):
                    self._spend(5)
                    worth = _worth(term, face) * min(n, max(kept - used, 0))
                    these = {self._result(worth, face, n): comb(term.number - used, n) * weight**n}
                    further.setdefault(used + n, Ways()).update(self._both(ways, Ways(these)))
            by_dice = further
        return by_dice[term.number]


def _worth(term: Term, face: int) -> int:
    return int(term.count.holds(face)) if term.count else face


def _weights(term: Term) -> dict[int, int]:
    """The ways in which one die comes to lie on each face, after its rerolls."""
    faces = faces_of(term.sides)
    gone = term.reroll.among(faces) if term.reroll else range(0)
    if term.until_gone or not gone:
        return {face: 1 for face in faces if face not in gone}
    return {face: len(gone) + (0 if face in gone else len(faces)) for face in faces}
