"""Reads dice as people write them: as they were meant, or refused with spellings that work."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from pasch_rules.dice.bounds import checked_number, must_be_within_limits
from pasch_rules.dice.grammar import Grammar
from pasch_rules.dice.hints import is_a_name
from pasch_rules.dice.labels import split_label
from pasch_rules.dice.tokens import DiceToken, Unclear, tokenize_dice, unclear
from pasch_rules.dice.tree import Dice, Tree, map_terms
from pasch_rules.frozen import replace
from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, plain_minus

_REPEATS = r"(?i)([0-9]+)(\s*)(x|×|mal\b|times\b)(\s*)(?=\S)"
_IN_A_NUMBER = ("dice", "number", "operator", "open", "close")
_EQUALS = r'"(?:[^"]|"")*"|#|(?<![<>])='
_FACES = r"(?i)=(?:\s*(?:total|summe))?[-+−–0-9,\s]*$"
# A = that is meant to go with a modifier of the dice, or with a target.
_WORD_BEFORE_EQUALS = r"(?i)(?<=[0-9f%!](?:cs|ro|rr))=|(?<=\b(?:dc|ac|sg|rk))=[0-9]"
_MOST_SPELLINGS, _LONGEST_SPELLING = 4, 120


@lru_cache(maxsize=64)
def read_roll(line: str, saved: bool = False) -> tuple[Dice, str]:
    """Return the dice of a free roll, and its label. `saved` dice keep an older meaning."""
    line = line.strip()
    try:
        return _read(line, saved)
    except Unclear as refusal:
        spellings = _working(refusal.spellings)
        is_all = spellings == list(refusal.spellings)
        raise refusal if is_all else Unclear(refusal.reason, *spellings) from None


def _working(spellings: Sequence[str], tries: int = 3) -> list[str]:
    """Return the spellings that can be rolled. One that is still unclear gives way to its own."""
    found = []
    for spelling in spellings[:_MOST_SPELLINGS] if tries else ():
        try:
            if len(spelling) <= _LONGEST_SPELLING:
                _read(spelling, saved=False)
                found.append(spelling)
        except Refused as refusal:
            found += _working(refusal.spellings, tries - 1) if isinstance(refusal, Unclear) else []
    return list(dict.fromkeys(found))[:_MOST_SPELLINGS]


def _read(line: str, saved: bool) -> tuple[Dice, str]:
    repeats = re.match(_REPEATS, line)
    roll = line[repeats.end() :] if repeats else line
    try:
        _must_start_clearly(roll)
        tokens, label = split_label(roll)
        dice = Grammar(tokens, saved).roll()
    except Unclear as refusal:
        raise refusal.within(repeats[0] if repeats else "") from None
    if repeats:
        dice = _repeated(dice, repeats)
    must_be_within_limits(dice)
    return dice, label


def _must_start_clearly(roll: str) -> None:
    """Refuse `ceil(1d6/2)`, and `+d20`, which is advantage to Dice Maiden."""
    if half := re.match(r"(?i)ceil\(([^/()]*)/\s*2\)(.*)", roll):
        raise unclear("ceil", f"({half[1]}+1)/2{half[2]}")
    if signed := re.match(r"(?i)([-+])\s*([dw](?!666?\b)(?:[0-9]+|%))(.*)", plain_minus(roll)):
        sign, die, rest = signed.groups()
        keep = "kh1" if sign == "+" else "kl1"
        raise unclear(sign + die, f"{sign}1{die}{rest}", f"2{die}{keep}{rest}")


def _repeated(dice: Dice, repeats: re.Match[str]) -> Dice:
    """Return the dice of `6x 4d6`. Refuse `2 x 1d6`, which could as well multiply."""
    digits, space_before, word, space_after = repeats.groups()
    times = checked_number(digits)
    if (space_before and word in "xX×") or (word == "×" and not space_after):
        roll = repeats.string[repeats.end() :]
        raise unclear(repeats.string, f"{times}x {roll}", f"{times}*{roll}")
    if times < 1:
        raise Refused(_("A roll needs at least one die with at least one side."))
    return dice._replace(text=f"{times}x {dice.text}", times=times)


def faces_start(line: str) -> int:
    """Return where the `=` before real dice stands, or else the end of the line."""
    is_comment = False
    for match in re.finditer(_EQUALS, line):
        is_comment = is_comment or match[0] == "#"
        at = match.start()
        if match[0] != "=" or (is_comment and not re.compile(_FACES).match(line, at)):
            continue
        after_word = not is_comment and re.compile(_WORD_BEFORE_EQUALS).match(line, at)
        if after_word or line[at + 1 :].lstrip()[:1] in ("<", ">", "="):
            raise Refused(
                _("Real dice follow a lone =. Test with >=, <= or DC 15, and count with cs6.")
            )
        return at
    return len(line)


def read_dice(text: str, saved: bool = False) -> Dice:
    """Return dice that say how many of something there are: one total, with no test or label."""
    dice, label = read_roll(text, saved)
    if label:
        raise Refused(_("{text} does not belong here.", text=cited(label)))
    if dice.test or dice.times > 1:
        raise _not_one_number(dice.text)
    return dice


def _not_one_number(text: str) -> Refused:
    return Refused(_("{text} is not one number. Give dice such as 2d6+1.", text=cited(text)))


def _leading_number(tokens: Sequence[DiceToken]) -> list[DiceToken]:
    """Return the tokens at the start that can belong to a number or to dice."""
    return list(takewhile(lambda token: token.kind in _IN_A_NUMBER, tokens))


def leading_dice(text: str) -> tuple[Dice, int] | None:
    """Return the dice before a name, as in `1d4+1 Wolves`, and where the name starts."""
    roll = _leading_number(tokenize_dice(text))
    if not any(token.kind == "dice" and not is_a_name(token) for token in roll):
        return None
    rest = re.compile(r"(?i)(?:\s*[x×])?\s+(?=[^\s:])").match(text, roll[-1].end)
    return (read_dice(text[: roll[-1].end]), rest.end()) if rest else None


def read_amount(text: str) -> Dice:
    """Return an amount, which is a number, arithmetic or dice."""
    if not (tokens := tokenize_dice(text)):
        raise _not_one_number(text)
    return _amount(tokens)


def _amount(tokens: Sequence[DiceToken]) -> Dice:
    dice = Grammar(tokens).roll()
    if dice.test:
        raise _not_one_number(dice.text)
    must_be_within_limits(dice)
    return dice


def leading_amount(text: str) -> tuple[Dice, int] | None:
    """Return the amount that a text starts with, and where what follows it starts."""
    tokens = _leading_number(tokenize_dice(text))
    is_value = [token.kind in ("dice", "number") for token in tokens]
    if not any(is_value):
        return None
    # A second value without an operator is left to the line's parser, which knows the usage.
    second = next((n for n in range(1, len(tokens)) if is_value[n - 1] and is_value[n]), None)
    tokens = tokens[:second]
    rest = text[tokens[-1].end :]
    if rest[:1].strip() not in ("", "=", ","):
        raise _not_one_number(text)
    return _amount(tokens), len(text) - len(rest.lstrip())


def read_modifier(word: str) -> Tree:
    """Return dice such as `-1d4`, marked as a modifier."""
    return map_terms(read_amount(word).tree, lambda term: replace(term, is_modifier=True))


def read_damage(text: str) -> tuple[tuple[Dice, str], ...]:
    """Return the parts of `2d6+1 slashing + 1d6 fire`, each with its kind of damage or ""."""
    parts, tokens = list[tuple[Dice, str]](), tokenize_dice(text)
    while tokens or not parts:
        amount = _leading_number(tokens)
        rest = tokens[len(amount) :]
        words = list(takewhile(lambda token: token.kind == "word", rest))
        tokens = rest[len(words) :]
        is_joined = len(tokens) > 1 and tokens[0].text in ("+", ",")
        if not amount or (tokens and not is_joined) or (words and words[0].start == amount[-1].end):
            raise Refused(_("{text} is not damage. Try 1d8+3 slashing.", text=cited(text)))
        numbered = [t._replace(text="1" + t.text) if _is_bare_die(t) else t for t in amount]
        parts.append((_amount(numbered), " ".join(word.text for word in words)))
        tokens = tokens[1:]
    return tuple(parts)


def _is_bare_die(token: DiceToken) -> bool:
    return token.kind == "dice" and not re.match("[0-9]|.666?$", token.text)
