"""Ten-sided dice in sets, where 7,7,7 is 37, and what can be done with them in an open roll."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from random import Random
from typing import Annotated, Self

from msgspec import Meta

from pasch_rules import limits
from pasch_rules.core.character import Character
from pasch_rules.core.fields import Counter
from pasch_rules.core.table import LastingState, State, Table
from pasch_rules.dice.odds import Spread
from pasch_rules.dice.real_dice import split_faces
from pasch_rules.frozen import replace
from pasch_rules.games.wotg.sheet import BAD_JOSS, GOOD_JOSS, river_size
from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.rolls.contests.scores import best_by_side, lead
from pasch_rules.rolls.mechanic import judged
from pasch_rules.rolls.result import Result, Thrown
from pasch_rules.text import cited, dotted

DIE = range(10)
_LARGEST_EXACT_POOL = 24


def sets(faces: Sequence[int]) -> list[tuple[int, int]]:
    """Return the width and face of each set, the best first."""
    return sorted([(faces.count(face), face) for face in set(faces)], reverse=True)


def score(faces: Sequence[int]) -> int:
    """Return what the best set is worth."""
    return max([10 * faces.count(face) + face for face in set(faces)], default=0)


def show_sets(faces: Sequence[int]) -> str:
    """Return the faces in their sets, as in `77 5 2`."""
    return " ".join(str(face) * width for width, face in sets(faces))


def one_by_one(faces: Iterable[int]) -> str:
    """Return loose dice with spaces between them, where 88 would read as one number."""
    return " ".join(map(str, faces))


def net_modifier(modifiers: Sequence[int]) -> int:
    """Add up the highest bonus and the worst penalty, which are all that count."""
    return max([0, *modifiers]) + min([0, *modifiers])


def ten_sided(count: int, real: str | None, source: Random, roller: str) -> tuple[int, ...]:
    """Return the faces of so many dice: the real ones, if there are any."""
    if real is None:
        return tuple(source.choices(DIE, k=count))
    words = split_faces(real, count, roller)
    for word in words:
        if word not in map(str, DIE):
            raise Refused(
                _("These dice run from 0 to 9, and have no face {face}.", face=cited(word))
            )
    return tuple(map(int, words))


@lru_cache(maxsize=512)
def scores(pool: int, held: tuple[int, ...] = ()) -> Spread:
    """Return the distribution of the best set among `pool` dice and those that are `held`."""
    if pool > _LARGEST_EXACT_POOL:
        return Spread.sampled(lambda dice: score([*dice.choices(DIE, k=pool), *held]), pool, 4000)
    import icepool

    dice = icepool.Pool([icepool.Die(DIE)] * pool + [*held])
    best = dice.largest_count_and_outcome()
    assert isinstance(best, icepool.Die)
    return Spread({10 * width + face: ways for (width, face), ways in best.items() if ways})


Face = Annotated[int, Meta(ge=0, le=9)]


class Rivers(LastingState, frozen=True, tag="rivers"):
    """The dice that each character has stored for a later roll."""

    dice: dict[int, tuple[Face, ...]] = {}

    def public(self, table: Table) -> Self:
        heroes = {hero.id for hero in table.side("party")}
        return type(self)({who: river for who, river in self.dice.items() if who in heroes})

    def without(self, gone: Collection[int]) -> Self:
        return type(self)({who: river for who, river in self.dice.items() if who not in gone})


def river_of(table: Table, who: int) -> tuple[int, ...]:
    return Rivers.of(table).dice.get(who, ())


class Hand(Result, frozen=True, kw_only=True):
    """One character's dice, and what they have done with them."""

    rolled: Annotated[tuple[Face, ...], Meta(max_length=limits.DICE)] = ()
    # Whether bad Joss has taken one of the dice.
    jinxed: bool = False
    # The River at the moment of the roll, which its odds count on.
    river: tuple[Face, ...] = ()
    bought: tuple[Face, ...] = ()
    drawn: tuple[Face, ...] = ()
    # Dice that went to the River, or were lost beyond it.
    stored: tuple[Face, ...] = ()

    @property
    def own(self) -> list[int]:
        """The rolled dice that are still in the roll. Only they can be stored."""
        faces = [*self.rolled, *self.bought]
        for face in self.stored:
            faces.remove(face)
        return faces

    @property
    def faces(self) -> list[int]:
        return [*self.own, *self.drawn]

    def __post_init__(self) -> None:
        if self.stored and not self.own:
            raise ValueError("no die is left in the roll")

    def thrown(self) -> list[Thrown]:
        return [(DIE, self.rolled + self.bought)]

    @classmethod
    def apply_all(cls, table: Table, results: Sequence[Self], secret: bool) -> Table:
        """Close the open roll if these are its hands. A secret or unasked roll is never open."""
        is_open = any(hand == results[0] for hand in OpenRoll.of(table).hands)
        return table.with_state(OpenRoll()) if is_open and not secret else table

    def scored(self) -> "Hand":
        """Return the hand with the total of its best set, and its verdict."""
        return judged(self, score(self.faces) + self.modifier)

    def shown(self) -> str:
        modifier = f" {self.modifier:+d}" if self.modifier else ""
        return f"{show_sets(self.faces)}{modifier}  = {self.total}"

    def working(self) -> str:
        """Return what became of the dice, for the log's detail."""
        return dotted(
            _("rolled {faces}", faces=show_sets(self.rolled)),
            _("bought {faces}", faces=one_by_one(self.bought)) if self.bought else "",
            _("drew {faces}", faces=one_by_one(self.drawn)) if self.drawn else "",
            _("stored {faces}", faces=one_by_one(self.stored)) if self.stored else "",
            _("best set {n}", n=score(self.faces)),
            _("Modifier {bonus:+d}", bonus=self.modifier) if self.modifier else "",
        )

    def storable(self, who: Character) -> list[int]:
        """Return the faces of the sets that could go to the River. It takes one set of a roll."""
        if self.stored or not river_size(who):
            return []
        return [face for width, face in sets(self.own) if width > 1]

    def storing(self, face: int) -> "Hand":
        """Return the hand with all but one die of this set put aside."""
        return replace(self, stored=(face,) * (self.own.count(face) - 1)).scored()

    def drawing(self, faces: tuple[int, ...]) -> "Hand":
        return replace(self, drawn=self.drawn + faces).scored()

    def buying(self, face: int) -> "Hand":
        return replace(self, bought=(*self.bought, face)).scored()

    def drawable(self, table: Table) -> tuple[int, ...]:
        """Return the River's dice, unless this roll has stored them for a later one."""
        return () if self.stored else river_of(table, self.who)


class OpenRoll(State, frozen=True):
    """The hands of a check or an exchange, and which of them is being asked."""

    hands: tuple[Hand, ...] = ()
    asked: int = 0
    reason: str = ""
    group: bool = False

    @property
    def hand(self) -> Hand:
        return self.hands[self.asked]

    def rival(self) -> int | None:
        """Return the total to beat in a contest."""
        return max((hand.total for hand in self.hands if hand.side != self.hand.side), default=None)

    def counting(self, hand: Hand) -> int:
        """Return the side's best total, with this hand in place of the asked one."""
        if self.rival() is None:
            return hand.total
        allies = [h.total for h in self.hands if h.side == hand.side and h.who != hand.who]
        return max([hand.total, *allies])

    def wins(self, hand: Hand) -> bool | None:
        """Say whether the hand succeeds or its side leads. None is a tie, or no difficulty."""
        if self.rival() is None:
            return hand.success
        others = [h for h in self.hands if h.who != hand.who]
        winner = lead(best_by_side([hand, *others]))[0]
        return None if winner is None else winner == hand.side

    def joss(self, hand: Hand) -> Counter | None:
        """Return the Joss that a scoring set of zeros brings."""
        if score(hand.faces) % 10 or (wins := self.wins(hand)) is None:
            return None
        return GOOD_JOSS if wins else BAD_JOSS


def open_roll(table: Table) -> OpenRoll | None:
    roll = OpenRoll.of(table)
    return roll if roll.hands else None
