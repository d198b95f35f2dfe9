"""A roll on a table, with the dice and the other tables that its result names."""

import re
from collections.abc import Sequence
from functools import cached_property
from random import Random

from pasch_rules import limits
from pasch_rules.dice.faces import throw_each
from pasch_rules.dice.notation import read_dice
from pasch_rules.features.random_tables.events import TableRolled, Throw
from pasch_rules.features.random_tables.state import LINK, RandomTable, Source, sources
from pasch_rules.refusal import Refused

DEEPEST = 10
MOST_ROLLS = 200

# With its number of dice: a bare `d8` is more often a weapon's die than a roll.
_TERM = r"[0-9]{1,3}[dw](?:[0-9]{1,4}|%|f)(?:(?:k[hl]?|d[hl])[0-9])?"
_NUMBER = r"(?:[0-9]{1,3}(?:[.,]000)+|[0-9]{1,6})"
_DICE = rf"(?<![\w.]){_TERM}(?:(?: ?[+*×x] ?|[-−–])(?:{_TERM}|{_NUMBER})(?![dw]?[0-9]))*"
# A coin may follow at once, as in `2d6gp`.
_CALLS = re.compile(rf"{LINK.pattern}|{_DICE}(?=[cseg]p\b|\W|$)", re.IGNORECASE)


class Rolling:
    def __init__(self, tables: Sequence[RandomTable], dice: Random) -> None:
        self._tables, self._dice = tables, dice
        self._throws: list[Throw] = []
        self._gaps: list[Throw] = []
        self._stopped = False
        self._length = 0

    @cached_property
    def _by_name(self) -> dict[str, Source]:
        return {option.names[0]: option.value for option in sources(self._tables)}

    def roll(self, source: Source, real: str | None) -> TableRolled:
        text = self._result(source, real, depth=1)
        first, *further = self._throws
        gaps = tuple(self._gaps)
        return TableRolled(first, text, tuple(further), gaps, self._stopped, secret=True)

    def _throw(self, name: str, notation: str, real: str | None = None) -> Throw:
        dice = read_dice(notation)
        ((tree, total),) = throw_each(dice, real, self._dice)
        self._throws.append(Throw(name, dice.text, tree, total))
        return self._throws[-1]

    def _result(self, source: Source, real: str | None, depth: int) -> str:
        table = source.table
        throw = self._throw(source.name, table.dice, real)
        row = table.row(throw.total)
        if row is None:
            self._gaps.append(throw)
            return ""
        if source.column is not None or len(row.cells) == 1:
            return self._filled(row.cells[source.column or 0], depth) or "–"
        pairs = zip(table.columns, (self._filled(cell, depth) for cell in row.cells), strict=True)
        return "; ".join(f"{head}: {text}" if head else text for head, text in pairs if text) or "–"

    def _filled(self, cell: str, depth: int) -> str:
        self._length += len(cell)
        return _CALLS.sub(lambda call: self._answer(call, depth), cell)

    def _answer(self, call: re.Match[str], depth: int) -> str:
        source = self._by_name.get(call[1]) if call[1] else None
        if call[1] and not source:
            return call[0]
        too_long = len(self._throws) >= MOST_ROLLS or (source and self._length > limits.LINE)
        if too_long or (source and depth >= DEEPEST):
            self._stopped = True
            return call[0]
        if source:
            return self._result(source, None, depth + 1) or call[0]
        try:
            return str(self._throw("", re.sub(r"[.,]", "", call[0])).total)
        except Refused:
            return call[0]
