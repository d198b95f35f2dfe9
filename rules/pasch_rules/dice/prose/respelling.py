"""Turns a refused line from another roller or a book into pasch's spelling, to be offered."""

import re
import unicodedata
from collections.abc import Callable

_LONGEST = 200
_DICE = r"[0-9]*[dw](?:[0-9]+|f\b|%)"
_OPPOSITE = {"<": ">", ">": "<"}


def _rounded(match: re.Match[str]) -> str:
    divisor = int(match[3])
    added = divisor - 1 if match[1].lower() == "ceil" else divisor // 2
    return f"({match[2]}+{added})/{divisor}"


# Each is applied to what the ones before it have left.
_REWRITINGS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    # Chat commands, and inline rolls
    (r"^\[\[(.*)\]\]", r"\1"),
    (r"^(?:[/!][a-z]+|output)\s+", ""),
    # Roll20, Foundry and Avrae
    (r"^floor\(([^()]*)\)$", r"\1"),
    (r"floor\(", "("),
    (r"(ceil|round)\(([^/]*)/\s*([0-9]{1,6})\)", _rounded),
    (r"[{(]1?(d[0-9]+)([-+ 0-9]*),\s*1?\1\2[})](k[hl]?)1?", r"2\1\g<3>1\2"),
    ("//", "/"),
    # AnyDice
    (r"\[(h|l)(?:igh|ow)est\s+([0-9]+)\s+of\s+([0-9]+d[0-9]+)\]", r"\3k\1\2"),
    (r"(?:([0-9]+)d)?\[explode\s+1?(d[0-9]+)\]", r"\1\2!"),
    (r"\[count\s+([0-9]+)\s+in\s+([0-9]+d[0-9]+)\]", r"\2cs\1"),
    (r"^1@([0-9]+d[0-9]+)", r"\1kh1"),
    # Dice Maiden
    (rf"^([0-9]+)[\s#]+(?=[0-9]){_DICE}", lambda match: re.sub(r"[\s#]+", "x ", match[0])),
    # Books
    (rf"^[0-9]+\s+\(({_DICE}[^()]*)\)", r"\1"),
    (rf"([0-9])(?=\({_DICE})", r"\1*"),
    (r"(?<=[0-9])[,. ](?=000\b)", ""),
    (r"(?<=[0-9])\s*:\s*(?=[1-9]\b)", "/"),
    (rf"({_DICE})\s*-\s*(?:(l)(?:owest)?|(h)(?:ighest)?)\b", r"\1d\2\g<3>1"),
    (r"\b(2[dw][0-9]+)([hl])\b", r"\1k\g<2>1"),
    (r"(?<=[dw])00\b", "100"),
    (r"(?<=[<>=≤≥])\s*(?:dc|ac|tn|sg)\s*(?=[0-9])", ""),
    (r"^([0-9]+)\s*([<>])(=?)\s*(.*)", lambda m: f"({m[4]}){_OPPOSITE[m[2]]}{m[3]}{m[1]}"),
    # Spaces too many or too few, and dice without their sides
    (r"^([0-9]*)\s*([dw])\s+(?=[0-9])", r"\1\2"),
    (r"((?:^|[-+*(])\s*[0-9]+)\s+(?=[dw][0-9%])", r"\1"),
    (r"^([0-9]*[dw])(?=$|[-+\s])", r"\g<1>6"),
    (r"([-+*x]\s*[0-9]+)(?![dw]f)([^\W\d]{2,})\b", r"\1 \2"),
    (r"(?<=[0-9f%])\s+-\s+(?=[^\W\d]{4})", " # "),
    # A label comes after the dice
    (rf"^\(?(?!\w+mal\b)([^\W\d]{{2,}}(?: [^\W\d]+)*)[):]?\s+({_DICE}.*)", r"\2 \1"),
)


def respelled(line: str) -> tuple[str, str] | None:
    """The first part that had to change, and the whole line as it might be read."""
    if len(line) > _LONGEST:
        return None
    spelling = line if "²" in line else unicodedata.normalize("NFKC", line)
    parts = []
    for pattern, replacement in _REWRITINGS:
        if match := re.search(pattern, spelling, re.IGNORECASE):
            parts.append(_whole_words(match))
            spelling = re.sub(pattern, replacement, spelling, flags=re.IGNORECASE)
    return (parts[0] if parts else line, spelling) if spelling != line else None


def _whole_words(match: re.Match[str]) -> str:
    line, start, end = match.string, match.start(), match.end()
    if match[0][-1:].isspace() and start == 0 and not match[0][0].isdigit():
        return match[0].strip()
    return line[line.rfind(" ", 0, start) + 1 : end] + line[end:].partition(" ")[0]
