"""Random tables: how they are stored, and a roll with the dice and tables that its result names."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from random import Random
from typing import Annotated, ClassVar, NamedTuple

from msgspec import Meta

from pasch_rules import limits
from pasch_rules.core.event import Event, EventContext, Tally
from pasch_rules.core.feature import Feature
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import LastingState, Table
from pasch_rules.dice.notation import read_dice
from pasch_rules.dice.real_dice import throw_each
from pasch_rules.dice.tree import MOST_DEPTH, Tree, depth, faces_of, terms
from pasch_rules.dice.wording import marked_faces
from pasch_rules.display.elements import Json, Row
from pasch_rules.features.last_roll import Roll
from pasch_rules.frozen import Amount, Count, Frozen, replace
from pasch_rules.language import N_, _
from pasch_rules.parsing.names import Option, find, spellings
from pasch_rules.parsing.params import pick
from pasch_rules.refusal import Refused
from pasch_rules.revisions import revised
from pasch_rules.text import dotted, listing

# In a result: a roll on the table that has this name.
LINK = re.compile(r"\[\[([^\[\]]+)\]\]")


class TableRow(Frozen, frozen=True, array_like=True):
    low: Amount
    high: Amount
    cells: tuple[str, ...]


class RandomTable(Frozen, frozen=True):
    name: str
    dice: str
    # A header for each cell of a row. It is empty if the column has none.
    columns: Annotated[tuple[str, ...], Meta(min_length=1)]
    rows: tuple[TableRow, ...]
    # In a folder: the path of the note that has it, or whose tables lead to it.
    file: str = ""

    def __post_init__(self) -> None:
        if any(len(row.cells) != len(self.columns) for row in self.rows):
            raise ValueError("a row does not fit the columns")

    def row(self, total: int) -> TableRow | None:
        """Return the row for a total. Where rows overlap, the first counts."""
        return next((row for row in self.rows if row.low <= total <= row.high), None)

    def clamp(self, total: int) -> int:
        """Return the total, or that of the first or last row if it lies beyond them."""
        lowest = min((row.low for row in self.rows), default=total)
        return max(lowest, min(total, max((row.high for row in self.rows), default=total)))


class TableSource(NamedTuple):
    """A whole table or one of its columns, to roll on."""

    table: RandomTable
    column: int | None = None

    @property
    def name(self) -> str:
        return self.table.name if self.column is None else self.table.columns[self.column]


class TableState(LastingState, frozen=True, tag="tables"):
    tables: tuple[RandomTable, ...] = ()


def tables_of(table: Table) -> tuple[RandomTable, ...]:
    return TableState.of(table).tables


def sources(tables: Sequence[RandomTable]) -> list[Option[TableSource]]:
    """Return each table, then each column. A header that several share gets its table's name."""
    options = [Option((table.name,), TableSource(table)) for table in tables]
    titles = {spellings(table.name)[0] for table in tables}
    columns: dict[str, list[TableSource]] = {}
    for table in tables:
        for place, header in enumerate(table.columns):
            if header:
                column = place if len(table.columns) > 1 else None
                columns.setdefault(header, []).append(TableSource(table, column))
    for header, found in columns.items():
        if len(found) == 1 and spellings(header)[0] not in titles:
            options.append(Option((header,), found[0]))
        else:
            several = (source for source in found if source.column is not None)
            options += [Option((f"{header} ({one.table.name})",), one) for one in several]
    return options


class TablesStored(Event, frozen=True, tag="tables"):
    """Replaces all tables. A number stands for the table that had this place before."""

    topic: ClassVar[str] = "note"
    tables: tuple[RandomTable | Count, ...] = ()

    def apply(self, table: Table) -> Table:
        return table.with_state(TableState(revised(tables_of(table), self.tables)))


class TableThrow(Frozen, frozen=True):
    """One roll of dice: on a table, or without a name for dice in a result."""

    name: str
    # Only shown, never read as dice again.
    dice: str
    tree: Tree
    total: Amount
    # What the GM added to the dice. The total includes it.
    shift: Amount = 0

    def __post_init__(self) -> None:
        if depth(self.tree) > MOST_DEPTH:
            raise ValueError("the dice nest too deep")

    def working(self) -> str:
        faces = marked_faces(self.tree)
        faces += f" {self.shift:+d}" if faces and self.shift else ""
        outcome = f"{faces} = {self.total}" if faces and faces != str(self.total) else self.total
        return f"{self.name} {self.dice}: {outcome}".strip()


class TableRolled(Roll, frozen=True, tag="table"):
    text_field: ClassVar[str] = "text"
    throw: TableThrow
    text: str
    # The rolls that its result called for, in order.
    further: tuple[TableThrow, ...] = ()
    # The tables that had no row for their roll, and whether nesting was cut short.
    gaps: tuple[TableThrow, ...] = ()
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

    def tally(self, context: EventContext) -> Iterable[Tally]:
        for throw in (self.throw, *self.further):
            for term in terms(throw.tree):
                yield Tally(None, die=faces_of(term.sides), faces=term.faces)


DEEPEST = 10
MOST_ROLLS = 200

# With its number of dice: a bare `d8` is more often a weapon's die than a roll.
_TERM = r"[0-9]{1,3}[dw](?:[0-9]{1,4}|%|f)(?:(?:k[hl]?|d[hl])[0-9])?"
_NUMBER = r"(?:[0-9]{1,3}(?:[.,]000)+|[0-9]{1,6})"
_DICE = rf"(?<![\w.]){_TERM}(?:(?: ?[+*×x] ?|[-−–])(?:{_TERM}|{_NUMBER})(?![dw]?[0-9]))*"
# A coin may follow at once, as in `2d6gp`.
_CALLS = re.compile(rf"{LINK.pattern}|{_DICE}(?=[cseg]p\b|\W|$)", re.IGNORECASE)


class TableRoller:
    """Makes one roll on a table, with all the rolls that its result calls for."""

    def __init__(self, tables: Sequence[RandomTable], dice: Random) -> None:
        self._tables, self._dice = tables, dice
        self._throws: list[TableThrow] = []
        self._gaps: list[TableThrow] = []
        self._stopped = False
        self._length = 0

    @cached_property
    def _by_name(self) -> dict[str, TableSource]:
        return {option.names[0]: option.value for option in sources(self._tables)}

    def roll(self, source: TableSource, real: str | None, shift: int = 0) -> TableRolled:
        text = self._roll_on(source, real, 1, shift)
        first, *further = self._throws
        gaps = tuple(self._gaps)
        return TableRolled(first, text, tuple(further), gaps, self._stopped, secret=True)

    def _throw(
        self, name: str, notation: str, real: str | None = None, shift: int = 0
    ) -> TableThrow:
        dice = read_dice(notation)
        ((tree, total),) = throw_each(dice, real, self._dice)
        self._throws.append(TableThrow(name, dice.text, tree, total + shift, shift))
        return self._throws[-1]

    def _roll_on(self, source: TableSource, real: str | None, depth: int, shift: int = 0) -> str:
        table = source.table
        throw = self._throw(source.name, table.dice, real, shift)
        row = table.row(table.clamp(throw.total) if shift else throw.total)
        if row is None:
            self._gaps.append(throw)
            return ""
        if source.column is not None or len(row.cells) == 1:
            return self._roll_within(row.cells[source.column or 0], depth) or "–"
        pairs = zip(
            table.columns, (self._roll_within(cell, depth) for cell in row.cells), strict=True
        )
        return "; ".join(f"{head}: {text}" if head else text for head, text in pairs if text) or "–"

    def _roll_within(self, cell: str, depth: int) -> str:
        """Return a cell with its dice and its links rolled."""
        self._length += len(cell)
        return _CALLS.sub(lambda call: self._roll_call(call, depth), cell)

    def _roll_call(self, call: re.Match[str], depth: int) -> str:
        """Return the outcome of a result's dice or link, or its own text if it is not rolled."""
        source = self._by_name.get(call[1]) if call[1] else None
        if call[1] and not source:
            return call[0]
        too_long = len(self._throws) >= MOST_ROLLS or (source and self._length > limits.LINE)
        if too_long or (source and depth >= DEEPEST):
            self._stopped = True
            return call[0]
        if source:
            return self._roll_on(source, None, depth + 1) or call[0]
        try:
            return str(self._throw("", re.sub(r"[.,]", "", call[0])).total)
        except Refused:
            return call[0]


def find_source(typed: str, tables: Sequence[RandomTable]) -> TableSource:
    """Return the table or column that a few typed letters name, or raise `Refused`."""
    options = sources(tables)
    # A start that fits a table and its own columns means the table.
    found = [option.value for option in find(typed, options)[0]]
    if found and found[0].column is None and all(one.table is found[0].table for one in found):
        return found[0]
    return pick(typed, options, N_("There is no table {name}.")).value


def _warnings(roll: TableRolled) -> list[str]:
    said = [_("{name} has no row for {n}.", name=gap.name, n=gap.total) for gap in roll.gaps[:3]]
    if roll.stopped:
        message = _(
            "The tables go on naming each other. Stopped at a depth of {depth}, or {most} rolls.",
            depth=DEEPEST,
            most=MOST_ROLLS,
        )
        said.append(message)
    return said


class RandomTables(Feature):
    events = (TablesStored, TableRolled)
    states = (TableState,)

    def warnings(
        self, game: Rulebook, before: Table, after: Table, events: Sequence[Event]
    ) -> Sequence[str]:
        return [text for e in events if isinstance(e, TableRolled) for text in _warnings(e)]
