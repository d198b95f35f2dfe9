"""A line for the GM alone, and one for everyone."""

from collections.abc import Iterable
from typing import ClassVar, Self

from pasch_rules.core.event import EventContext, RecapEvent
from pasch_rules.display.elements import Row
from pasch_rules.language import _


class Noted(RecapEvent, frozen=True, tag="note"):
    topic: ClassVar[str] = "note"
    text: str

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(_("Note: {text}", text=self.text), tone="note")


class Told(RecapEvent, frozen=True, tag="tell"):
    topic: ClassVar[str] = "note"
    text: str

    def public(self, context: EventContext) -> Self:
        return self

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(self.text, tone="tell")
