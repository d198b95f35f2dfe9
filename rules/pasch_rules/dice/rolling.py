"""Fills a tree with faces, whether they come from chance or from the players' dice."""

from collections.abc import Callable, Sequence
from random import Random

from pasch_rules.dice.tree import MOST_ADDED, Chain, Term, Tree, faces_of
from pasch_rules.frozen import replace

# Gives so many faces of a die with so many sides.
Draw = Callable[[int, int], Sequence[int]]


def by_chance(source: Random) -> Draw:
    return lambda number, sides: source.choices(faces_of(sides), k=number)


def rolled(tree: Tree, draw: Draw) -> Tree:
    if isinstance(tree, Chain):
        return Chain(tuple(rolled(part, draw) for part in tree.parts), tree.operators)
    return _rolled_term(tree, draw) if isinstance(tree, Term) else tree


def _rolled_term(term: Term, draw: Draw) -> Term:
    faces = list(draw(term.number, term.sides))
    rerolled, exploded = _throw_on(term, faces, draw) if term.reroll or term.explode else ((), ())
    dropped: list[int] = []
    if term.keep or term.drop:
        standing = sorted(set(range(len(faces))).difference(rerolled))
        standing.sort(key=faces.__getitem__, reverse=term.keeps_highest)
        dropped = sorted(standing[term.kept(len(standing)) :])
    return replace(
        term, faces=tuple(faces), rerolled=rerolled, exploded=exploded, dropped=tuple(dropped)
    )


def _throw_on(term: Term, faces: list[int], draw: Draw) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Appends the faces that rerolls and explosions call for, and gives the places of both."""
    highest = faces_of(term.sides)[-1]
    rerolled, exploded = [], []
    # For each face: the explosions in a row that led to it, and whether it may be rerolled.
    origins = [(0, True)] * term.number
    place = 0
    while place < len(faces):
        added, may_reroll = origins[place]
        if may_reroll and term.reroll and term.reroll.holds(faces[place]):
            rerolled.append(place)
            origins.append((added, term.until_gone))
        elif term.explode and faces[place] == highest and added < MOST_ADDED:
            exploded.append(place)
            origins.append((added + 1, True))
        if len(origins) > len(faces):
            faces += draw(1, term.sides)
        place += 1
    return tuple(rerolled), tuple(exploded)
