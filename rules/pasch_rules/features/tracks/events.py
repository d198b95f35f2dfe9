"""Damage tracks that are marked by hand."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Self

from pasch_rules.core.event import CharacterEvent, EventContext, Tally
from pasch_rules.core.table import Character, Count, Table
from pasch_rules.display.elements import Row
from pasch_rules.language import _

if TYPE_CHECKING:
    from pasch_rules.core.game import CommandContext


class Marked(CharacterEvent, frozen=True, tag="track"):
    """A character's track as it now stands."""

    topic: ClassVar[str] = "damage"
    damage: Count
    wounds: tuple[int, ...] = ()
    out: bool = False
    conceded: bool = False
    # Points that found no place on the track, and who is credited with the damage.
    beyond: Count = 0
    by: tuple[int, ...] = ()

    def apply(self, table: Table) -> Table:
        return table.change(self.who, damage=self.damage, wounds=self.wounds, out=self.out)

    def public(self, context: EventContext) -> Self | None:
        return self if context.after.sees(self.who) else None

    def tell(self, context: EventContext) -> Iterable[Row]:
        was = context.before[self.who]
        name, points = was.name, self.damage - was.damage
        capacity = context.game.capacity(context.after, was)
        left = _(
            "{left} of {capacity} left", left=max(capacity - self.damage, 0), capacity=capacity
        )
        if points > 0:
            yield Row(_("{name} takes {n}", name=name, n=points), outcome=left)
        elif points < 0:
            yield Row(_("{name} heals {n}", name=name, n=-points), outcome=left)
        if self.conceded:
            yield Row(_("{name} concedes", name=name), tone="bad")
        elif self.out and not was.out:
            yield Row(_("{name} is out", name=name), tone="bad")
        elif was.out and not self.out:
            yield Row(_("{name} is back in", name=name), tone="good")

    def recap(self, context: EventContext) -> Iterable[str]:
        return [row.text for row in self.tell(context) if row.tone == "bad"]

    def tally(self, context: EventContext) -> Iterable[Tally]:
        points = max(self.damage - context.before[self.who].damage, 0) + self.beyond
        yield Tally(self.who, taken=points)
        yield from (Tally(who, dealt=points) for who in self.by if who in context.before.characters)


def marked_by_hand(
    context: CommandContext, characters: Sequence[Character], points: int
) -> list[Marked]:
    events = []
    for character in characters:
        capacity = context.game.capacity(context.table, character)
        damage = min(max(min(character.damage, capacity) + points, 0), capacity)
        by = _sole_opponent(context.table, character) if points > 0 else ()
        events.append(Marked(character.id, damage, out=damage == capacity, by=by))
    return events


def _sole_opponent(table: Table, character: Character) -> tuple[int, ...]:
    own = table.contest.fighter(character.id) if table.contest else None
    others = tuple(fighter.who for fighter in table.rollers() if own and fighter.side != own.side)
    return others if len(others) == 1 else ()
