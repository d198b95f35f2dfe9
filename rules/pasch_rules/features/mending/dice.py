"""Records the dice that a command draws, and gives them back when it is decided again."""

from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any

from pasch_rules.core.event import ITS_OWN_DICE, Event, in_context
from pasch_rules.core.game import CommandContext, Game
from pasch_rules.core.table import Table
from pasch_rules.frozen import replace

# For each number of sides, which of its faces came up, counted from 1 and in the order drawn.
Drawn = Mapping[int, Sequence[int]]
# Under this key stand the faces of ITS_OWN_DICE, whose number of sides is not known.
OWN = len(ITS_OWN_DICE)


class RecordedDice(Random):
    """Draws from another source, and adds what `choices` draws to `drawn`."""

    def __init__(self, source: Random, drawn: dict[int, tuple[int, ...]]) -> None:
        self._source, self._drawn = source, drawn

    def random(self) -> float:
        return self._source.random()

    def getrandbits(self, k: int, /) -> int:
        return self._source.getrandbits(k)

    def choices(self, population: Any, *weights: Any, **options: Any) -> list[Any]:
        faces = self._source.choices(population, *weights, **options)
        places = tuple(population.index(face) + 1 for face in faces)
        self._drawn[len(population)] = self._drawn.get(len(population), ()) + places
        return faces


class KeptDice(Random):
    """Gives each kind of die its old faces in order, and then rolls."""

    def __init__(self, drawn: Drawn, fresh: Random) -> None:
        self._fresh = fresh
        self._kept = {sides: deque(places) for sides, places in drawn.items()}
        # How many dice of each kind were asked for, and whether any had to be rolled.
        self.asked = Counter[int]()
        self.rolled = False

    def random(self) -> float:
        self.rolled = True
        return self._fresh.random()

    def getrandbits(self, k: int, /) -> int:
        self.rolled = True
        return self._fresh.getrandbits(k)

    def choices(self, population: Any, *, k: int = 1) -> list[Any]:  # type: ignore[override]
        sides, faces = len(population), list[Any]()
        kept, own = self._kept.get(sides), self._kept.get(OWN)
        while kept and len(faces) < k and 0 < kept[0] <= sides:
            faces.append(population[kept.popleft() - 1])
        while own and len(faces) < k and own[0] in population:
            faces.append(own.popleft())
        self.asked[sides] += k
        self.rolled |= len(faces) < k
        return faces + self._fresh.choices(population, k=k - len(faces))


def with_dice(context: CommandContext, dice: KeptDice) -> CommandContext:
    """Return the context with these dice for open and for secret rolls."""
    return replace(context, dice=dice, secret_dice=dice)


def logged_faces(game: Game, before: Table, events: Iterable[Event]) -> dict[int, list[int]]:
    """Return the faces that an entry's events show. Unlike its inputs, they include real dice."""
    closing = game.settle(before)
    shown: dict[int, list[int]] = {}
    for event, context in in_context(game, before, events):
        if event in closing:
            continue
        for die, faces in event.rolled_faces(context):
            places = [die.index(face) + 1 for face in faces if face in die] if die else faces
            shown.setdefault(len(die), []).extend(places)
    return {sides: places for sides, places in shown.items() if places}
