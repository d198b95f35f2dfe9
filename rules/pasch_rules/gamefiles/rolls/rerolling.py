"""What an option after a roll does to its dice, and the odds of that."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, islice, product
from math import comb, factorial, prod
from random import Random

from pasch_rules.dice.bounds import must_be_few
from pasch_rules.dice.formulas.formula import Formula, settled
from pasch_rules.dice.formulas.odds import Results, face_counts, results_of, standing
from pasch_rules.dice.rolling import Draw, by_chance, rolled
from pasch_rules.dice.tree import Chain, Dice, Operator, Term, Tree, faces_of, terms, value
from pasch_rules.frozen import Frozen, replace
from pasch_rules.gamefiles.description import After
from pasch_rules.gamefiles.rolls.attempts import Attempt
from pasch_rules.gamefiles.rolls.results import Result
from pasch_rules.language import _
from pasch_rules.refusal import Refused

# This keeps one answer to a fraction of a second.
_SAMPLED_DICE = 40_000


class Revision(Frozen, frozen=True):
    """`dice` are thrown. They replace the whole roll, or those at `places`, or else are added."""

    result: Result
    dice: Dice
    replaces_all: bool = False
    # For each term of the roll, the places among its standing faces.
    places: Sequence[Sequence[int]] = ()

    @classmethod
    def of(cls, attempt: Attempt, result: Result, option: After) -> "Revision":
        adding = attempt.dice_of(option.add) if option.add else Dice("0", 0)
        if option.reroll is None:
            return cls(result, adding)
        bonus = value(adding.tree)
        result = replace(result, total=result.total + bonus, added=result.added + bonus)
        if not isinstance(option.reroll, Formula):
            return cls(result, attempt.dice(), replaces_all=True)
        if not result.faces:
            raise Refused(_("That roll was given as a total, so its dice are not known."))
        condition, old = attempt.tree(option.reroll), terms(result.dice)
        places = [
            [at for at, face in enumerate(standing(term)) if settled(condition, face, {})]
            for term in old
        ]
        fresh = tuple(
            Term(
                len(chosen),
                term.sides,
                term.reroll,
                term.until_gone,
                term.explode,
                count=term.count,
            )
            for term, chosen in zip(old, places, strict=True)
            if chosen
        )
        if not fresh:
            raise Refused(_("No die has {condition}.", condition=option.reroll.text))
        plus: tuple[Operator, ...] = ("+",)
        tree = Chain(fresh, plus * (len(fresh) - 1)) if len(fresh) > 1 else fresh[0]
        return cls(result, Dice(str(option.name), tree), places=places)

    def after(self, tree: Tree, total: int) -> Result:
        """The result once `dice` have come to this. Its outcome is still the old one."""
        result = self.result
        if self.replaces_all:
            return replace(result, dice=tree, total=total + result.added)
        if not self.places:
            return replace(result, total=result.total + total, added=result.added + total)
        if not all(term.faces for term in terms(tree)):
            raise Refused(_("A total does not settle {dice}. Give the faces.", dice=self.dice.text))
        merged = _merged(result.dice, iter(self.places), iter(terms(tree)))
        return replace(result, dice=merged, total=value(merged) + result.added)

    def results(self, faces: tuple[int, ...]) -> Results:
        """The totals that it can come to, each with how often these faces then show."""
        if self.replaces_all:
            ways, samples = results_of(self.dice, faces)
            added = self.result.added
            return Results(
                {(total + added, *rest): n for (total, *rest), n in ways.items()}, samples
            )
        throws, samples = self._throws()
        found = Counter[tuple[int, ...]]()
        for tree, n in throws:
            result = self.after(tree, value(tree))
            counts = face_counts(result.dice)
            found[result.total, *(counts[face] for face in faces)] += n
        return Results(found, samples)

    def _throws(self) -> tuple[Iterator[tuple[Tree, int]], int]:
        """Each way that the dice can fall with its weight, or else so many samples."""
        fresh, tree = terms(self.dice.tree), self.dice.tree
        everything = [*fresh, *terms(self.result.dice)]
        in_any_order = not any(t.reroll or t.explode for t in fresh) and not any(
            t.digits for t in everything
        )
        size = prod(comb(len(faces_of(t.sides)) + t.number - 1, t.number) for t in fresh)
        runs = _SAMPLED_DICE // (10 + sum(term.number for term in everything))
        if not in_any_order or size > 2 * runs:
            draw = by_chance(Random(self.dice.text))
            return ((rolled(tree, draw), 1) for _run in range(runs)), runs
        each = (combinations_with_replacement(faces_of(t.sides), t.number) for t in fresh)
        return (
            (rolled(tree, _giving([f for faces in fall for f in faces])), prod(map(_orders, fall)))
            for fall in product(*each)
        ), 0


def _orders(faces: Sequence[int]) -> int:
    return factorial(len(faces)) // prod(map(factorial, Counter(faces).values()))


def _giving(faces: Sequence[int]) -> Draw:
    left = iter(faces)
    return lambda number, sides: list(islice(left, number))


def _merged(tree: Tree, places: Iterator[Sequence[int]], fresh: Iterator[Term]) -> Tree:
    """The dice as they now lie, kept and counted anew."""
    if isinstance(tree, Chain):
        return Chain(tuple(_merged(part, places, fresh) for part in tree.parts), tree.operators)
    if not isinstance(tree, Term) or not (chosen := next(places)):
        return tree
    faces, new = standing(tree), standing(next(fresh))
    for at, face in zip(chosen, new, strict=False):
        faces[at] = face
    faces += new[len(chosen) :]
    must_be_few(len(faces))
    lying = Term(
        len(faces), tree.sides, keep=tree.keep, drop=tree.drop, count=tree.count, digits=tree.digits
    )
    return rolled(lying, _giving(faces))
