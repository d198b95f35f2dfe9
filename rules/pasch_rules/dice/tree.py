"""A roll as data. Rolling fills in the faces, and the structs are part of the save format."""

import operator
from collections.abc import Callable, Iterator, Sequence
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
    """What is asked of a face or a total."""

    sign: Sign
    number: Amount

    def holds(self, value: int) -> bool:
        return SIGNS[self.sign](value, self.number)

    def among(self, faces: range) -> range:
        """The faces for which it holds."""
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
        """Whether all its dice are simply added up."""
        selects = self.keep or self.drop or self.count
        return not (selects or self.reroll or self.explode or self.digits)

    @property
    def most_dice(self) -> int:
        return self.number * (1 + MOST_ADDED) if self.explode else self.number

    def kept(self, dice: int) -> int:
        """How many are kept of so many dice."""
        return abs(self.keep) or dice - abs(self.drop)

    @property
    def keeps_highest(self) -> bool:
        return self.keep > 0 or self.drop < 0

    def value(self) -> int:
        faces: Sequence[int] = self.faces
        if gone := {*self.rerolled, *self.dropped}:
            faces = [face for place, face in enumerate(faces) if place not in gone]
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
        """What follows the first part."""
        return zip(self.operators, self.parts[1:], strict=True)

    @property
    def is_sum(self) -> bool:
        return set(self.operators) <= {"+", "-"}


Tree = Amount | Term | Chain


class Dice(NamedTuple):
    """What is to be rolled. `text` reads back as the same."""

    text: str
    tree: Tree
    times: int = 1
    test: Condition | None = None


def leaves(tree: Tree) -> list[int | Term]:
    if isinstance(tree, Chain):
        return [leaf for part in tree.parts for leaf in leaves(part)]
    return [tree]


def terms(tree: Tree) -> list[Term]:
    """The dice, in the order written."""
    return [leaf for leaf in leaves(tree) if isinstance(leaf, Term)]


def counts_dice(tree: Tree) -> bool:
    return any(term.count for term in terms(tree))


def depth(tree: Tree) -> int:
    return 1 + max(map(depth, tree.parts)) if isinstance(tree, Chain) else 0


def summands(tree: Tree) -> list[tuple[int, Tree]]:
    """The parts of a sum, each with 1 or -1. Any other tree is a sum of one part."""
    if not (isinstance(tree, Chain) and tree.is_sum):
        return [(1, tree)]
    return [(1, tree.parts[0]), *((-1 if op == "-" else 1, part) for op, part in tree.steps())]


def value(tree: Tree, worth: Callable[[Term], int] = Term.value) -> int:
    """What a rolled tree comes to."""
    if isinstance(tree, Chain):
        total = value(tree.parts[0], worth)
        for op, part in tree.steps():
            total = OPERATORS[op](total, value(part, worth))
        return total
    return worth(tree) if isinstance(tree, Term) else tree
