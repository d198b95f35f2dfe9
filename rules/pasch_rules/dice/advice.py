"""Finds what only looks like a label, and says how pasch spells it."""

import re
from collections.abc import Sequence

from pasch_rules.dice.tokens import DIE, HIGHEST, LOWEST, Token
from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, either

_EXPLODE = r"explod(?:e|es|ing)|explodier\w*|acing|aces"
_REROLL = r"re-?roll(?:ing)?|wiederhole"
_ENDS = rf"{HIGHEST}|{LOWEST}"
# Modifiers of Roll20, Foundry, Avrae and Dice Maiden, and our own in the wrong place.
_SHORT = (
    r"(?:i?e|i?rg?|r[ora]|t[lh]?|f|b|k[hlm]?|[dp][hl]|xo|c[sf]|[ds]f|m[ias]|min|max|ns)[<>]?[0-9]+"
)
_SHORT_WORD = rf"(?<![\w-])(?:{_SHORT})(?:[a-z][a-z0-9]*)?(?![\w-])"
_FIRST_WORD = rf"(?i)(?!(?-i:B))(?:{_SHORT_WORD})|(?-i:ie|k[hl]|d[hl]|r[or]|c[sf]|xo)(?!\w)|![!p]"
_PHRASE = rf"""(?ix)\b(?:
    (?:keep|drop|behalte|streiche|{_REROLL}|{_EXPLODE})(?:\s+(?:the|die|den|all|any|on|bei))?
        \s*(?:[0-9]+s?|ones|einsen|sixes)
  | (?:keep|drop|take|behalte|streiche|nimm|ohne)(?:\s+\w+)?\s+(?:{_ENDS})
  | (?:{_ENDS})\s+[0-9]+\s+(?:of|von) | best\s+of\s+[0-9]+
)\b"""
_ALONE = rf"""(?ix)\(?(?:
    [ex!] | (?:{_EXPLODE})(?:\s+dice)? | (?:[0-9]+\s+)?(?:{_ENDS})(?:\s+[0-9]+)?
  | (?:keep|drop|take)\s+(?:the\s+)?(?:high|low)(?:er)?(?:\s+[0-9]+)?
)\)?"""
_REPEATS = r"(?i)(?<!\w)([0-9]+)\s*(?:x|×|times|mal)\)?$"
_COMMON_SIDES = ("4", "6", "8", "10", "12", "20", "100")


def must_be_a_label(line: str, words: Sequence[Token], dice: Sequence[Token]) -> None:
    """`words` stand between or after terms, and `dice` is the roll up to them."""
    text = line[words[0].start : words[-1].end]
    for word in words:
        if word.kind == "dice" and not _is_a_name(word, words[0]):
            raise _second_roll(word.text, words, dice)
    if repeats := re.search(_REPEATS, text):
        raise _instead(repeats[0], [f"{repeats[1]}x {_spelled(dice)}"])
    if not re.search(r"[^\W\d]", text) and (number := re.search("[0-9]+", text)):
        if re.fullmatch(r"[0-9]+(?:[ ,]+[0-9]+)+", text):
            raise _instead(text, [f"{_spelled(dice)} = {text}"])
        raise _instead(text, [f"{_spelled(dice)}+{number[0]}"])
    modifier = (
        re.match(_FIRST_WORD, text)
        or re.search(_SHORT_WORD, text)
        or re.search(_PHRASE, text)
        or re.fullmatch(_ALONE, text)
    )
    if modifier:
        raise unreadable(modifier[0], dice)


def _is_a_name(word: Token, first: Token) -> bool:
    """Such as the D2 of `room D2`."""
    capital = re.fullmatch("[DW]([0-9]+)", word.text)
    return word is not first and capital is not None and capital[1] not in _COMMON_SIDES


def _second_roll(text: str, words: Sequence[Token], dice: Sequence[Token]) -> Refused:
    roll = _spelled(dice)
    if text == words[0].text and text[0] in "dwDW" and dice[-1].kind == "number":
        return _instead(text, [roll + text])
    if text == words[0].text and re.fullmatch("d[23]", text):
        return _instead(text, [f"{roll}dl{text[1]}", f"{roll}+{text}"])
    return _instead(text, [f"{roll}+{text}"])


def _spelled(tokens: Sequence[Token]) -> str:
    return "".join(token.text for token in tokens)


def _instead(text: str, spellings: Sequence[str]) -> Refused:
    return Refused(
        _(
            "{text} is unclear here. Write {spellings}, or put a label in quotes.",
            text=cited(text),
            spellings=either(spelling[-60:] for spelling in spellings),
        )
    )


def unclear(text: str, *spellings: str) -> Refused:
    return Refused(
        _(
            "{text} is unclear. Write {spellings}.",
            text=cited(text),
            spellings=either(spelling[-60:] for spelling in spellings),
        )
    )


def unreadable(text: str, dice: Sequence[Token]) -> Refused:
    """The refusal of a modifier that pasch does not have, or not in this place."""
    places = [place for place, token in enumerate(dice) if token.kind == "dice"]
    ours = _our_modifiers(text.lower().strip("()"))
    if places and ours:
        last = dice[places[-1]].text
        die = re.match(DIE, last, re.IGNORECASE)
        # Rerolls and explosions come before any other modifier.
        at = die.end() if die and ours[0][0] in "r!" else len(last)
        before = _spelled(dice[: places[-1]]) + last[:at]
        after = last[at:] + _spelled(dice[places[-1] + 1 :])
        if ours[0] not in last[1:]:
            return _instead(text, [before + modifier + after for modifier in ours])
    return Refused(
        _(
            "Cannot read {text}. Dice take kh, kl, dh, dl, !, ro, rr, cs. A label may follow a #.",
            text=cited(text),
        )
    )


def _our_modifiers(text: str) -> list[str]:
    number = re.search("[0-9]+", text)
    n = number[0] if number else "1"
    if re.match(rf"(?:{_EXPLODE})|(?:i?e|xo?|!+p?)(?![a-z])", text):
        return ["!"]
    if re.match(rf"(?:{_REROLL})|i?r[or]?(?![a-z])", text):
        faces = f"<={n}" if "<" in text else n
        return [f"ro{faces}", f"rr{faces}"]
    if re.match(r"tl[0-9]", text):
        return [f"cs<={n}"]
    if re.match(r"th?[0-9]", text):
        return [f"cs>={n}"]
    if re.match(r"cs(?![a-z])", text):
        return [f"cs>={n}", f"cs{n}"] if number else ["cs>=4", "cs6"]
    if short := re.match(r"(k[hl]?|[dp][hl])(?![a-z])", text):
        return [short[1].replace("p", "d") + n]
    low, high = re.search(rf"{LOWEST}|low", text), re.search(rf"{HIGHEST}|high", text)
    if re.match("drop|streiche|ohne", text):
        return [f"dh{n}" if high else f"dl{n}"]
    if low or high or re.match("keep|behalte", text):
        return [f"kl{n}" if low else f"kh{n}"]
    return []


def no_dice(line: str) -> Refused:
    """The refusal of a line that does not start with a roll."""
    rewritings = (
        (r"\[(h|l)(?:igh|ow)est\s+([0-9]+)\s+of\s+([0-9]+d[0-9]+)\]", r"\3k\1\2"),
        (r"^([0-9]*)\s*([dw])\s+([0-9]+)\b|^([0-9]+)\s+([dw][0-9f%]+)", r"\1\2\3\4\5"),
        (r"^([0-9]*[dw])(?!\w)(\s*[-+]\s*[0-9]+)?", r"\g<1>6\2"),
        (r"^([0-9]+)[\s#]+([0-9]+[dw][0-9f%].*)", r"\1x \2"),
        (rf"(?<!\w)({DIE}(?:k[hl]?[0-9]+)?(?:\s*[-+]\s*[0-9]+\b)*)", r"\1"),
    )
    for pattern, spelling in rewritings:
        if match := re.search(pattern, line, re.IGNORECASE):
            return Refused(
                _(
                    "{text} is not dice. Start with the dice, as in {spelling}.",
                    text=cited(line),
                    spelling=match.expand(spelling)[:60],
                )
            )
    return Refused(_("{text} is not dice. Try 3d6, 4dF+2, 2d20kh1 or 5d6>=4.", text=cited(line)))
