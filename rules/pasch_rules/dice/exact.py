"""A tree as an icepool die, and what working that out would cost."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from pasch_rules.dice.bounds import bounds
from pasch_rules.dice.tree import MOST_ADDED, OPERATORS, Chain, Term, Tree, faces_of, summands

if TYPE_CHECKING:
    from icepool import Die


def die_of(tree: Tree) -> Die[int]:
    import icepool

    if not isinstance(tree, Chain):
        return _term_die(tree) if isinstance(tree, Term) else icepool.Die([tree])
    if tree.is_sum:
        bonus = sum(sign * part for sign, part in summands(tree) if isinstance(part, int))
        dice = [die_of(part) * sign for sign, part in summands(tree) if not isinstance(part, int)]
        return sum(dice, icepool.Die([bonus]))
    die = die_of(tree.parts[0])
    for op, part in tree.steps():
        die = die.binary_operator(die_of(part), OPERATORS[op])
    return die


def _worth(term: Term, face: int) -> int:
    return int(term.count.holds(face)) if term.count else face


def _term_die(term: Term) -> Die[int]:
    import icepool

    faces = faces_of(term.sides)
    one: Die[int] = icepool.Die(faces)
    if term.digits:
        return sum((one * 10**place for place in range(1, term.number)), one)
    if term.reroll:
        one = one.reroll(set(term.reroll.among(faces)), depth="inf" if term.until_gone else 1)
    if not term.explode:
        return _best(term, one, term.number, term.kept(term.number))
    if term.keep or term.drop:
        return _exploded_and_kept(term, one)
    worth = {face: _worth(term, face) for face in one}
    row: Die[int] = one.map(worth)
    for _added in range(MOST_ADDED):
        row = one.map(worth | {faces[-1]: row + _worth(term, faces[-1])})
    total: Die[int] = term.number @ row
    return total


def _best(term: Term, one: Die[int], number: int, kept: int) -> Die[int]:
    """What the kept ones among so many dice are worth."""
    import icepool

    total: Die[int]
    if kept == 0:
        return icepool.Die([0])
    if kept == number:
        total = number @ (one.map(lambda face: _worth(term, face)) if term.count else one)
        return total
    if not term.count:
        return one.highest(number, kept) if term.keeps_highest else one.lowest(number, kept)
    # Each die is ahead of the counted faces in the order of keeping, among them, or behind them.
    hits = term.count.among(faces_of(term.sides))

    def rank(face: int) -> int:
        if face in hits:
            return 1
        return 2 if (face >= hits.start) == term.keeps_highest else 0

    ranks: Die[int] = one.map(rank)
    counted = ranks.pool(number).highest(kept).keep_outcomes([1]).size()
    assert isinstance(counted, icepool.Die)
    return counted


def _exploded_and_kept(term: Term, one: Die[int]) -> Die[int]:
    """An added die is kept or dropped on its own. A row is top faces and at most one other."""
    import icepool

    top = faces_of(term.sides)[-1]
    is_top: Die[bool] = one.map(lambda face: face == top)
    tops: Die[int] = icepool.Die([0])
    for _die in range(MOST_ADDED + 1):
        tops = is_top.if_else(tops + 1, 0)
    rows = term.number @ tops.map(lambda n: icepool.vectorize(n, int(n <= MOST_ADDED)))
    lower = one.reroll([top], depth="inf")

    @cache
    def of_lower(number: int, kept: int) -> Die[int]:
        return _best(term, lower, number, kept)

    def total(highest: int, others: int) -> Die[int]:
        kept = term.kept(highest + others)
        kept_top = min(kept, highest) if term.keeps_highest else max(kept - others, 0)
        return of_lower(others, kept - kept_top) + kept_top * _worth(term, top)

    die: Die[int] = rows.map(total, star=True)
    return die


def steps(tree: Tree) -> int:
    """Roughly how many multiplications the exact answer takes."""
    return _cost(tree)[0]


def _cost(tree: Tree) -> tuple[int, int]:
    """The steps, and about how many totals there are."""
    if not isinstance(tree, Chain):
        return _term_cost(tree) if isinstance(tree, Term) else (0, 1)
    low, high = bounds(tree)
    steps, width, is_sum = 0, 1, tree.is_sum
    for part in tree.parts:
        if is_sum and isinstance(part, int):
            continue
        cost, span = _cost(part)
        if is_sum and isinstance(part, Term):
            steps, width = steps + cost + width * span, width + span
        else:
            # These totals are spread thin, and each new one costs more than a multiplication.
            steps += cost + 10 * width * span + 100
            width = min(width * span, high - low + 1) if is_sum else width * span
    return steps, width


def _term_cost(term: Term) -> tuple[int, int]:
    if term.digits:
        return 0, int("6" * term.number)
    sides = len(faces_of(term.sides))
    values, kept, row = 2 if term.count else sides, term.kept(term.number), 1 + MOST_ADDED
    steps = (100 if term.reroll else 30) * sides * (row * row if term.explode else 1)
    if term.keep or term.drop:
        steps += 2 * values * kept * values * term.number**2
        if term.explode:
            steps += 2 * values**2 * term.number**5 + 1000 * term.number**3
        return steps, term.kept(term.most_dice) * values
    if term.explode:
        values *= row
    if term.number > 1:
        steps += term.number * kept * values * (values + 6) // 2
    return steps, kept * values
