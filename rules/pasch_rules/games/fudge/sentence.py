"""A sheet written as a sentence: `Riding (good) and she has a weakness for her feather bed`."""

import re

from pasch_rules.core.sheet import split_sheet

_AND = r"(?:und|and|sowie)\s+"
_LEADING_AND = re.compile(_AND, re.IGNORECASE)
# Only after a rank does it start the next trait: `Lug und Trug +2` is one.
_AND_AFTER_RANK = re.compile(rf"(?:(?<=\))|(?<=[+\-−–][0-9]))\s+{_AND}", re.IGNORECASE)
_BECAUSE = r"(?:weil|denn|because|since)\s"
_WEAKNESS = re.compile(
    r"(?:(?:\S+\s+){0,2}(?:hat|has|have)\s+)?(?:(?:eine|a)\s+)?"
    r"(?:weakness|schw(?:ä|ae|a)che)\s+(?:for|f(?:ü|ue|u)r)\s+"
    r"(?:(?:(?:ihr|sein)(?:en?)?|her|his|their|its)\s+)?"
    rf"(?P<name>.+?)(?:\s[–—-]\s+[^\W0-9].*|\s{_BECAUSE}.*)?",
    re.IGNORECASE,
)
_ENDS_IN_RANK = re.compile(r"(?:[0-9]|\)|\s(?:poor|schlecht))$", re.IGNORECASE)
_LONGEST = 400


def weakness_in(part: str) -> str | None:
    """What someone has a weakness for. With a rank behind it, all of that is a trait's name."""
    found = _WEAKNESS.fullmatch(part) if len(part) <= _LONGEST else None
    return found["name"] if found and not _ENDS_IN_RANK.search(part) else None


def listed(text: str) -> list[str]:
    """The part of each trait, without the "and" before it or the clause that explains it."""
    parts: list[str] = []
    for part in split_sheet(text):
        if parts and weakness_in(parts[-1]) and re.match(_BECAUSE, part, re.IGNORECASE):
            continue
        if parts and (lead := _LEADING_AND.match(part)):
            part = part[lead.end() :]
        parts += [part] if '"' in part else _AND_AFTER_RANK.split(part)
    return parts
