"""A counter is declared, or gets a new value."""

from collections.abc import Iterable
from typing import ClassVar, Self

from pasch_rules.core.event import CharacterEvent, Event, EventContext
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Row
from pasch_rules.features.counters.state import CounterState, counter_options
from pasch_rules.frozen import Count, replace
from pasch_rules.language import _
from pasch_rules.refusal import Refused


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

    def basis(self, game: Rulebook, table: Table) -> object:
        options = counter_options(game, table, table[self.who])
        return any(option.value == self.counter for option in options), game.usual_counter(table)

    def rebased(self, was: EventContext, mended: Table) -> Self:
        return replace(self, value=moved(was, mended, self.who, self.counter, self.value))


def moved(was: EventContext, mended: Table, who: int, counter: str, value: int) -> int:
    """A counter's new value, had it started from where a mended table has it."""
    value += mended[who].counters.get(counter, 0) - was.before[who].counters.get(counter, 0)
    if value < 0:
        label = was.game.counter_label(counter)
        raise Refused(_("{name} would lack the {counter}.", name=mended[who].name, counter=label))
    return value
