"""A consequence outlasts its bearer's place at the table, until it is lifted."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from pasch_rules.core.character import Character
from pasch_rules.core.event import Event, EventContext
from pasch_rules.core.table import LastingState, Table
from pasch_rules.display.elements import Row
from pasch_rules.features.consequences.fields import CONSEQUENCE
from pasch_rules.frozen import Frozen
from pasch_rules.language import _


class Lasting(Frozen, frozen=True):
    """`hidden` is whether the bearer was when they left."""

    name: str
    text: str
    hidden: bool = False

    def line(self) -> str:
        return f"{self.name}: {self.text}"


class Departed(LastingState, frozen=True, tag="departed"):
    consequences: tuple[Lasting, ...] = ()

    def public(self, table: Table) -> Self:
        return type(self)(tuple(each for each in self.consequences if not each.hidden))


class Outlasted(Event, frozen=True, tag="outlast"):
    """A consequence of someone who leaves is kept, or one that was kept is lifted."""

    topic: ClassVar[str] = "sheet"
    consequence: Lasting
    lifted: bool = False

    def apply(self, table: Table) -> Table:
        kept = list(Departed.of(table).consequences)
        if self.lifted:
            kept.remove(self.consequence)
        else:
            kept.append(self.consequence)
        return table.with_state(Departed(tuple(kept)))

    def public(self, context: EventContext) -> Self | None:
        return None if self.consequence.hidden else self

    def _outcome(self) -> str:
        label = _(CONSEQUENCE.label)
        return _("{label} lifted", label=label) if self.lifted else _("{label} stays", label=label)

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(self.consequence.line(), outcome=self._outcome(), tone="dim")

    def recap(self, context: EventContext) -> Iterable[str]:
        if self.lifted:
            yield f"{self.consequence.name} ({self._outcome()}): {self.consequence.text}"


def outlasting(leaving: Sequence[Character]) -> list[Outlasted]:
    return [
        Outlasted(Lasting(who.name, text, who.hidden))
        for who in leaving
        for text in who.texts(CONSEQUENCE.name)
    ]
