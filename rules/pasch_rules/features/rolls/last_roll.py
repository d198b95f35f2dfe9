"""What every roll has in common, whatever the game: it may be secret, and one is the latest."""

from __future__ import annotations

from typing import ClassVar, Self

from pasch_rules.core.event import EventContext, RecapEvent
from pasch_rules.core.table import State, Table
from pasch_rules.display.elements import Json


class Roll(RecapEvent, frozen=True, kw_only=True):
    topic: ClassVar[str] = "roll"
    secret: bool = False

    def apply(self, table: Table) -> Table:
        seen = LastRoll.of(table).seen if self.secret else self
        return table.with_state(LastRoll(self, seen))

    def public(self, context: EventContext) -> Self | None:
        return None if self.secret else self

    def report(self, table: Table) -> Json:
        """`last_roll` in the JSON."""
        raise NotImplementedError


class ShownRoll(State, frozen=True):
    """The latest roll on the players' table: its JSON, and no event."""

    report: Json | None = None


class LastRoll(State, frozen=True):
    roll: Roll | None = None
    # The latest that was no secret.
    seen: Roll | None = None

    def public(self, table: Table) -> ShownRoll:
        return ShownRoll(self.seen.report(table) if self.seen else None)


def last_roll_report(table: Table) -> Json | None:
    roll = LastRoll.of(table).roll
    return roll.report(table) if roll else ShownRoll.of(table).report
