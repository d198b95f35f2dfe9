"""What a B&B table keeps for the evening."""

from typing import Self

from pasch_rules.core.table import State, Table
from pasch_rules.frozen import replace
from pasch_rules.games.bnb import house


class BnbState(State, frozen=True):
    threat: int | None = None
    # Of the last public roll: the successes that no fact has spent, and those beyond the threat.
    unspent: int = 0
    spare: int = 0
    # Who has had their Scout's opening in this conflict.
    scouted: tuple[int, ...] = ()

    def public(self, table: Table) -> Self:
        return type(self)(threat_of(table))


def threat_of(table: Table) -> int:
    return BnbState.of(table).threat or house.THREAT.number(table)


def with_successes(table: Table, unspent: int, spare: int) -> Table:
    return table.with_state(replace(BnbState.of(table), unspent=unspent, spare=spare))
