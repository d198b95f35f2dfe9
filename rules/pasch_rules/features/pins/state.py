from collections.abc import Iterable
from typing import ClassVar, Self

from pasch_rules.core.event import Event, EventContext
from pasch_rules.core.table import LastingState, Table
from pasch_rules.display.elements import Row
from pasch_rules.frozen import replace
from pasch_rules.language import _


class PinState(LastingState, frozen=True, tag="pins"):
    texts: tuple[str, ...] = ()


class Pinned(Event, frozen=True, tag="pin"):
    topic: ClassVar[str] = "note"
    text: str
    off: bool = False

    def apply(self, table: Table) -> Table:
        others = tuple(text for text in PinState.of(table).texts if text != self.text)
        return table.with_state(PinState(others if self.off else (*others, self.text)))

    def tell(self, context: EventContext) -> Iterable[Row]:
        if self.off:
            yield Row(_("No longer pinned: {text}", text=self.text), tone="dim")
        else:
            yield Row(_("Pinned: {text}", text=self.text), tone="note")

    def wording(self) -> str:
        return self.text

    def reworded(self, context: EventContext, text: str) -> Self:
        return replace(self, text=text)

    def continues(self, context: EventContext, mended: Table) -> bool:
        return self.off and self.text not in PinState.of(mended).texts
