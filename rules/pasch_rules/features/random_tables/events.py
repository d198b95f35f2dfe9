"""Tables are stored, and rolled on."""

from collections.abc import Iterable
from typing import ClassVar, Self

from pasch_rules.core.event import Event, EventContext, Tally
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.dice.tree import MOST_DEPTH, Tree, depth, faces_of, terms
from pasch_rules.dice.wording import shown
from pasch_rules.display.elements import Json, Row
from pasch_rules.features.random_tables.state import RandomTable, TableState, sources, tables_of
from pasch_rules.features.rolls.last_roll import Roll
from pasch_rules.frozen import Amount, Count, Frozen, replace
from pasch_rules.language import _
from pasch_rules.revisions import revised
from pasch_rules.text import dotted, listing


class TablesStored(Event, frozen=True, tag="tables"):
    """A number stands for the table that had this place before."""

    topic: ClassVar[str] = "note"
    tables: tuple[RandomTable | Count, ...] = ()

    def apply(self, table: Table) -> Table:
        return table.with_state(TableState(revised(tables_of(table), self.tables)))

    def basis(self, game: Rulebook, table: Table) -> object:
        return any(isinstance(one, int) for one in self.tables) and tables_of(table)

    def rebased(self, was: EventContext, mended: Table) -> Self:
        return self


class Throw(Frozen, frozen=True):
    """One roll of dice: on a table, or without a name for dice in a result."""

    name: str
    # Only shown, never read as dice again.
    dice: str
    tree: Tree
    total: Amount

    def __post_init__(self) -> None:
        if depth(self.tree) > MOST_DEPTH:
            raise ValueError("the dice nest too deep")

    def working(self) -> str:
        faces = shown(self.tree)
        outcome = f"{faces} = {self.total}" if faces and faces != str(self.total) else self.total
        return f"{self.name} {self.dice}: {outcome}".strip()


class TableRolled(Roll, frozen=True, tag="table"):
    throw: Throw
    text: str
    # The rolls that its result called for, in order.
    further: tuple[Throw, ...] = ()
    # The tables that had no row for their roll, and whether nesting was cut short.
    gaps: tuple[Throw, ...] = ()
    stopped: bool = False

    def report(self, table: Table) -> Json:
        throw = self.throw
        faces = [face for term in terms(throw.tree) for face in term.faces]
        return {
            "table": throw.name,
            "dice": throw.dice,
            "faces": faces,
            "total": throw.total,
            "text": self.text,
        }

    def _result(self) -> str:
        text = self.text or _("no row for {n}", n=self.throw.total)
        return f"{self.throw.name}: {text}"

    def tell(self, context: EventContext) -> Iterable[Row]:
        own = replace(self.throw, name="").working()
        if self.further:
            yield Row(self._result())
            yield Row(dotted(own, listing((one.working() for one in self.further), 6)), tone="dim")
        else:
            yield Row(self._result(), outcome=own)

    def working(self, context: EventContext) -> Iterable[str]:
        return [throw.working() for throw in (self.throw, *self.further)]

    def recap(self, context: EventContext) -> Iterable[str]:
        return [self._result()]

    def basis(self, game: Rulebook, table: Table) -> object:
        name = self.throw.name
        return [o.value.table for o in sources(tables_of(table)) if o.value.name == name]

    def tally(self, context: EventContext) -> Iterable[Tally]:
        for throw in (self.throw, *self.further):
            for term in terms(throw.tree):
                yield Tally(None, die=faces_of(term.sides), faces=term.faces)

    def wording(self) -> str:
        return self.text

    def reworded(self, context: EventContext, text: str) -> Self:
        return replace(self, text=text)
