"""A track that is a row of boxes: the GM marks them, and a full one puts a character out."""

from collections.abc import Callable, Sequence

from pasch_rules import limits
from pasch_rules.core.character import Character
from pasch_rules.core.event import Event
from pasch_rules.core.fields import Field
from pasch_rules.core.game import CommandContext
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.features.tracks.events import Marked
from pasch_rules.features.tracks.feature import Tracks
from pasch_rules.language import N_

BOXES = Field("boxes", "kästchen", N_("Boxes"), bounds=(1, limits.RANK))
# Who is credited with the damage that a character takes.
Dealers = Callable[[Table, Character], tuple[int, ...]]


class BoxTracks(Tracks):
    fields = (BOXES,)

    def __init__(self, dealers: Dealers | None = None) -> None:
        super().__init__()
        self._dealers = dealers

    def hurt(self, context: CommandContext, whos: Sequence[Character], n: int) -> Sequence[Event]:
        return [self._marked(context, who, n) for who in whos]

    def heal(self, context: CommandContext, whos: Sequence[Character], n: int) -> Sequence[Event]:
        return [self._marked(context, who, -n) for who in whos]

    def _marked(self, context: CommandContext, who: Character, points: int) -> Marked:
        capacity = context.game.capacity(context.table, who)
        damage = min(max(min(who.damage, capacity) + points, 0), capacity)
        by = self._dealers(context.table, who) if self._dealers and points > 0 else ()
        return Marked(who.id, damage, out=damage == capacity, by=by)

    def aftermath(self, game: Rulebook, table: Table, events: Sequence[Event]) -> Sequence[Event]:
        """A changed sheet or rule may have filled a track, or made room on it."""
        return [
            Marked(character.id, character.damage, out=full)
            for character in table.characters.values()
            if (character.damage or character.out) and not character.conceded
            if (full := character.damage >= game.capacity(table, character)) != character.out
        ]
