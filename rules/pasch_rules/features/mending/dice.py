"""The dice of an amended entry: the same dice keep their faces."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from random import Random
from typing import TYPE_CHECKING, TypeVar

from pasch_rules.core.command import SECRET
from pasch_rules.core.event import ITS_OWN_DICE
from pasch_rules.core.game import CommandContext, Game
from pasch_rules.core.interpreter import decide
from pasch_rules.frozen import replace
from pasch_rules.parsing.tokens import without_faces
from pasch_rules.refusal import Refused

if TYPE_CHECKING:
    from fractions import Fraction

    from _typeshed import SupportsLenAndGetItem

T = TypeVar("T")
# The faces that a kind of die has, and those that came up.
Thrown = tuple[range, Sequence[int]]


class KeptDice(Random):
    """Gives each kind of die its old faces in order, and then rolls."""

    def __init__(self, thrown: Iterable[Thrown], fresh: Random) -> None:
        super().__init__(0)
        self._fresh = fresh
        self._kept: dict[range, deque[int]] = {}
        for die, faces in thrown:
            self._kept.setdefault(die, deque()).extend(faces)
        # The dice of each kind that were asked for, and whether any had to be rolled.
        self.asked = Counter[range]()
        self.rolled = False

    def choices(
        self,
        population: "SupportsLenAndGetItem[T]",
        weights: "Sequence[float | Fraction] | None" = None,
        *,
        cum_weights: "Sequence[float | Fraction] | None" = None,
        k: int = 1,
    ) -> list[T]:
        die = population if isinstance(population, range) else range(len(population))
        kept = self._kept.get(die) or self._kept.get(ITS_OWN_DICE) or deque()
        faces = [population[die.index(kept.popleft())] for _die in range(min(k, len(kept)))]
        self.asked[die] += k
        self.rolled |= len(faces) < k
        return faces + self._fresh.choices(population, k=k - len(faces))


def with_dice(context: CommandContext, dice: KeptDice) -> CommandContext:
    return replace(context, dice=dice, secret_dice=dice)


def _tried(context: CommandContext, line: str, thrown: Iterable[Thrown]) -> KeptDice:
    dice = KeptDice(thrown, Random(0))
    with suppress(Refused):
        decide(with_dice(context, dice), line)
    return dice


def with_old_total(context: CommandContext, old: str, new: str, thrown: Sequence[Thrown]) -> str:
    """Real dice that were given as a total left no faces to keep, so their `=` is kept."""
    bare = without_faces(old)
    if (
        bare == old
        or without_faces(new) != new
        or not (wanted := _tried(context, new, thrown)).rolled
    ):
        return new
    had = _tried(context, bare, ()).asked
    # A check that needed no roll asked for none of the dice that were given.
    if had == wanted.asked or (not had and same_command(context.game, old, new)):
        return new + old[len(bare) :]
    return new


def same_command(game: Game, *lines: str) -> bool:
    commands = ((game.command(word) for word in line.split()[:2]) for line in lines)
    return len({next((c for c in each if c is not SECRET), None) for each in commands}) == 1
