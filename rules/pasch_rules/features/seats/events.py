"""A player's words, and the mark that each of their acts leaves in the log."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from pasch_rules.core.event import CharacterEvent, Event, EventContext, RecapEvent
from pasch_rules.display.elements import Row
from pasch_rules.frozen import replace
from pasch_rules.language import _
from pasch_rules.text import dotted


class Said(CharacterEvent, RecapEvent, frozen=True, tag="say"):
    topic: ClassVar[str] = "note"
    text: str

    def tell(self, context: EventContext) -> Iterable[Row]:
        said = _("{name} says: “{text}”", name=context.name(self.who), text=self.text)
        yield Row(said, tone="tell")

    def wording(self) -> str:
        return self.text

    def reworded(self, context: EventContext, text: str) -> Self:
        return replace(self, text=text)


class Acted(Event, frozen=True, tag="act"):
    """Ends a player's entry. `key` is saved with the act, so that a retry is known as one."""

    key: str = ""
    real_dice: bool = False


def signed_rows(rows: Sequence[Row], name: str, events: Sequence[Event]) -> list[Row]:
    """The rows of an entry that this hero's player made, with the first one saying so."""
    if not rows or isinstance(events[0], Said):
        return list(rows)
    first = rows[0]
    player = _("player") if name in first.sentence() else _("player of {name}", name=name)
    if any(isinstance(event, Acted) and event.real_dice for event in events):
        player = _("{player}, real dice", player=player)
    return [first._replace(outcome=dotted(first.outcome, player)), *rows[1:]]
