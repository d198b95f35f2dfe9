"""A consequence outlasts its bearer's place at the table, until it is lifted."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from pasch_rules.core.character import Character
from pasch_rules.core.event import Event, EventContext
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import LastingState, Table
from pasch_rules.display.elements import Row
from pasch_rules.features.consequences.fields import CONSEQUENCE
from pasch_rules.frozen import Frozen, replace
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
    """A consequence of someone who is about to leave is kept, or one that was kept is lifted."""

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
            name, text = self.consequence.name, self.consequence.text
            yield _("{what} for {name}: {text}", what=self._outcome(), name=name, text=text)

    def _is_borne(self, table: Table) -> bool:
        if self.lifted:
            return self.consequence in Departed.of(table).consequences
        bearers = [who for who in table.characters.values() if who.name == self.consequence.name]
        return self in outlasting(bearers)

    def wording(self) -> str:
        return self.consequence.text

    def reworded(self, context: EventContext, text: str) -> Self:
        return replace(self, consequence=replace(self.consequence, text=text))

    def continues(self, context: EventContext, mended: Table) -> bool:
        return not self._is_borne(mended)

    def basis(self, game: Rulebook, table: Table) -> object:
        return self._is_borne(table)


def outlasting(leaving: Sequence[Character]) -> list[Outlasted]:
    return [
        Outlasted(Lasting(who.name, text, who.hidden))
        for who in leaving
        for text in who.texts(CONSEQUENCE.name)
    ]
