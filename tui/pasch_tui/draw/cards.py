"""One character in the roster, in as much detail as there is room for."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from pasch_rules.core.sheet import split_sheet
from pasch_rules.display.elements import Card, Skill
from pasch_rules.text import dotted
from pasch_tui.draw.lines import Line, fitted, flowed, indented, padded, shorten, size, wrapped
from pasch_tui.draw.tracks import MOST_BOXES, TrackColumns, boxes, in_a_row, other_tracks

HEAD, BADGES, REMARKS, SHEET, FULL = range(5)
_SHORTEST_NAME = 10
_SKILL_WIDTH = 18


class Columns(NamedTuple):
    width: int
    name: int
    boxes: int
    figures: int
    several: TrackColumns | None = None

    @classmethod
    def of(cls, cards: Sequence[Card], width: int) -> "Columns":
        capacity = max(card.track.capacity for card in cards)
        figures = 2 * len(str(capacity)) + 1
        boxes = min(capacity, MOST_BOXES, width // 3)
        longest = max(cell_len(card.name) for card in cards)
        if len(in_a_row(cards[0])) > 1:
            several = TrackColumns.of(cards, width - min(longest, _SHORTEST_NAME) - 2)
            return cls(width, max(min(longest, width - several.width - 2), 3), 0, 0, several)
        return cls(width, max(min(longest, width - boxes - figures - 4), 3), boxes, figures)


def _head(card: Card, columns: Columns, changed: bool) -> Line:
    left, capacity = card.track
    mark = "?" if card.asked else "*" if changed else "▸" if card.active else " "
    tone = "key" if card.asked else "warn" if changed else "dim" if card.off_stage else "bold"
    name = [
        (mark, "contest" if mark == "▸" else tone),
        (padded(card.name, columns.name) + " ", tone),
    ]
    if columns.several:
        return [*name, *columns.several.line(card)]
    track = boxes(card.track, columns.boxes)
    return [
        *name,
        *track,
        (" " * (columns.boxes - size(track)), ""),
        (f"{left}/{capacity}".rjust(columns.figures + 1), ""),
    ]


def _skill(skill: Skill, width: int) -> Line:
    tail = boxes(skill.track, 4) if skill.track else [(skill.rank, "dim")]
    return [
        (f"{skill.number or ' '} ", "key"),
        (padded(skill.name, width - 7) + " ", "" if skill.track else "dim"),
        *tail,
        (" " * (4 - size(tail)), ""),
    ]


def _skills(skills: Sequence[Skill], width: int) -> list[Line]:
    wanted = max(max(cell_len(skill.name) for skill in skills) + 7, 10)
    count = max((width + 1) // (wanted + 1), min((width + 1) // _SKILL_WIDTH, 2), 1)
    each = min(wanted, (width + 1) // count - 1)
    ordered = sorted(skills, key=lambda skill: skill.number is None)
    return flowed((_skill(skill, each) for skill in ordered), width, (" ", ""))


def _in_pieces(pieces: Sequence[str], width: int, gap: str, tone: str) -> list[Line]:
    """Lines that break between the pieces where they can."""
    chunks = (line for piece in pieces for line in wrapped(piece, width, tone))
    return flowed(chunks, width, (gap, tone))


def card_lines(card: Card, columns: Columns, detail: int, changed: bool = False) -> list[Line]:
    head, inner = _head(card, columns, changed), columns.width - 3
    badges = other_tracks(card, len(columns.several.widths) if columns.several else 1)
    badges += [[(badge, "")] for badge in card.badges]
    if card.status:
        badges.insert(0, [(card.status, "dim" if card.off_stage else "bad")])
    if card.status and size(head) + 2 + size(badges[0]) > columns.width:
        # That a foe is hidden matters more than their boxes, or the end of their name.
        tail = [(f"{card.track.left}/{card.track.capacity}".rjust(columns.figures + 1), "")]
        tail += [("  ", ""), *badges.pop(0)]
        head = [*fitted(head[:2], max(columns.width - size(tail), 2)), *tail]
    while badges and size(head) + 2 + size(badges[0]) <= columns.width:
        head += [("  ", ""), *badges.pop(0)]
    below = flowed(badges, inner) if detail >= BADGES else []
    if badges and not below and not card.off_stage:
        head += [("  ", ""), *badges[0]]
    if detail == FULL and card.skills and (card.side == "party" or card.asked):
        below += _skills(card.skills, inner)
    elif detail == FULL and card.sheet:
        below += _in_pieces(split_sheet(card.sheet), inner, ", ", "dim")
    elif detail == SHEET and card.sheet:
        below.append([(shorten(card.sheet, inner), "dim")])
    if detail == FULL:
        below += _in_pieces(card.remarks, inner, " · ", "note")
    elif detail >= REMARKS and card.remarks:
        below.append([(shorten(dotted(*card.remarks), inner), "note")])
    return [head, *indented(below, 2)]
