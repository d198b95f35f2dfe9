"""A pool of six-sided dice against a target."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from pasch_rules import limits
from pasch_rules.core.character import Character
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.dice.faces import given_total, throw
from pasch_rules.dice.odds import Spread, spread_of
from pasch_rules.dice.tree import Condition, Dice, Term, faces_of, show_faces
from pasch_rules.frozen import Count, Frozen, Rank
from pasch_rules.games.bnb import house
from pasch_rules.language import _, ngettext
from pasch_rules.refusal import Refused

DIE = faces_of(6)
_LOWEST_TARGET = 3


def _dice(size: int, target: int) -> Dice:
    return Dice(f"{size}d6>={target}", Term(size, 6, count=Condition(">=", target)))


def successes(size: int, target: int) -> Spread:
    return spread_of(_dice(size, target))


def pool_size(table: Table, who: Character, skill: int | None) -> int:
    return house.POOL.number(table) + who.rank(skill)


def target_with(table: Table, blessings: Sequence[str]) -> int:
    counted = len(blessings) if house.STACK.of(table) == "on" else bool(blessings)
    return max(house.TARGET.number(table) - counted, _LOWEST_TARGET)


class Pool(Frozen, frozen=True):
    """One character's roll. Real dice given only as successes have no faces."""

    who: int
    skill: int | None
    level: Rank
    size: Annotated[int, Meta(ge=1, le=limits.DICE)]
    target: Rank
    faces: tuple[Annotated[int, Meta(ge=1, le=6)], ...]
    successes: Count
    side: int = 0

    def spread(self) -> Spread:
        return successes(self.size, self.target)

    def shown(self) -> str:
        return f"{show_faces(self.faces) or _('real dice')}  = {self.successes}"

    def working(self) -> str:
        return ngettext(
            "{n} of {size} dice shows {target} or more.",
            "{n} of {size} dice show {target} or more.",
            self.successes,
            size=self.size,
            target=self.target,
        )


def rolled_pool(
    context: CommandContext,
    who: Character,
    skill: int | None,
    target: int,
    real: str | None,
    side: int = 0,
) -> Pool:
    size, level = pool_size(context.table, who, skill), who.rank(skill)
    dice, roller = (
        _dice(size, target),
        context.game.trait_label(who, skill, level) if skill else who.name,
    )
    # A number too short to be the faces is the count of successes.
    if (
        real
        and real.isascii()
        and real.isdigit()
        and len(real) < size
        and len(real) <= len(str(size))
    ):
        if int(real) > size:
            message = _("{size} dice cannot give {n} successes.", size=size, n=real)
            raise Refused(message)
        faces, count = given_total(dice, real)
    else:
        faces, count = throw(dice, real, context.dice, roller)
    return Pool(who.id, skill, level, size, target, faces, count, side)
