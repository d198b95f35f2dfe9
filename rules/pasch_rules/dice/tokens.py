"""Cuts dice notation into tokens. The patterns compile at first use, to keep the start quick."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pasch_rules.text import plain_minus

DIE = r"(?P<count>[0-9]*)[dw](?P<sides>[0-9]+|f|%)"
_CONDITION = r"(?:\s*(?:[<>]=?|[≤≥])\s*)?-?[0-9]+"
# To Avrae, k>3 keeps the faces above 3.
_KEEP = r"(?!k[<>][0-9])(?:k[hl]?|d[hl])(?:[0-9]+|(?![a-z])|(?=cs|r[or]))"
MODIFIER = rf"{_KEEP}|d[0-9]+|!|(?:ro|rr|cs){_CONDITION}"
_TOKEN = rf"""(?ix)
    (?P<quoted>"(?:[^"]|"")*"|[„“][^„“”]*[“”])
  | (?P<note>\[(?=[^][]*[^\W\d])[^][]*\])
  | (?P<comment>\#.*)
  | (?P<dice>(?!df(?!k[hl0-9]|k\b|d[hl0-9]|r[or]|cs)[a-z]){DIE}(?:{MODIFIER})*)
  | (?P<ordinal>[0-9]+(?:(?:st|nd|rd|th)\b|\.(?=\s+[^\W\d])))
  | (?P<number>[0-9]+)
  | (?P<arrow>-+>)
  | (?P<comparison>[<>]=?|[≤≥])
  | (?P<operator>[-+*/×÷＋∗] | ·(?=[0-9]) | [—‐‑－](?=[0-9])
      | (?:x|plus|minus|times|mal|divided\ by|geteilt\ durch)(?=\s*(?:[0-9]|\([0-9dw]|[dw][0-9])))
  | (?P<open>\() | (?P<close>\))
  | (?P<word>[^\W\d]\w*)
  | (?P<other>\S)
"""
_PLAIN = {
    **dict.fromkeys(("plus", "＋"), "+"),
    **dict.fromkeys(("minus", *"—‐‑－"), "-"),
    **dict.fromkeys(("×", "∗", "·", "x", "times", "mal"), "*"),
    **dict.fromkeys(("÷", "divided by", "geteilt durch"), "/"),
}

# After a space a modifier needs its number: KL is an attribute, and d20 a second roll.
_SPACED = rf"""(?ix)\s+(
    (?:(?:k[hl]?|d[hl])[0-9]+|d1|(?:ro|rr|cs){_CONDITION})(?:{MODIFIER})*(?!\w)
  | (?!(?-i:KL))(?:k[hl]?|d[hl])\s+[0-9]+(?!\s*\w)
  | !(?=\s*(?:$|[-+*/\#]))
)"""
_ONE_OF_TWO = r"\s+(kh|kl|KH)(?!\w)"
NUMBER_WORDS = (
    *("one|eins|einen", "two|zwei", "three|drei", "four|vier", "five|fünf"),
    *("six|sechs", "seven|sieben", "eight|acht", "nine|neun", "ten|zehn"),
)
_NUMBER = rf"(?:[0-9]+|{'|'.join(NUMBER_WORDS)})\b(?!\s*(?:times|mal|x)\b)"
HIGHEST = r"highest|best|largest|(?:höchste|hoechste|beste|größte)[nrs]?"
LOWEST = r"lowest|worst|smallest|(?:niedrigste|schlechteste|kleinste)[nrs]?"
_IN_WORDS = rf"""(?ix),?\s+(?:(?P<keep>keep|behalte)|drop|streiche|ohne(?!\s+[0-9]))
    (?:\s+(?:the|die|den|das))?
    (?:\s+(?P<before>{_NUMBER}))?
    (?:\s+(?:(?P<high>{HIGHEST})|(?P<low>{LOWEST}))\b(?:\s+(?P<after>{_NUMBER}))?
      | (?(before)(?!\s*\w)|(?!)))
    (?:\s+(?:dice|die|würfel)\b)?
"""


class Token(NamedTuple):
    """`kind` names a group of the pattern, and `text` is the plain spelling of what was typed."""

    kind: str
    text: str
    start: int
    end: int


def tokenize(line: str) -> list[Token]:
    line = plain_minus(line)
    tokens, at, pattern = [], 0, re.compile(_TOKEN)
    while match := pattern.search(line, at):
        kind, text, at = str(match.lastgroup), match[0], match.end()
        if kind == "dice":
            while spaced := _spaced_modifier(line, at, match["count"]):
                text, at = text + spaced[0], spaced[1]
        if kind in ("dice", "comparison"):
            text = "".join(text.split())
        elif kind == "operator":
            text = _PLAIN.get(text.lower(), text)
        tokens.append(Token(kind, text, match.start(), at))
    return tokens


def spelled(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens)


def plain_sign(text: str) -> str:
    return text.replace("≥", ">=").replace("≤", "<=")


def _spaced_modifier(line: str, at: int, count: str) -> tuple[str, int] | None:
    """The modifier that follows dice after a space, in its short spelling, and where it ends."""
    if not line[at : at + 1].isspace() and not line.startswith(",", at):
        return None
    # Most dice are followed by a sum, and the patterns below are slow to compile.
    if line[at:].lstrip().startswith(("+", "-")):
        return None
    if match := re.compile(_SPACED).match(line, at):
        return match[1], match.end()
    if count == "2" and (match := re.compile(_ONE_OF_TWO).match(line, at)):
        return match[1], match.end()
    if match := re.compile(_IN_WORDS).match(line, at):
        number = (match["before"] or match["after"] or "1").lower()
        for digit, words in enumerate(NUMBER_WORDS, 1):
            if number in words.split("|"):
                number = str(digit)
        if match["keep"]:
            return ("kl" if match["low"] else "kh") + number, match.end()
        return ("dh" if match["high"] else "dl") + number, match.end()
    return None
