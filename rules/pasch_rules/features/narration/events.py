"""A line for the GM alone, and one for everyone."""

from collections.abc import Iterable
from typing import ClassVar, Self

from pasch_rules.core.event import Event, EventContext, RecapEvent
from pasch_rules.display.elements import Row
from pasch_rules.frozen import replace
from pasch_rules.language import _


class Written(RecapEvent, frozen=True):
    topic: ClassVar[str] = "note"
    text: str

    def wording(self) -> str:
        return self.text

    def reworded(self, context: EventContext, text: str) -> Self:
        return replace(self, text=text)


class Noted(Written, frozen=True, tag="note"):
    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(_("Note: {text}", text=self.text), tone="note")

    def shared(self, shown: bool) -> Event | None:
        return Told(self.text) if shown else None


class Told(Written, frozen=True, tag="tell"):
    def public(self, context: EventContext) -> Self:
        return self

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(self.text, tone="tell")

    def shared(self, shown: bool) -> Event | None:
        return Noted(self.text) if not shown else None
