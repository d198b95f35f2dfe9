"""A character and their sheet. These classes are part of the save format."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from msgspec import Meta

from pasch_rules import limits
from pasch_rules.frozen import Count, Frozen, Value, replace

Side = Literal["party", "opponents"]
SIDES: tuple[Side, Side] = ("party", "opponents")
# The name of the first track, and in most games the only one.
MAIN_TRACK = ""


class WeaponDice(Frozen, frozen=True):
    """One part of a weapon's damage, such as `1d8+3` of the kind `slashing`."""

    dice: str
    kind: str = ""


class Trait(Frozen, frozen=True):
    """A trait, skill, attribute or weapon. `under` is the trait that it belongs to."""

    id: int
    name: str
    rank: Annotated[int, Meta(ge=-limits.TRAIT_VALUE, le=limits.TRAIT_VALUE)]
    under: int | None = None
    # Whether the rank was written as a die, as in `Agility d8`.
    is_die: bool = False
    # A trait with damage is a weapon.
    damage: tuple[WeaponDice, ...] = ()
    # The dice that the rank is rolled with for each new copy, as in `HP 2d6+2`.
    dice: str = ""
    # Whether it is a counter of this character. The rank is then its maximum.
    counter: bool = False
    # The 20 of `HP 20/28`, from when it is read until it is put on the track or the counter.
    left: Count | None = None


class Item(Frozen, frozen=True):
    """One line of a list on a sheet. `holds` is a number on it, and `of` what it belongs to."""

    text: str
    holds: Count | None = None
    of: str | None = None


class Character(Frozen, frozen=True):
    """A hero or a foe. What only one feature needs is in that feature's `State`."""

    id: int
    name: str
    side: Side
    traits: tuple[Trait, ...] = ()
    values: dict[str, Value] = {}
    lists: dict[str, tuple[Item, ...]] = {}
    counters: dict[str, Count] = {}
    # The damage on each track that has any.
    tracks: dict[str, Count] = {}
    # The ids of traits that are lowered for now, once for each rank, oldest first.
    lowered: tuple[int, ...] = ()
    out: bool = False
    # Out by their own choice, however much is left of the track.
    conceded: bool = False
    hidden: bool = False
    absent: bool = False
    # Out, but still rolling for their life in their turn.
    dying: bool = False
    # For each track, the points of a hit whose place the player has yet to choose.
    unabsorbed: dict[str, Count] = {}

    @property
    def standing(self) -> bool:
        return not (self.out or self.absent)

    @property
    def has_turn(self) -> bool:
        return self.standing or (self.dying and not self.absent)

    @property
    def damage(self) -> int:
        return self.tracks.get(MAIN_TRACK, 0)

    def trait(self, trait_id: int | None) -> Trait | None:
        for trait in self.traits:
            if trait.id == trait_id:
                return trait
        return None

    def rank(self, trait_id: int | None) -> int:
        """Return a trait's present rank, or 0 without that trait."""
        trait = self.trait(trait_id)
        return max(trait.rank - self.lowered.count(trait.id), min(trait.rank, 0)) if trait else 0

    def number(self, name: str, default: int) -> int:
        value = self.values.get(name)
        return value if isinstance(value, int) else default

    def items(self, field: str) -> tuple[Item, ...]:
        return self.lists.get(field, ())

    def texts(self, field: str) -> list[str]:
        return [item.text for item in self.items(field)]

    def with_items(self, field: str, items: Iterable[Item]) -> Self:
        return replace(self, lists=self.lists | {field: tuple(items)})

    def with_counter(self, key: str, value: int) -> Self:
        return replace(self, counters=self.counters | {key: value})

    def with_damage(self, damage: int, track: str = MAIN_TRACK) -> Self:
        tracks = self.tracks | {track: damage}
        return replace(self, tracks={name: points for name, points in tracks.items() if points})

    def recovered(self) -> Self:
        return replace(self, tracks={}, lowered=(), out=False, conceded=False)
