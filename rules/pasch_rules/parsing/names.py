"""How a few typed letters find a name."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from pasch_rules import limits
from pasch_rules.language import _
from pasch_rules.refusal import Refused

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_ALIKE = str.maketrans({"’": "'", "‘": "'", "–": "-", "−": "-", "_": " ", '"': " "})
_WORD = re.compile(r"[0-9]+|[^\W0-9]+|\S")
_NUMBERED = re.compile(r"(.*[^0-9 ]) ?([1-9][0-9]{0,8})")
# Hangul's fillers and Braille's empty cell.
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0\u2800"

EXACT, START, LOOSE = range(3)


T = TypeVar("T", covariant=True)


class Option(NamedTuple, Generic[T]):
    """Something that can be named. The first name is the one shown."""

    names: tuple[str, ...]
    value: T
    label: str = ""


@lru_cache(maxsize=8192)
def spellings(name: str) -> tuple[str, str, str]:
    """Return `Krümel` as ` kruemel`, as ` krumel`, and with every ae, oe and ue shortened.

    Each word follows a space, so that finding the start of a word is a substring test. A number
    ends in a dot, so that 1 is no start of 10.
    """
    lower = unicodedata.normalize("NFC", name).casefold().translate(_ALIKE)
    long, short = _words(lower.translate(_UMLAUTS)), _words(lower)
    return long, short, re.sub(r"([aou])e", r"\1", short)


def _words(text: str) -> str:
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    words = [f" {word}." if word.isdigit() else f" {word}" for word in _WORD.findall(bare)]
    return "".join(words) or f" {text}"


def same(one: str, other: str) -> bool:
    return is_one_of(one, (other,))


def is_one_of(text: str, names: Iterable[str]) -> bool:
    long, short, _loose = spellings(text)
    return any(long == keys[0] or short == keys[1] for keys in map(spellings, names))


def numbered(name: str) -> tuple[str, int | None]:
    """Split a name such as `Wolf 2` into its stem and its number."""
    match = _NUMBERED.fullmatch(name)
    return (match[1], int(match[2])) if match else (name, None)


def fit(typed: str, name: str) -> int | None:
    """Return how well `typed` names `name`: EXACT, START, LOOSE or not at all."""
    mine, theirs = spellings(typed), spellings(name)
    if mine[0] == theirs[0] or mine[1] == theirs[1]:
        return EXACT
    if mine[0] in theirs[0] or mine[1] in theirs[1]:
        return START
    if mine[2] in theirs[2]:
        return LOOSE
    if typed[-1:].isdigit() and name[-1:].isdigit():
        (start, number), (stem, own) = numbered(typed), numbered(name)
        if number is not None and number == own and fit(start, stem) is not None:
            return START
    return None


@lru_cache(maxsize=8192)
def _best_fit(typed: str, names: tuple[str, ...]) -> int | None:
    return min((tier for name in names if (tier := fit(typed, name)) is not None), default=None)


def find(typed: str, options: Iterable[Option[T]]) -> tuple[list[Option[T]], bool]:
    """Return the options that fit best, and whether they fit exactly."""
    tiers: tuple[list[Option[T]], ...] = ([], [], [])
    for option in options:
        if (tier := _best_fit(typed, option.names)) is not None:
            tiers[tier].append(option)
    return tiers[EXACT] or tiers[START] or tiers[LOOSE], bool(tiers[EXACT])


def similar(typed: str, names: Sequence[str]) -> list[str]:
    """Return the names that a typo may have meant, judged by whole names and by their starts."""
    wanted = spellings(typed[: limits.NAME])[1].strip()
    keys: dict[str, str] = {}
    for name in names:
        whole = spellings(name)[1].strip()
        for key in (whole, whole[: max(len(wanted), 4)], *whole.split()):
            keys.setdefault(key, name)
    return list(dict.fromkeys(keys[key] for key in get_close_matches(wanted, keys, cutoff=0.7)))


def _is_visible(character: str) -> bool:
    """Return whether a character shows on its own, which controls, marks and spaces do not."""
    is_blank = unicodedata.category(character).startswith(("Cc", "Cf", "M", "Z"))
    return not is_blank and character not in _BLANK_LETTERS


def checked_name(name: str) -> str:
    if not any(map(_is_visible, name)):
        raise Refused(_("The name is missing."))
    if len(name) > limits.NAME:
        raise Refused(
            _("A name has at most {most} characters, not {n}.", most=limits.NAME, n=len(name))
        )
    return name
