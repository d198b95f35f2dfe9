"""Damage tracks that are marked by hand."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Self

from pasch_rules.language import _
from pasch_rules.table.event import Deed, Scene, Tally
from pasch_rules.table.state import Character, Count, Table
from pasch_rules.views import Row

if TYPE_CHECKING:
    from pasch_rules.table.game import Turn


class Marked(Deed, frozen=True, tag="track"):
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

    def public(self, scene: Scene) -> Self | None:
        return self if scene.after.sees(self.who) else None

    def tell(self, scene: Scene) -> Iterable[Row]:
        was = scene.before[self.who]
        name, points = was.name, self.damage - was.damage
        capacity = scene.game.capacity(scene.after, was)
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

    def recap(self, scene: Scene) -> Iterable[str]:
        return [row.text for row in self.tell(scene) if row.tone == "bad"]

    def tally(self, scene: Scene) -> Iterable[Tally]:
        points = max(self.damage - scene.before[self.who].damage, 0) + self.beyond
        yield Tally(self.who, taken=points)
        yield from (Tally(who, dealt=points) for who in self.by if who in scene.before.characters)


def marked_by_hand(turn: Turn, characters: Sequence[Character], points: int) -> list[Marked]:
    events = []
    for character in characters:
        capacity = turn.game.capacity(turn.table, character)
        damage = min(max(min(character.damage, capacity) + points, 0), capacity)
        by = _sole_opponent(turn.table, character) if points > 0 else ()
        events.append(Marked(character.id, damage, out=damage == capacity, by=by))
    return events


def _sole_opponent(table: Table, character: Character) -> tuple[int, ...]:
    own = table.contest.fighter(character.id) if table.contest else None
    others = tuple(fighter.who for fighter in table.rollers() if own and fighter.side != own.side)
    return others if len(others) == 1 else ()
