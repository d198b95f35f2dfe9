"""Finds fifth-edition blocks in Markdown or HTML, in the layouts of 2014 and 2024."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from pasch_rules.core.game import Game
from pasch_sessions.documents.characters.vocabulary import bare_heading, is_prose
from pasch_sessions.documents.markdown.blocks import Line
from pasch_sessions.documents.stat_blocks import fields
from pasch_sessions.documents.stat_blocks.attacks import ATTACK
from pasch_sessions.documents.stat_blocks.fields import label_of, labelled_parts
from pasch_sessions.documents.stat_blocks.figures import Figures, StatBlock, fill_block
from pasch_sessions.documents.stat_blocks.visible_lines import (
    VisibleLines,
    is_creature_name,
    join_paragraphs,
    name_in,
)

_SIZE = "(?:tiny|small|medium|large|huge|gargantuan|winzig|klein|mittelgroß|groß|riesig|gigantisch)"
_TYPES = (
    "aberration|beast|celestial|construct|creature|dragon|elemental|fey|fiend|giant|humanoid|"
    "monstrosity|ooze|plant|swarm|undead"
)
# The line below the name: `Large beast, unaligned`.
_MAYBE_A_KIND = re.compile(rf"{_SIZE}(?:e[rs]?)?\b.{{0,100}}", re.IGNORECASE)
_SURELY_A_KIND = re.compile(rf"{_SIZE}(?:.*, |,? (?:or \w+ )?(?:{_TYPES})\b)", re.IGNORECASE)
# A short sheet has AC and HP too, but none of these.
_ONLY_IN_A_BLOCK = re.compile(
    r"^(?:Speed|Bewegungsrate)\W+\d+ ?(?:ft|feet|m)\b|^(?:Challenge|Herausforderung)|\bXP\b.*\)"
    r"|\b\d+ \([+\-−–] ?\d+\)"
)
_LEAD = re.compile(r"[A-ZÄÖÜ][\w'’-]*(?: [\w'’-]+){0,5}(?: \([^()]*\))?\. +[A-ZÄÖÜ(+]")
# How many lines may part the armour class from the hit points.
_NEAR = 8


def find_blocks(game: Game, page: VisibleLines) -> Iterator[StatBlock]:
    """Yield a block for each place where an armour class stands near hit points."""
    starts = list(_starts(page))
    named = [_name_above(page, start) for start in starts]
    stops = [top for _name, top in named[1:]] + [len(page.lines)]
    for start, (name, top), stop in zip(starts, named, stops, strict=False):
        lines = page.lines[top : _end(page, top, start, stop)]
        if not lines[0].level:
            lines = _without_trailing_prose(lines)
        if not _is_a_block(lines):
            continue
        body = lines[1:] if name_in(lines[0]) == name else lines
        block = StatBlock(name, lines[0].number, lines[-1].number)
        if not any(_SURELY_A_KIND.match(x.text) or label_of(x.text) == "challenge" for x in body):
            # A hero's sheet may be laid out like a monster's.
            block = block._replace(role="likely a foe")
        yield fill_block(game, block, partial(_read, body))


def _starts(page: VisibleLines) -> Iterator[int]:
    """Yield the index of each block's first line of figures."""
    seen: dict[str, int] = {}
    last = -1
    for index, line in enumerate(page.lines):
        if not page.is_free(index) or not label_of(line.text) or _is_rules_text(page.lines, index):
            continue
        labels = {key for key, _text in labelled_parts(_with_row_below(page.lines, index))}
        seen = {key: at for key, at in seen.items() if index - at <= _NEAR}
        seen |= dict.fromkeys(labels & {"armor_class", "hit_points"}, index)
        # A block that lacks one of the two must still be named as such.
        is_lone = seen and index and _SURELY_A_KIND.match(page.lines[index - 1].text)
        if (len(seen) == 2 or is_lone) and min(seen.values()) != last:
            last = min(seen.values())
            yield last
        if len(seen) == 2:
            seen = {}


def _is_rules_text(lines: Sequence[Line], index: int) -> bool:
    """Return whether a label only heads an explanation, as in `Hit Points. An object has …`."""
    is_title = lines[index].level and index + 1 < len(lines) and is_prose(lines[index + 1].text)
    return bool(is_title or re.match(r"\D+\. \D", lines[index].text))


def _with_row_below(lines: Sequence[Line], index: int) -> str:
    """Return the line's text. A table's header of labels gets the values of the row below."""
    line = lines[index]
    if line.kind != "row" or index + 1 == len(lines):
        return line.text
    header, below = (one.text.split(" | ") for one in lines[index : index + 2])
    if (
        len(header) > 1
        and len(header) == len(below)
        and all(map(fields.LABEL.fullmatch, header[:2]))
    ):
        return " | ".join(f"{label} {value}" for label, value in zip(header, below, strict=True))
    return line.text


def _name_above(page: VisibleLines, start: int) -> tuple[str, int]:
    """Return the block's name, and the index of its first line."""
    top = start
    for index in page.above(start):
        line = page.lines[index]
        is_field = (label_of(line.text) and not line.level) or fields.is_abilities(line.text)
        if is_field or _is_kind(line, page.lines[index + 1]):
            top = index
        elif not line.level and is_creature_name(line) and not _is_subtitle(page.lines, index):
            return name_in(line), index
        else:
            break
    heading = page.heading_above(top)
    if heading is None:
        return page.title, top
    between = page.lines[heading + 1 : top]
    if any(label_of(line.text) == "hit_points" for line in between):
        # The heading is the name of an earlier block.
        return "", top
    is_scene = len(between) > 6 or any(line.quote != page.lines[heading].quote for line in between)
    return name_in(page.lines[heading]), top if is_scene else heading


def _is_kind(line: Line, below: Line) -> bool:
    """Return whether the line is like `Large beast, unaligned`, and no name such as `Huge Bob`."""
    if not _MAYBE_A_KIND.fullmatch(line.text) or _MAYBE_A_KIND.fullmatch(below.text):
        return False
    return not line.level or "," in line.text


def _is_subtitle(lines: Sequence[Line], index: int) -> bool:
    """Return whether the line describes the block that the heading right above it names."""
    line = lines[index]
    is_italic = re.match(r"[*_][^*_]|<(?:em|i)>", line.source)
    under_heading = index > 0 and lines[index - 1].level
    has_kind = _MAYBE_A_KIND.fullmatch(lines[index + 1].text)
    return bool(is_italic or (under_heading and not line.bold and not has_kind))


def _end(page: VisibleLines, top: int, start: int, stop: int) -> int:
    """Return the index after the block's last line. The next block begins at `stop`.

    Its actions may stand further down in its section, as below an info box or some lore.
    """
    end = page.end_of(start, partial(_goes_on, page.lines, start, stop))
    if any(ATTACK.search(line.text) for line in page.lines[start:end]):
        return end
    for index in filter(page.is_free, range(end, stop)):
        line = page.lines[index]
        if (line.level or line.bold) and fields.ACTIONS.fullmatch(bare_heading(line.text)):
            return page.end_of(index, partial(_goes_on, page.lines, index, stop))
        if 0 < line.level <= (page.lines[top].level or 6) and not _is_part(line.text):
            break
    return end


def _goes_on(lines: Sequence[Line], start: int, stop: int, index: int) -> bool:
    """Return whether the line at `index` still belongs to the block."""
    line = lines[index]
    if index >= stop:
        return False
    if line.level:
        below = lines[index + 1].text if index + 1 < stop else ""
        return _is_part(line.text) or bool(ATTACK.match(below) or fields.is_abilities(below))
    if bool(line.quote) != bool(lines[start].quote):
        return False
    return line.quote == lines[index - 1].quote or _is_part(line.text) or _has_lead(line)


def _is_part(text: str) -> bool:
    return bool(fields.is_section(text) or label_of(text) or fields.is_abilities(text))


def _has_lead(line: Line) -> bool:
    """Return whether the line starts with the name of a trait or an action."""
    return bool(line.bold or _LEAD.match(line.text))


def _without_trailing_prose(lines: list[Line]) -> list[Line]:
    """Return the lines up to the last paragraph that is plainly the block's own."""
    own = [x for x in lines if _is_part(x.text) or _has_lead(x) or ATTACK.search(x.text)]
    return [line for line in lines if not own or line.block <= own[-1].block]


def _is_a_block(lines: Sequence[Line]) -> bool:
    """Return whether the lines are a block, and neither a short sheet nor a block of one line."""
    if len(labelled_parts(lines[-1].text)) > 1 and "," in lines[-1].text and len(lines) < 3:
        return False
    signs = (_ONLY_IN_A_BLOCK.search, ATTACK.search, _SURELY_A_KIND.match)
    return any(sign(line.text) for line in lines for sign in signs)


def _begins_a_paragraph(line: Line, before: str) -> bool:
    if _is_part(line.text) or fields.is_section(before) or line.source.startswith("<p"):
        return True
    if label_of(before):
        return not before.endswith((",", ";")) and not line.text[0].islower() and _has_lead(line)
    is_finished = before.endswith((".", ":", ")")) or fields.is_abilities(before)
    is_list_of_spells = re.match(r"(?:Cantrips|At will|\d\w* level|\d/day)", line.text, re.I)
    return bool(is_list_of_spells) or (_has_lead(line) and (is_finished or bool(line.bold)))


def _read(lines: Sequence[Line]) -> Figures:
    joined, index = [], 0
    while index < len(lines):
        joined.append(lines[index]._replace(text=_with_row_below(lines, index)))
        index += 1 if joined[-1] == lines[index] else 2
    return fields.read_paragraphs(join_paragraphs(joined, _begins_a_paragraph))
