"""The tables as they are stored with the session."""

import re
from collections.abc import Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta

from pasch_rules.core.table import LastingState, Table
from pasch_rules.frozen import Amount, Frozen
from pasch_rules.parsing.names import Option, spellings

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

    def __post_init__(self) -> None:
        if any(len(row.cells) != len(self.columns) for row in self.rows):
            raise ValueError("a row does not fit the columns")

    def row(self, total: int) -> TableRow | None:
        """Where rows overlap, the first counts."""
        return next((row for row in self.rows if row.low <= total <= row.high), None)


class Source(NamedTuple):
    """What a name stands for: a whole table, or one of its columns."""

    table: RandomTable
    column: int | None = None

    @property
    def name(self) -> str:
        return self.table.name if self.column is None else self.table.columns[self.column]


class TableState(LastingState, frozen=True, tag="tables"):
    tables: tuple[RandomTable, ...] = ()


def tables_of(table: Table) -> tuple[RandomTable, ...]:
    return TableState.of(table).tables


def sources(tables: Sequence[RandomTable]) -> list[Option[Source]]:
    """Each table, then each column. A header that several share is told apart by its table."""
    options = [Option((table.name,), Source(table)) for table in tables]
    titles = {spellings(table.name)[0] for table in tables}
    columns: dict[str, list[Source]] = {}
    for table in tables:
        for place, header in enumerate(table.columns):
            if header:
                column = place if len(table.columns) > 1 else None
                columns.setdefault(header, []).append(Source(table, column))
    for header, found in columns.items():
        if len(found) == 1 and spellings(header)[0] not in titles:
            options.append(Option((header,), found[0]))
        else:
            several = (source for source in found if source.column is not None)
            options += [Option((f"{header} ({one.table.name})",), one) for one in several]
    return options
