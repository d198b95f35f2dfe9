"""Small things about text that every part needs."""

import re
import unicodedata
from collections.abc import Iterable

from pasch_rules import limits
from pasch_rules.language import _
from pasch_rules.refusal import Refused

# Colour codes, controls, line separators, direction overrides, half characters: none is text.
_UNPRINTABLE = re.compile(
    r"\x1b\[[0-9;]{0,30}m|"
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff\ufffe\uffff]"
)
_SPACES = str.maketrans(dict.fromkeys("\t\n\r\u00a0\u202f", " "))
_MINUS = str.maketrans(dict.fromkeys("−–", "-"))
_WHOLE = re.compile(r"([+-]?) ?([0-9]{1,15})(?:[.,]0{1,2})?")
# A spreadsheet would run a cell that starts like this. Export guards it, and import undoes that.
FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")


def clean(text: str) -> str:
    """Return users' text without what is unsafe to keep or to send to a terminal."""
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text.translate(_SPACES)))


def must_fit_a_line(length: int) -> None:
    if length > limits.LINE:
        raise Refused(
            _("A line has at most {most} characters, not {n}.", most=limits.LINE, n=length)
        )


def plain_minus(text: str) -> str:
    return text.translate(_MINUS)


def whole_number(text: str) -> int | None:
    """Read a whole number such as `+1`, `−1` or a spreadsheet's `1,0`, or else return None."""
    match = _WHOLE.fullmatch(plain_minus(text).strip())
    return int(match[1] + match[2]) if match else None


def signed(number: int) -> str:
    return f"{number:+d}" if number else "0"


def cited(text: str) -> str:
    """Quote something that the GM typed, cut short for a one-line message."""
    return _("“{text}”", text=text if len(text) <= 30 else text[:29] + "…")


def listing(names: Iterable[str], most: int = 8) -> str:
    shown = list(names)
    if len(shown) > most:
        return _(
            "{names} and {n} more", names=", ".join(shown[: most - 1]), n=len(shown) - most + 1
        )
    return ", ".join(shown)


def either(names: Iterable[str]) -> str:
    *others, last = names
    if len(others) > 6:
        return listing([*others, last], 6)
    return _("{others} or {last}", others=", ".join(others), last=last) if others else last


def dotted(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def percent(chance: float) -> str:
    """Return a chance in percent. 0 % and 100 % are kept for what is certain."""
    if 0 < chance < 0.01:
        return "<1 %"
    if 0.99 < chance < 1:
        return ">99 %"
    return f"{chance * 100:.0f} %"


def decimal(number: float, sign: str = "") -> str:
    whole, tenths = f"{round(number, 1) + 0.0:{sign}.1f}".split(".")
    return _("{whole}.{tenths}", whole=whole, tenths=tenths)
