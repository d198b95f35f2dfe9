"""Text and Markdown notes: `Name: sheet` lines under headings for the sides."""

import re
from collections.abc import Iterator

from pasch_rules import Refused, limits
from pasch_rules.core.table import Side
from pasch_rules.features.roster.arrivals import Draft
from pasch_rules.language import _
from pasch_rules.parsing.tokens import tokenize, unquote
from pasch_rules.text import cited, clean
from pasch_sessions.importing.roster import Roster, naming, side_named

_BULLET = re.compile(r"(?:[-*+•–]|[0-9]{1,3}[.)]) +(?:\[[ xX]\] +)?")
_EMPHASIS = re.compile(r"(\*\*|__|\*|_|`)(.{1,200}?)\1")
_HEADING = re.compile(r"(#{1,6}) *(.*)")
_RULE = re.compile(r"[-=_*~` ]{3,}")


def _plain(line: str) -> tuple[str, bool]:
    """A line without its bullet and the emphasis around its start, and whether it had a bullet."""
    bullet = _BULLET.match(line)
    line = line[bullet.end() :] if bullet else line
    if emphasis := _EMPHASIS.match(line):
        line = emphasis[2] + line[emphasis.end() :]
    return line, bool(bullet)


def _joined(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Lines that say something. One that ends in a comma may go on in the next."""
    start, indent, whole = 0, 0, ""
    for number, raw in enumerate(map(clean, lines), 1):
        if not (line := raw.strip()) or _RULE.fullmatch(line):
            continue
        depth = len(raw) - len(raw.lstrip())
        new = bool(line[0] == "#" or side_named(line) or _BULLET.match(line))
        new = new or (":" in line and depth < indent + 2)
        if whole.endswith(",") and not new and len(whole) < limits.LINE:
            whole += " " + line
            continue
        if whole:
            yield start, whole
        start, indent, whole = number, depth, line
    if whole:
        yield start, whole


def _split(line: str) -> tuple[str, str] | None:
    colon = next((token for token in tokenize(line) if token.is_word(":")), None)
    return (unquote(line[: colon.start]), line[colon.end :].strip()) if colon else None


def _is_sheet(roster: Roster, text: str) -> bool:
    try:
        return bool(roster.game.sheet.read(text))
    except Refused:
        return False


def read(roster: Roster, lines: list[str]) -> None:
    said = [(number, *_plain(line)) for number, line in _joined(lines)]
    has_sides = any(side_named(_plain(line.strip("# "))[0]) for _number, line, _bullet in said)
    side: Side | None = None
    level = 0
    for number, line, bullet in said:
        heading = _HEADING.fullmatch(line)
        if named := side_named(_plain(line.strip("# "))[0]):
            side, level = named, len(heading[1]) if heading else 6
            continue
        if heading:
            side = None if len(heading[1]) <= level else side
            continue
        place, parts = _("Line {n}: {cause}", n=number, cause=""), _split(line)
        with naming(place):
            if side is None and not (parts and _is_sheet(roster, parts[1])):
                # Above the first character it is a title. Later it may be a sheet with a slip.
                if parts and not has_sides and (roster.drafts or bullet or "," in parts[1]):
                    roster.game.sheet.read(parts[1])
                roster.skipped.append(cited(line))
            elif side is None and has_sides:
                raise Refused(_("{name} stands under no heading for a side.", name=cited(line)))
            elif parts is None and not bullet and not _is_sheet(roster, line):
                roster.skipped.append(cited(line))
            elif parts is None and (not bullet or "," in line or _is_sheet(roster, line)):
                raise Refused(_("{text} needs a colon after the name.", text=cited(line)))
            else:
                name, sheet = parts or (line, "")
                roster.add(Draft(name, "party", roster.game.sheet.read(sheet), source=place), side)
