"""Cuts rolls and formulas into tokens. Patterns compile at first use, to keep the start quick."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, either, plain_minus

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
_NUMBER_WORDS = (
    *("one|eins|einen", "two|zwei", "three|drei", "four|vier", "five|fünf"),
    *("six|sechs", "seven|sieben", "eight|acht", "nine|neun", "ten|zehn"),
)
NUMBER = rf"(?:[0-9]+|{'|'.join(_NUMBER_WORDS)})"
_AMOUNT = rf"{NUMBER}\b(?!\s*(?:times|mal|x)\b)"
HIGHEST = r"highest|best|largest|(?:höchste|hoechste|beste|größte)[nrs]?"
LOWEST = r"lowest|worst|smallest|(?:niedrigste|schlechteste|kleinste)[nrs]?"
_IN_WORDS = rf"""(?ix),?\s+(?:(?P<keep>keep|behalte)|drop|streiche|ohne(?!\s+[0-9]))
    (?:\s+(?:the|die|den|das))?
    (?:\s+(?P<before>{_AMOUNT}))?
    (?:\s+(?:(?P<high>{HIGHEST})|(?P<low>{LOWEST}))\b(?:\s+(?P<after>{_AMOUNT}))?
      | (?(before)(?!\s*\w)|(?!)))
    (?:\s+(?:dice|die|würfel)\b)?
"""


class DiceToken(NamedTuple):
    """A piece of a line: `kind` is a group of the pattern, and `text` its plain spelling."""

    kind: str
    text: str
    start: int
    end: int


def tokenize_dice(line: str) -> list[DiceToken]:
    """Return the tokens of a line. Dice take their modifiers with them, however spelt."""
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
        tokens.append(DiceToken(kind, text, match.start(), at))
    return tokens


def spelled(tokens: Iterable[DiceToken]) -> str:
    """Return the tokens as one text, in which only `and` and `or` have spaces around them."""
    return "".join(f" {t.text} " if t.kind == "joining" else t.text for t in tokens)


def plain_sign(text: str) -> str:
    return text.replace("≥", ">=").replace("≤", "<=")


def number_in(text: str) -> int:
    """Return the first number, in digits or as a word, or else 0."""
    if digits := re.search("[0-9]{1,20}", text):
        return int(digits[0])
    numbered = enumerate(_NUMBER_WORDS, 1)
    return next((n for n, words in numbered if re.search(rf"(?i)\b(?:{words})(?:mal)?\b", text)), 0)


def _spaced_modifier(line: str, at: int, count: str) -> tuple[str, int] | None:
    """Return the short spelling and the end of a modifier that follows dice after a space."""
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
        number = str(number_in(match["before"] or match["after"] or "1"))
        if match["keep"]:
            return ("kl" if match["low"] else "kh") + number, match.end()
        return ("dh" if match["high"] else "dl") + number, match.end()
    return None


class Unclear(Refused):
    """A refusal that offers other spellings. With `compares`, they are a count and a test."""

    def __init__(self, reason: str, *spellings: str, compares: bool = False) -> None:
        self.reason, self.spellings, self.compares = reason, spellings, compares
        advice = ""
        if compares:
            counting, testing = spellings
            advice = _(
                "{counting} counts dice, {testing} tests the total.",
                counting=counting,
                testing=testing,
            )
        elif spellings:
            advice = _("Write {spellings}.", spellings=either(spellings))
        super().__init__(f"{reason} {advice}".strip())

    def within(self, before: str, after: str = "") -> "Unclear":
        """Return the refusal with the rest of the line around each spelling."""
        whole = (before + spelling + after for spelling in self.spellings)
        return Unclear(self.reason, *whole, compares=self.compares)


def unclear(text: str, *spellings: str) -> Unclear:
    """Return the refusal of a text that could mean several things."""
    return Unclear(_("{text} is unclear.", text=cited(text)), *spellings)
