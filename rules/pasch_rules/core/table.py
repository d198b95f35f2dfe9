"""The table at one moment. Nothing here is changed in place, so moments share what they can.

Trait, Item, Character, Kind and Fighter are part of the save format.
"""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from pasch_rules import limits

Side = Literal["party", "opponents"]
SIDES: tuple[Side, Side] = ("party", "opponents")
Rank = Annotated[int, Meta(ge=-limits.RANK, le=limits.RANK)]
Count = Annotated[int, Meta(ge=0, le=10**15)]
Amount = Annotated[int, Meta(ge=-(10**15), le=10**15)]
Value = Count | str


class Frozen(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Trait(Frozen, frozen=True):
    """A trait, skill or attribute. `under` is the trait that it belongs to."""

    id: int
    name: str
    rank: Rank
    under: int | None = None


class Item(Frozen, frozen=True):
    """One line of a list on a sheet, with what it holds or what it belongs to."""

    text: str
    holds: Count | None = None
    of: str | None = None


class Character(Frozen, frozen=True):
    id: int
    name: str
    side: Side
    traits: tuple[Trait, ...] = ()
    values: dict[str, Value] = {}
    lists: dict[str, tuple[Item, ...]] = {}
    counters: dict[str, Count] = {}
    # Dice set aside for a later roll.
    kept: tuple[Rank, ...] = ()
    damage: Count = 0
    # The trait that each point of damage lowered, oldest first.
    wounds: tuple[int, ...] = ()
    contests: Count = 0
    out: bool = False
    hidden: bool = False
    absent: bool = False

    @property
    def standing(self) -> bool:
        return not (self.out or self.absent)

    def trait(self, trait_id: int | None) -> Trait | None:
        return next((trait for trait in self.traits if trait.id == trait_id), None)

    def rank(self, trait_id: int | None) -> int:
        """The present rank. Without a fitting trait it is 0."""
        trait = self.trait(trait_id)
        return max(trait.rank - self.wounds.count(trait.id), min(trait.rank, 0)) if trait else 0

    def number(self, name: str, default: int) -> int:
        value = self.values.get(name)
        return value if isinstance(value, int) else default

    def items(self, field: str) -> tuple[Item, ...]:
        return self.lists.get(field, ())

    def texts(self, field: str) -> list[str]:
        return [item.text for item in self.items(field)]


class Kind(Frozen, frozen=True):
    """A name that has been used: the numbers it ever had, and a foe's sheet for the next copy."""

    numbers: tuple[int, ...] = ()
    sheet: Character | None = None


class Fighter(Frozen, frozen=True):
    who: int
    side: Annotated[int, Meta(ge=0, lt=limits.CHARACTERS)]
    trait: int | None = None
    bonus: Amount = 0


class Contest(Frozen, frozen=True):
    # In the order named, which is the order of the dice.
    fighters: tuple[Fighter, ...]
    # Exchanges won by each side, with ties under None: all of them, and those the players saw.
    score: dict[int | None, int] = {}
    seen_score: dict[int | None, int] = {}
    # None while it runs, and empty when all went out together.
    winners: tuple[int, ...] | None = None
    hooked: tuple[int, ...] = ()

    def fighter(self, who: int) -> Fighter | None:
        return next((fighter for fighter in self.fighters if fighter.who == who), None)


def by_side(fighters: Iterable[Fighter]) -> dict[int, list[Fighter]]:
    sides: dict[int, list[Fighter]] = {}
    for fighter in sorted(fighters, key=lambda fighter: fighter.side):
        sides.setdefault(fighter.side, []).append(fighter)
    return sides


class Table(Frozen, frozen=True):
    characters: dict[int, Character] = {}
    next_id: int = 1
    kinds: dict[str, Kind] = {}
    groups: dict[str, tuple[int, ...]] = {}
    counters: tuple[str, ...] = ()
    rules: dict[str, Value] = {}
    chapter: int = 0
    chapter_title: str = ""
    chips: int = 0
    contest: Contest | None = None
    # The latest Roll event, and the latest that was no secret.
    last_roll: Any = None
    last_seen_roll: Any = None
    # Whatever else the game keeps. Only the game looks inside.
    play: Any = None
    # Whether this is the players' view of a table.
    players: bool = False

    def __getitem__(self, who: int) -> Character:
        return self.characters[who]

    def side(self, side: Side) -> list[Character]:
        return [character for character in self.characters.values() if character.side == side]

    def rollers(self) -> list[Fighter]:
        """Who is still in the contest, in the order named."""
        fighters = self.contest.fighters if self.contest else ()
        return [fighter for fighter in fighters if self[fighter.who].standing]

    def sees(self, *whos: int) -> bool:
        """Whether the players may see all of these."""
        return all(who in self.characters and not self[who].hidden for who in whos)

    def put(self, *characters: Character) -> "Table":
        return replace(self, characters=self.characters | {c.id: c for c in characters})

    def change(self, who: int, **changes: Any) -> "Table":
        return self.put(replace(self[who], **changes))
