"""Dice as people write them: `4dF+2`, `3W6`, `d%`, `2d20kh1`, `5d6>=4`."""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from pasch_rules import limits
from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, plain_minus

FUDGE = 0  # in place of a number of sides

_TERM = re.compile(
    r"""(?P<count>[0-9]*)[dw](?P<sides>[0-9]+|f|%)
        (?:k(?P<end>[hl]?)(?P<keep>[0-9]*))?
        (?:\s*(?:>=|≥)\s*(?P<target>-?[0-9]+))?
      | (?P<number>[0-9]+)""",
    re.IGNORECASE | re.VERBOSE,
)
_OPERATOR = re.compile(r"\s*([+-])\s*")


def faces_of(sides: int) -> range:
    return range(-1, 2) if sides == FUDGE else range(1, sides + 1)


def die_name(sides: int) -> str:
    return _("d{sides}", sides=sides or "F")


def show_faces(faces: Sequence[int], sides: int = 6) -> str:
    return " ".join("-0+"[face + 1] if sides == FUDGE else str(face) for face in faces)


class Term(NamedTuple):
    """Dice of one kind. `keep` counts from the top, or from the bottom when negative."""

    number: int
    sides: int
    sign: int = 1
    keep: int | None = None
    target: int | None = None

    def value(self, faces: Sequence[int]) -> int:
        if self.keep:
            faces = sorted(faces, reverse=self.keep > 0)[: abs(self.keep)]
        if self.target is None:
            return self.sign * sum(faces)
        return self.sign * sum(face >= self.target for face in faces)

    def bounds(self) -> list[int]:
        die = faces_of(self.sides)
        return sorted(self.value([face] * self.number) for face in (die[0], die[-1]))


class Dice(NamedTuple):
    text: str
    terms: tuple[Term, ...]
    bonus: int = 0

    @property
    def sides(self) -> list[int]:
        """The kind of each die, in the order written."""
        return [term.sides for term in self.terms for _die in range(term.number)]

    @property
    def is_pool(self) -> bool:
        return any(term.target is not None for term in self.terms)

    def split(self, faces: Sequence[int]) -> Iterator[tuple[Term, Sequence[int]]]:
        start = 0
        for term in self.terms:
            yield term, faces[start : start + term.number]
            start += term.number

    def roll(self, source: Random) -> tuple[int, ...]:
        return tuple(
            face
            for term in self.terms
            for face in source.choices(faces_of(term.sides), k=term.number)
        )

    def sum(self, faces: Sequence[int]) -> int:
        """What the dice come to, before the bonus."""
        return sum(term.value(part) for term, part in self.split(faces))

    def sums(self) -> range:
        bounds = [term.bounds() for term in self.terms]
        return range(sum(low for low, _high in bounds), sum(high for _low, high in bounds) + 1)


def read_dice(text: str) -> Dice:
    dice, end = scan_dice(text.strip())
    if text.strip()[end:]:
        raise _no_dice(text)
    return dice


def scan_dice(text: str) -> tuple[Dice, int]:
    """The dice at the start of `text`, and where they end."""
    text = plain_minus(text)
    terms: list[Term] = []
    at, sign, bonus = 0, 1, 0
    while True:
        match = _TERM.match(text, at)
        if not match:
            raise _no_dice(text)
        if match["number"]:
            bonus += sign * _number(match["number"])
        else:
            terms.append(_term(match, sign))
        operator = _OPERATOR.match(text, at := match.end())
        if not operator:
            break
        at, sign = operator.end(), int(operator[1] + "1")
    if text[at:].lstrip().startswith((">", "<", "≥")):
        raise Refused(_("To count successes, write >= straight after the dice, as in 5d6>=4."))
    if not terms or text[at : at + 1] not in " =" or re.match(r"\s*[*/×]", text[at:]):
        raise _no_dice(text)
    if (count := sum(term.number for term in terms)) > limits.DICE:
        raise Refused(_("One roll takes at most {most} dice, not {n}.", most=limits.DICE, n=count))
    return Dice("".join(text[:at].split()), tuple(terms), bonus), at


def _term(match: re.Match[str], sign: int) -> Term:
    count = _number(match["count"] or "1")
    kind = match["sides"].lower()
    sides = FUDGE if kind == "f" else 100 if kind == "%" else _number(kind)
    if count < 1 or (sides < 1 and kind != "f"):
        raise Refused(_("A roll needs at least one die with at least one side."))
    keep = None
    if match["keep"] is not None:
        keep = _number(match["keep"] or "1")
        if not 1 <= keep <= count:
            raise Refused(_("Of {n} dice you can keep 1 to {n}, not {keep}.", n=count, keep=keep))
        keep *= -1 if match["end"].lower() == "l" else 1
    return Term(count, sides, sign, keep, _number(match["target"]) if match["target"] else None)


def _number(digits: str) -> int:
    if len(digits) > 12 or abs(int(digits)) > limits.SIDES:
        raise Refused(
            _(
                "{number} is too large: at most {dice} dice of {sides} sides.",
                number=cited(digits),
                dice=limits.DICE,
                sides=limits.SIDES,
            )
        )
    return int(digits)


def _no_dice(text: str) -> Refused:
    return Refused(
        _("{text} is not dice. Try 3d6, 4dF+2, 2d20kh1 or 5d6>=4.", text=cited(text.strip()))
    )
