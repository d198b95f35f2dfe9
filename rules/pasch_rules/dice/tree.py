"""A roll as a tree of dice and numbers. Rolling fills in the faces, and saves hold these trees."""

import operator
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from pasch_rules import limits
from pasch_rules.frozen import Amount, Frozen
from pasch_rules.language import _

FUDGE = 0  # in place of a number of sides
MOST_ADDED = 9  # dice that one exploding die adds in a row
MOST_BRACKETS = 20
MOST_DEPTH = 4 * MOST_BRACKETS  # a bracket holds a sum, a product and a sign

Sign = Literal[">=", ">", "<=", "<", "=="]
# Only formulas have those after the first four. A truth is worth 1 or 0.
Operator = Literal["+", "-", "*", "/", "min", "max", ">=", ">", "<=", "<", "==", "!=", "and", "or"]
_Some = Annotated[int, Meta(ge=-limits.DICE, le=limits.DICE)]

SIGNS: dict[Sign, Callable[[int, int], bool]] = {
    ">=": operator.ge,
    ">": operator.gt,
    "<=": operator.le,
    "<": operator.lt,
    "==": operator.eq,
}
OPERATORS: dict[Operator, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "min": min,
    "max": max,
    ">=": lambda a, b: int(a >= b),
    ">": lambda a, b: int(a > b),
    "<=": lambda a, b: int(a <= b),
    "<": lambda a, b: int(a < b),
    "==": lambda a, b: int(a == b),
    "!=": lambda a, b: int(a != b),
    "and": lambda a, b: int(bool(a and b)),
    "or": lambda a, b: int(bool(a or b)),
}


def faces_of(sides: int) -> range:
    return range(-1, 2) if sides == FUDGE else range(1, sides + 1)


def die_name(sides: int) -> str:
    return _("d{sides}", sides=sides or "F")


def show_faces(faces: Sequence[int], sides: int = 6) -> str:
    return " ".join("-0+"[face + 1] if sides == FUDGE else str(face) for face in faces)


class Condition(Frozen, frozen=True, array_like=True):
    """A comparison with a number, which a face or a total may pass."""

    sign: Sign
    number: Amount

    def holds(self, value: int) -> bool:
        return SIGNS[self.sign](value, self.number)

    def among(self, faces: range) -> range:
        """Return the faces that pass."""
        start = {">=": self.number, "==": self.number, ">": self.number + 1}.get(self.sign)
        stop = {"<=": self.number + 1, "==": self.number + 1, "<": self.number}.get(self.sign)
        return range(
            faces.start if start is None else max(start, faces.start),
            faces.stop if stop is None else min(stop, faces.stop),
        )


class _Node(Frozen, frozen=True, tag_field="is"):
    pass


class Term(_Node, frozen=True, tag="dice"):
    """Dice of one kind. They are rerolled, explode, are kept and are counted, in that order."""

    number: Annotated[int, Meta(ge=1, le=limits.DICE)]
    sides: Annotated[int, Meta(ge=0, le=limits.SIDES)]
    reroll: Condition | None = None
    until_gone: bool = False
    explode: bool = False
    # So many of the highest, or of the lowest when negative.
    keep: _Some = 0
    drop: _Some = 0
    count: Condition | None = None
    digits: bool = False
    # Every face in the order thrown, and the places in it of those that something happened to.
    faces: tuple[int, ...] = ()
    rerolled: tuple[int, ...] = ()
    exploded: tuple[int, ...] = ()
    dropped: tuple[int, ...] = ()
    # Dice such as a typed +1d4 count in the total, but not in `natural` or `count`.
    is_modifier: bool = False

    def __post_init__(self) -> None:
        faces, places = self.faces, self.rerolled + self.exploded + self.dropped
        if places and not 0 <= min(places) <= max(places) < len(faces):
            raise ValueError("a marked die is not among the faces")
        if self.digits and (self.sides != 6 or self.number > 3 or places):
            raise ValueError("these dice cannot be read as digits")
        if faces:
            die, thrown = faces_of(self.sides), len(self.rerolled) + len(self.exploded)
            if len(faces) != self.number + thrown or min(faces) < die[0] or max(faces) > die[-1]:
                raise ValueError("the faces do not fit the dice")

    @property
    def is_plain(self) -> bool:
        """Say whether all its dice are simply added up."""
        selects = self.keep or self.drop or self.count
        return not (selects or self.reroll or self.explode or self.digits)

    @property
    def most_dice(self) -> int:
        return self.number * (1 + MOST_ADDED) if self.explode else self.number

    def kept(self, dice: int) -> int:
        """Return how many are kept of so many dice."""
        return abs(self.keep) or dice - abs(self.drop)

    @property
    def keeps_highest(self) -> bool:
        return self.keep > 0 or self.drop < 0

    def kept_faces(self) -> Sequence[int]:
        gone = {*self.rerolled, *self.dropped}
        return (
            [f for place, f in enumerate(self.faces) if place not in gone] if gone else self.faces
        )

    def value(self) -> int:
        faces = self.kept_faces()
        if self.digits:
            return int("".join(map(str, faces)))
        return sum(map(self.count.holds, faces)) if self.count else sum(faces)


class Chain(_Node, frozen=True, tag="chain"):
    """Parts with an operator between each two, worked out from left to right."""

    parts: tuple["Tree", ...]
    operators: tuple[Operator, ...]

    def __post_init__(self) -> None:
        if not self.operators or len(self.parts) != len(self.operators) + 1:
            raise ValueError("the operators do not fit the parts")

    def steps(self) -> Iterator[tuple[Operator, "Tree"]]:
        """Return each part after the first, with the operator before it."""
        return zip(self.operators, self.parts[1:], strict=True)

    @property
    def is_sum(self) -> bool:
        return set(self.operators) <= {"+", "-"}


Tree = Amount | Term | Chain


class Dice(NamedTuple):
    """A whole roll: its tree, how often it is rolled, and its test. `text` reads back as it."""

    text: str
    tree: Tree
    times: int = 1
    test: Condition | None = None


def leaves(tree: Tree) -> list[int | Term]:
    """Return the numbers and dice of a tree, in the order written."""
    if not isinstance(tree, Chain):
        return [tree]
    found: list[int | Term] = []
    for part in tree.parts:
        found += leaves(part) if isinstance(part, Chain) else [part]
    return found


# Most steps of a roll ask for the terms of the same tree.
@lru_cache(maxsize=256)
def terms(tree: Tree) -> tuple[Term, ...]:
    """Return the dice of a tree, in the order written."""
    return tuple([leaf for leaf in leaves(tree) if isinstance(leaf, Term)])


def faces_in(tree: Tree) -> tuple[int, ...]:
    """Return every face of a rolled tree, in the order thrown."""
    return tuple([face for term in terms(tree) for face in term.faces])


def counts_dice(tree: Tree) -> bool:
    return any(term.count for term in terms(tree))


def depth(tree: Tree) -> int:
    return 1 + max(map(depth, tree.parts)) if isinstance(tree, Chain) else 0


def summands(tree: Tree) -> list[tuple[int, Tree]]:
    """Return the parts of a sum, each with 1 or -1. Any other tree is a sum of one part."""
    if not (isinstance(tree, Chain) and tree.is_sum):
        return [(1, tree)]
    return [(1, tree.parts[0]), *((-1 if op == "-" else 1, part) for op, part in tree.steps())]


def value(tree: Tree, worth: Callable[[Term], int] = Term.value) -> int:
    """Return the total of a rolled tree."""
    if isinstance(tree, Chain):
        total = value(tree.parts[0], worth)
        for op, part in tree.steps():
            total = OPERATORS[op](total, value(part, worth))
        return total
    return worth(tree) if isinstance(tree, Term) else tree


def plus(*trees: Tree) -> Tree:
    """Return the sum of the trees, without the parts that are 0."""
    return _sum_of([part for tree in trees for part in summands(tree) if part[1] != 0])


def _sum_of(parts: list[tuple[int, Tree]]) -> Tree:
    if not parts or parts[0][0] < 0:
        parts = [(1, 0), *parts]
    operators: list[Operator] = ["+" if sign > 0 else "-" for sign, _part in parts[1:]]
    return (
        Chain(tuple(part for _sign, part in parts), tuple(operators)) if operators else parts[0][1]
    )


def dice_only(tree: Tree) -> Tree:
    """Return the tree without the numbers that are added to it: 1d8 of 1d8+3."""
    if not (isinstance(tree, Chain) and tree.is_sum):
        return tree if terms(tree) else 0
    return _sum_of([(sign, dice_only(part)) for sign, part in summands(tree) if terms(part)])


def map_terms(tree: Tree, change: Callable[[Term], Tree]) -> Tree:
    """Return the tree with each term changed, in the order written."""
    if isinstance(tree, Chain):
        return Chain(tuple([map_terms(part, change) for part in tree.parts]), tree.operators)
    return change(tree) if isinstance(tree, Term) else tree


def own_terms(tree: Tree) -> list[Term]:
    """Return the dice of a tree that are no modifier."""
    return [term for term in terms(tree) if not term.is_modifier]


def lying_faces(term: Term) -> list[int]:
    """Return the faces that lie on the table, also those that are not kept."""
    gone = set(term.rerolled)
    return [face for place, face in enumerate(term.faces) if place not in gone]


class Fall(NamedTuple):
    """How the dice of a roll fell, as far as a formula can ask."""

    total: int
    natural: int = 0
    # Each face that shows, in rising order, with the number of dice that show it.
    counts: tuple[tuple[int, int], ...] = ()

    def count_of(self, face: int) -> int:
        return dict(self.counts).get(face, 0)


@lru_cache(maxsize=256)
def fall_of(tree: Tree) -> Fall:
    """Return how the dice of a rolled tree fell."""
    counts = Counter(face for term in own_terms(tree) for face in lying_faces(term))
    return Fall(value(tree), _natural(tree), tuple(sorted(counts.items())))


def natural_operators(chain: Chain) -> Iterator[Operator]:
    """Yield how each further part joins the natural: only min and max choose among dice."""
    has_dice = bool(own_terms(chain.parts[0]))
    for op, part in chain.steps():
        adds_dice = bool(own_terms(part))
        yield op if op in ("min", "max") and has_dice and adds_dice else "+"
        has_dice = has_dice or adds_dice


def _natural(tree: Tree) -> int:
    """Return what the kept dice show, before anything is added."""
    if isinstance(tree, Chain):
        natural = _natural(tree.parts[0])
        for op, part in zip(natural_operators(tree), tree.parts[1:], strict=True):
            natural = OPERATORS[op](natural, _natural(part))
        return natural
    if not isinstance(tree, Term) or tree.is_modifier or not tree.faces:
        return 0
    return tree.value() if tree.digits else sum(tree.kept_faces())
