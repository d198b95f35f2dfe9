"""One side's panel: shares its lines among the cards, and scrolls when they do not fit."""

from collections.abc import Collection, Sequence

from pasch_rules.display.elements import Card
from pasch_rules.language import _
from pasch_rules.text import listing
from pasch_tui.draw.boxes import out_of_sight
from pasch_tui.draw.cards import BADGES, FULL, HEAD, REMARKS, SHEET, Columns, card_lines
from pasch_tui.draw.lines import Line, cropped, highlighted

_WIDE = 50


def roster_lines(
    cards: Sequence[Card], width: int, height: int, changed: Collection[int], selected: int | None
) -> tuple[list[Line], str]:
    """The lines, and a remark on who is scrolled out of sight."""
    away = [card for card in cards if card.off_stage and not (card.asked or card.active)]
    tail: list[Line] = []
    if selected is None and len(away) > 1:
        names = _("off stage: {names}", names=listing(card.name for card in away))
        tail = [cropped([(f" {names}", "dim")], width)]
        cards = [card for card in cards if card.asked or card.active or not card.off_stage]
    if not cards:
        return tail, ""
    room = max(height - len(tail), 1)
    count = _cards_shown(cards, width, room)
    start = _first_shown(cards, count, changed, selected)
    shown = cards[start : start + count]
    columns = Columns.of(shown, width)
    drawn = {card.id: card_lines(card, columns, HEAD, card.id in changed) for card in shown}
    spare, details = room - len(shown), dict.fromkeys(drawn, HEAD)
    for card, detail in _wishes(shown, selected, width >= _WIDE):
        if detail > details[card.id]:
            fuller = card_lines(card, columns, detail, card.id in changed)
            if (more := len(fuller) - len(drawn[card.id])) <= spare:
                drawn[card.id], details[card.id], spare = fuller, detail, spare - more
    if selected in drawn:
        drawn[selected][0] = highlighted(drawn[selected][0], width)
    remark = out_of_sight(start, len(cards) - start - len(shown))
    return [line for lines in drawn.values() for line in lines] + tail, remark


def _cards_shown(cards: Sequence[Card], width: int, room: int) -> int:
    """The sheet of the one who is asked goes before the names of others."""
    asked = [card for card in cards if card.asked]
    if len(asked) != 1:
        return room
    sheet = len(card_lines(asked[0], Columns.of(cards, width), FULL)) - 1
    return room - sheet if sheet < room else room


def _wishes(cards: Sequence[Card], selected: int | None, wide: bool) -> list[tuple[Card, int]]:
    """What gets a spare line first."""
    on_stage = [card for card in cards if not card.off_stage]
    return [
        *((card, FULL) for card in cards if card.asked or card.id == selected),
        *((card, detail) for detail in (BADGES, REMARKS) for card in on_stage),
        *((card, detail) for detail in (SHEET, FULL) for card in on_stage if card.active),
        *((card, detail) for detail in (SHEET, FULL) for card in on_stage),
        *((card, FULL) for card in cards if wide),
    ]


def _first_shown(
    cards: Sequence[Card], room: int, changed: Collection[int], selected: int | None
) -> int:
    def interest(index: int) -> tuple[bool, ...]:
        card = cards[index]
        return card.id == selected, card.asked, card.id in changed, card.active

    centre = max(range(len(cards)), key=interest)
    return max(min(centre - room // 2, len(cards) - room), 0)
