"""A damage track changes."""

from collections.abc import Iterable
from typing import ClassVar, Self

from pasch_rules.core.character import MAIN_TRACK
from pasch_rules.core.event import CharacterEvent, EventContext, Tally
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Row
from pasch_rules.frozen import Count, replace
from pasch_rules.language import _
from pasch_rules.refusal import Refused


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
    track: str = MAIN_TRACK

    def apply(self, table: Table) -> Table:
        who = replace(table[self.who], lowered=self.wounds, out=self.out, conceded=self.conceded)
        return table.put(who.with_damage(self.damage, self.track))

    def _points(self, context: EventContext) -> int:
        return self.damage - context.before[self.who].tracks.get(self.track, 0)

    def public(self, context: EventContext) -> Self | None:
        return self if context.after.sees(self.who) else None

    def tell(self, context: EventContext) -> Iterable[Row]:
        was = context.before[self.who]
        name, points = was.name, self._points(context)
        capacity = context.game.capacities(context.after, was).get(self.track, 0)
        left = _(
            "{left} of {capacity} left", left=max(capacity - self.damage, 0), capacity=capacity
        )
        for track in context.game.tracks:
            if track.key == self.track:
                left = f"{_(track.name)}: {left}"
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
        points = max(self._points(context), 0) + self.beyond
        yield Tally(self.who, taken=points)
        yield from (Tally(who, dealt=points) for who in self.by if who in context.before.characters)

    def basis(self, game: Rulebook, table: Table) -> object:
        return game.capacities(table, table[self.who])

    def rebased(self, was: EventContext, mended: Table) -> Self | None:
        old, new = was.before[self.who], mended[self.who]
        if old.lowered != new.lowered:
            return None
        shift = new.tracks.get(self.track, 0) - old.tracks.get(self.track, 0)
        capacity = was.game.capacities(mended, new).get(self.track, 0)
        if not shift:
            return self
        # At an end of the track, more may have been asked for than is known here.
        if self._points(was) and self.damage == (capacity if shift > 0 else 0):
            return self if new.tracks.get(self.track) else None
        if 0 < self.damage < capacity and 0 <= self.damage + shift < capacity:
            return replace(self, damage=self.damage + shift)
        raise Refused(_("It goes by the damage of {name}.", name=new.name))
