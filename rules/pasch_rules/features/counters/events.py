"""A counter is declared, or gets a new value."""

from collections.abc import Iterable
from typing import ClassVar

from pasch_rules.core.event import CharacterEvent, Event, EventContext
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Row
from pasch_rules.features.counters.state import CounterState
from pasch_rules.frozen import Count
from pasch_rules.language import _


class Declared(Event, frozen=True, tag="counter"):
    topic: ClassVar[str] = "counter"
    name: str

    def apply(self, table: Table) -> Table:
        return table.with_state(CounterState((*CounterState.of(table).names, self.name)))

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(_("New counter: {name}", name=self.name), tone="dim")


class Counted(CharacterEvent, frozen=True, tag="count"):
    """A counter's new value. `through` is what it was spent through."""

    topic: ClassVar[str] = "counter"
    counter: str
    value: Count
    through: str = ""

    def apply(self, table: Table) -> Table:
        return table.put(table[self.who].with_counter(self.counter, self.value))

    def tell(self, context: EventContext) -> Iterable[Row]:
        change = self.value - context.before[self.who].counters.get(self.counter, 0)
        text = f"{context.name(self.who)}: {context.game.counter_label(self.counter)} {change:+d}"
        if self.through:
            text = _("{spent} through {what}", spent=text, what=self.through)
        yield Row(text, outcome=_("now {n}", n=self.value))
