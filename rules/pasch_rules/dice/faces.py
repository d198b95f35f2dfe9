"""Reads what the GM types after `=` when the players roll real dice."""

import re
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from pasch_rules.dice.notation import FUDGE, Dice, die_name, faces_of
from pasch_rules.language import _, ngettext
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, plain_minus, whole_number

_TOTAL = re.compile(r"(?:total|summe)\s*(.*)", re.IGNORECASE)
_FUDGE_FACES = {"+": 1, "-": -1}


class Throw(NamedTuple):
    """Faces and what they come to. Real dice given only as a total have no faces."""

    faces: tuple[int, ...]
    sum: int


def throw(dice: Dice, real: str | None, source: Random, roller: str = "") -> Throw:
    """The real dice if there are any, else a roll of our own."""
    if real is None:
        faces = dice.roll(source)
    elif total := _TOTAL.fullmatch(real):
        return given_total(dice, total[1])
    else:
        _refuse_a_possible_sum(dice, real)
        kinds = dice.sides
        words = split_faces(real, len(kinds), roller or dice.text)
        faces = tuple(map(_face, words, kinds))
    return Throw(faces, dice.sum(faces))


def given_total(dice: Dice, text: str) -> Throw:
    total, sums = whole_number(text), dice.sums()
    if total is None or total not in sums:
        raise Refused(
            _(
                "The dice of {dice} come to {low} to {high}, not {text}.",
                dice=dice.text,
                low=sums[0],
                high=sums[-1],
                text=cited(text),
            )
        )
    return Throw((), total)


def split_faces(text: str, count: int, roller: str) -> Sequence[str]:
    """One word a die. One-digit faces may have been run together."""
    words = plain_minus(text).replace(",", " ").split()
    run = "".join(words)
    if len(words) == count:
        return words
    if len(run) == count and not re.search(r"[+-][1-9]", run):
        return run
    raise Refused(
        ngettext(
            "{roller} rolls {n} die, you gave {given}.",
            "{roller} rolls {n} dice, you gave {given}.",
            count,
            roller=roller,
            given=len(run) if len(words) == 1 and not re.match(r"[+-][1-9]", run) else len(words),
        )
    )


def _face(word: str, sides: int) -> int:
    face = _FUDGE_FACES.get(word) if sides == FUDGE else None
    if face is None:
        face = whole_number(word)
    if (sides, word) in {(10, "0"), (100, "00")}:
        return sides
    if face is None or face not in faces_of(sides):
        raise Refused(_("A {die} has no face {face}.", die=die_name(sides), face=cited(word)))
    return face


def _refuse_a_possible_sum(dice: Dice, text: str) -> None:
    if dice.is_pool or len(dice.sides) == 1:
        return
    if (
        re.fullmatch(r"[+-]?[1-9][0-9]{0,9}", plain_minus(text))
        and whole_number(text) in dice.sums()
    ):
        raise Refused(
            _(
                "{text} could be the sum. Part the faces with spaces, or write = total {text}.",
                text=text,
            )
        )
