"""A clock starts, moves or is put away."""

from collections.abc import Iterable
from typing import ClassVar, Self

from pasch_rules.core.event import Event, EventContext
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Row
from pasch_rules.features.clocks.state import Clock, ClockState, clocks_of
from pasch_rules.frozen import replace
from pasch_rules.language import _
from pasch_rules.text import dotted


class ClockSet(Event, frozen=True, tag="clock"):
    topic: ClassVar[str] = "counter"
    name: str
    clock: Clock

    def apply(self, table: Table) -> Table:
        return table.with_state(ClockState(clocks_of(table) | {self.name: self.clock}))

    def public(self, context: EventContext) -> Self | None:
        return None if self.clock.hidden else self

    def tell(self, context: EventContext) -> Iterable[Row]:
        clock = self.clock
        text = _("Clock {name}: {track}", name=self.name, track=clock.track())
        outcome = dotted(_("full") if clock.full else "", _("hidden") if clock.hidden else "")
        if clock.full:
            yield Row(text, outcome=outcome, tone="bad")
        else:
            yield Row(text, outcome=outcome, tone="dim" if clock.hidden else "")

    def recap(self, context: EventContext) -> Iterable[str]:
        """The story needs to know when a clock shows up and when it is full, not each step."""
        before = clocks_of(context.before).get(self.name)
        is_new = not self.clock.hidden and (before is None or before.hidden)
        if self.clock.full:
            return [_("The clock {name} is full", name=self.name)]
        return [_("The clock {name} is running", name=self.name)] if is_new else []

    def rebased(self, was: EventContext, mended: Table) -> Self | None:
        old, new = clocks_of(was.before).get(self.name), self.clock
        if old is None:
            return None
        now = clocks_of(mended)[self.name]
        size = now.size if new.size == old.size else new.size
        filled = max(min(now.filled + new.filled - old.filled, size), 0)
        hidden = now.hidden if new.hidden == old.hidden else new.hidden
        return replace(self, clock=Clock(size, filled, hidden))


class ClockRemoved(Event, frozen=True, tag="clock off"):
    topic: ClassVar[str] = "counter"
    name: str

    def apply(self, table: Table) -> Table:
        clocks = dict(clocks_of(table))
        del clocks[self.name]
        return table.with_state(ClockState(clocks))

    def public(self, context: EventContext) -> Self | None:
        return None if clocks_of(context.before)[self.name].hidden else self

    def rebased(self, was: EventContext, mended: Table) -> Self:
        return self

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(_("The clock {name} is put away", name=self.name), tone="dim")
