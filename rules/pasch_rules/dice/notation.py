"""Dice as people write them. A line is read as it was meant, or refused with a spelling."""

import re
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile

from pasch_rules.dice.bounds import checked_number, must_be_within_limits
from pasch_rules.dice.grammar import Grammar
from pasch_rules.dice.prose.advice import is_a_name, no_dice, unclear
from pasch_rules.dice.prose.labels import Labelled
from pasch_rules.dice.prose.respelling import respelled
from pasch_rules.dice.tokens import spelled, tokenize
from pasch_rules.dice.tree import Dice
from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.text import cited

_REPEATS = r"(?i)([0-9]+)(\s*)(x|×|mal\b|times\b)(\s*)(?=\S)"
_IN_A_NUMBER = ("dice", "number", "operator", "open", "close")
_EQUALS = r'"(?:[^"]|"")*"|#|(?<![<>])='
_FACES = r"(?i)=(?:\s*(?:total|summe))?[-+−–0-9,\s]*$"


@lru_cache(maxsize=64)
def read_roll(line: str) -> tuple[Dice, str]:
    """The dice of a free roll, and its label."""
    try:
        return _read(line.strip())
    except Refused as refusal:
        raise _with_a_spelling(line.strip()) or refusal from None


def _with_a_spelling(line: str) -> Refused | None:
    match respelled(line):
        case part, spelling:
            with suppress(Refused):
                _read(spelling)
                return Refused(
                    _("Cannot read {text}. Write {spelling}.", text=cited(part), spelling=spelling)
                )
    return None


def _read(line: str) -> tuple[Dice, str]:
    repeats = re.match(_REPEATS, line)
    labelled = Labelled(line[repeats.end() :] if repeats else line)
    start = spelled(labelled.tokens[:2])
    if signed := re.match(r"(?i)([-+])([dw](?:[0-9]+|%))", start):
        # To Dice Maiden, this is advantage or disadvantage.
        sign, die = signed.groups()
        raise unclear(signed[0], f"{sign}1{die}", f"2{die}k{'h' if sign == '+' else 'l'}1")
    if not any(token.kind == "dice" for token in labelled.tokens):
        raise no_dice(line)
    dice = Grammar(labelled.tokens).roll()
    if repeats:
        dice = _repeated(dice, repeats)
    must_be_within_limits(dice)
    labels = [" ".join(label.split()) for label in labelled.labels]
    return dice, ", ".join(label for label in labels if label)


def _repeated(dice: Dice, repeats: re.Match[str]) -> Dice:
    digits, space_before, word, space_after = repeats.groups()
    times = checked_number(digits)
    if (space_before and word in "xX×") or (word == "×" and not space_after):
        raise unclear(repeats.string, f"{times}x {dice.text}", f"{times}*{dice.text}")
    if times < 1:
        raise Refused(_("A roll needs at least one die with at least one side."))
    return dice._replace(text=f"{times}x {dice.text}", times=times)


def faces_start(line: str) -> int:
    """Where the `=` before real dice stands, or else the end of the line."""
    is_comment = False
    for match in re.finditer(_EQUALS, line):
        is_comment = is_comment or match[0] == "#"
        at = match.start()
        if match[0] != "=" or (is_comment and not re.compile(_FACES).match(line, at)):
            continue
        roll, rest = line[:at].rstrip(), line[at + 1 :].lstrip()
        if rest[:1] in ("<", ">"):
            raise unclear(f"={rest[0]}", f"{roll}{rest[0]}={rest[1:].lstrip()}")
        if re.search(r"(?i)[0-9f%!](?:cs|ro|rr)$", roll) and not is_comment:
            raise unclear(f"{roll[-2:]}=", roll + rest.lstrip("= "))
        if rest[:1] == "=":
            raise unclear("==", f"{roll}cs{rest[1:].lstrip()}", f"({roll})>={rest[1:].lstrip()}")
        return at
    return len(line)


def read_dice(text: str) -> Dice:
    """Dice that say how many of something there are: one total, with no test and no label."""
    dice, label = read_roll(text)
    if label:
        raise Refused(_("{text} does not belong here.", text=cited(label)))
    if dice.test or dice.times > 1:
        raise Refused(
            _("{text} is not one number. Give dice such as 2d6+1.", text=cited(dice.text))
        )
    return dice


def leading_dice(text: str) -> tuple[Dice, int] | None:
    """The dice before a name, as in `1d4+1 Wolves`, and where the name starts."""
    tokens = tokenize(text)
    roll = list(takewhile(lambda token: token.kind in _IN_A_NUMBER, tokens))
    if not any(token.kind == "dice" and not is_a_name(token) for token in roll):
        return None
    rest = re.compile(r"(?i)(?:\s*[x×])?\s+(?=[^\s:])").match(text, roll[-1].end)
    return (read_dice(text[: roll[-1].end]), rest.end()) if rest else None
