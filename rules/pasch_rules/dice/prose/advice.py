"""Finds what only looks like a label, and says how pasch spells it."""

import re
from collections.abc import Sequence

from pasch_rules.dice.modifiers import read_term
from pasch_rules.dice.prose.phrases import (
    ARITHMETIC,
    MODIFIERS,
    POOL_TARGET,
    REPEATS,
    number_in,
    our_modifiers,
)
from pasch_rules.dice.tokens import DIE, Token, spelled
from pasch_rules.dice.tree import faces_of
from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, either

_COMMON_SIDES = ("4", "6", "8", "10", "12", "20", "100")
_LONGEST_SPELLING = 60


def must_be_a_label(line: str, words: Sequence[Token], dice: Sequence[Token]) -> None:
    """`words` stand between or after terms, and `dice` is the roll up to them."""
    start, roll = words[0].start, spelled(dice)
    text = line[start : words[-1].end]
    for word in words:
        if word.kind == "dice" and not is_a_name(word, words[0]):
            raise _second_roll(word.text, words, dice)
    if repeats := re.search(REPEATS, text):
        raise _instead(repeats[0], [f"{number_in(repeats[0])}x {roll}"])
    for pattern, operator in ARITHMETIC:
        if match := re.fullmatch(pattern, text):
            whole = roll if operator in "+-" else as_operand(dice)
            raise _instead(text, [f"{whole}{operator}{number_in(match[0]) or 2}"])
    found = next(filter(None, (re.search(pattern, text) for pattern in MODIFIERS)), None)
    modifier = found or _pool_target(text, dice)
    if modifier and not _has_no_choice(modifier[0], dice):
        raise unreadable(modifier[0], dice, line[start + modifier.end() :])
    if not re.search(r"[^\W\d]", text) and (number := re.search("[0-9]+", text)):
        if re.fullmatch(r"[0-9]+(?:[ ,]+[0-9]+)+", text):
            raise _instead(text, [f"{roll} = {text}"])
        is_lone = len(re.findall("[0-9]+", text)) == 1
        spelling = f"{roll}{'<=' if '%' in text else '+'}{number[0]}"
        raise _instead(text, [spelling if is_lone else f"{roll} # {text}"])


def _has_no_choice(text: str, dice: Sequence[Token]) -> bool:
    """With a single die, `high` or `best` cannot be about which to keep."""
    thrown = sum(read_term(token.text).number for token in dice if token.kind == "dice")
    return thrown == 1 and not number_in(text) and our_modifiers(text.lower()) in (["kh1"], ["kl1"])


def _pool_target(text: str, dice: Sequence[Token]) -> re.Match[str] | None:
    """`5d10 difficulty 6` counts dice, where `1d20 difficulty 6` only notes a number."""
    match = re.search(POOL_TARGET, text)
    if not match or dice[-1].kind != "dice":
        return None
    term, target = read_term(dice[-1].text), number_in(match[0])
    is_pool = term.number > 2 and term.is_plain and term.sides != 20
    return match if is_pool and target > 3 and target in faces_of(term.sides) else None


def is_a_name(word: Token, first: Token | None = None) -> bool:
    """Such as the D2 of `room D2`."""
    capital = re.fullmatch("[DW]([0-9]+)", word.text)
    return word is not first and capital is not None and capital[1] not in _COMMON_SIDES


def _second_roll(text: str, words: Sequence[Token], dice: Sequence[Token]) -> Refused:
    roll, is_next = spelled(dice), text == words[0].text
    if is_next and re.fullmatch("d[2-5]", text) and dice[-1].kind == "dice":
        return _instead(text, [f"{roll}dl{text[1]}", f"{roll}+{text}"])
    return Refused(
        _(
            "{text} is a second roll. Give it a line of its own, or write {spelling}.",
            text=cited(text),
            spelling=_offered([f"{roll}+{text}"]),
        )
    )


def as_operand(dice: Sequence[Token]) -> str:
    return spelled(dice) if len(dice) == 1 else f"({spelled(dice)})"


def _offered(spellings: Sequence[str]) -> str:
    most = _LONGEST_SPELLING
    return either(text if len(text) <= most else "…" + text[-most:] for text in spellings)


def _instead(text: str, spellings: Sequence[str]) -> Refused:
    return Refused(
        _(
            "{text} is unclear. Write {spellings}, or put a label in quotes.",
            text=cited(text),
            spellings=_offered(spellings),
        )
    )


def unclear(text: str, *spellings: str) -> Refused:
    return Refused(
        _("{text} is unclear. Write {spellings}.", text=cited(text), spellings=_offered(spellings))
    )


def unreadable(text: str, dice: Sequence[Token], rest: str = "") -> Refused:
    """The refusal of a modifier that pasch does not have, or not in this place."""
    places = [place for place, token in enumerate(dice) if token.kind == "dice"]
    ours = our_modifiers(text.lower().strip("()"))
    if places and ours:
        last = dice[places[-1]].text
        die = re.match(DIE, last, re.IGNORECASE)
        # Rerolls and explosions come before any other modifier.
        at = die.end() if die and ours[0][0] in "r!" else len(last)
        before = spelled(dice[: places[-1]]) + last[:at]
        after = last[at:] + spelled(dice[places[-1] + 1 :]) + rest.lstrip(")").rstrip()
        if ours[0] not in last[1:]:
            return _instead(text, [before + modifier + after for modifier in ours])
    return Refused(
        _(
            "Cannot read {text}. Dice take kh, kl, dh, dl, !, ro, rr, cs. A label may follow a #.",
            text=cited(text),
        )
    )


def no_dice(line: str) -> Refused:
    return Refused(_("{text} is not dice. Try 3d6, 4dF+2, 2d20kh1 or 5d6>=4.", text=cited(line)))
