"""A formula that is known to be well formed, and what it comes to."""

from collections.abc import Mapping
from functools import lru_cache

from pasch_rules.dice.formulas.grammar import FormulaGrammar, Scope
from pasch_rules.dice.formulas.tokens import formula_tokens
from pasch_rules.dice.tokens import Token
from pasch_rules.dice.tree import Term, Tree, terms, value
from pasch_rules.frozen import Frozen
from pasch_rules.language import _
from pasch_rules.refusal import Refused

# Stands for a roll's total, or for one die's face, until that is known.
UNKNOWN = Term(1, 1)


class Formula(Frozen, frozen=True):
    text: str
    tokens: tuple[Token, ...]
    names: tuple[str, ...]
    has_dice: bool
    counts_faces: bool

    @classmethod
    def read(cls, text: str, unknowns: tuple[str, ...] = ()) -> "Formula":
        """`unknowns` are the names that only the dice settle."""
        names: dict[str, None] = {}

        def any_number(name: str) -> Tree:
            names[name] = None
            return UNKNOWN if name.casefold() in unknowns else 1

        grammar = FormulaGrammar(formula_tokens(text), any_number, on_trial=True)
        grammar.formula()
        return cls(
            text, tuple(grammar.tokens), tuple(names), grammar.has_dice, grammar.counts_faces
        )

    def tree(self, scope: Scope) -> Tree:
        return _tree(self, tuple(map(scope, self.names)))

    def number(self, scope: Scope) -> int:
        """Of a formula that has no dice and no unknowns."""
        return value(self.tree(scope))


@lru_cache(maxsize=1024)
def _tree(formula: Formula, values: tuple[Tree, ...]) -> Tree:
    known = dict(zip(formula.names, values, strict=True))
    return FormulaGrammar(formula.tokens, known.__getitem__).formula()


def counted_faces(tree: Tree) -> set[int]:
    """The faces that a tree asks `count` for."""
    return {term.count.number for term in terms(tree) if term.count}


def settled(tree: Tree, unknown: int, counts: Mapping[int, int]) -> int:
    """What a tree with unknowns comes to, given the total or face and how often each face shows."""
    try:
        return value(tree, lambda term: counts.get(term.count.number, 0) if term.count else unknown)
    except ZeroDivisionError:
        raise Refused(_("That could divide by zero.")) from None
