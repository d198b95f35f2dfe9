"""What one character rolled. It is part of the save format."""

from collections.abc import Collection
from typing import NamedTuple, Self

from pasch_rules.core.character import Character
from pasch_rules.core.table import State, Table
from pasch_rules.dice.tree import MOST_DEPTH, Tree, depth, terms
from pasch_rules.display.elements import Json
from pasch_rules.frozen import Amount, Frozen, replace
from pasch_rules.gamefiles.description import Description
from pasch_rules.gamefiles.rolls.attempts import Attempt


class Result(Frozen, frozen=True):
    who: int
    roll: str
    # Without faces, if real dice were given as a total.
    dice: Tree
    total: Amount
    trait: int | None = None
    rank: Amount = 0
    modifier: Amount = 0
    difficulty: Amount | None = None
    # The options that were taken, and what those after the roll have added to the total.
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    added: Amount = 0
    outcome: str | None = None
    success: bool | None = None
    # In an exchange: the roller's side, and what the roll is worth against the others.
    side: int | None = None
    score: Amount = 0

    def __post_init__(self) -> None:
        # A formula's brackets hold twice the levels of a free roll's.
        if depth(self.dice) > 2 * MOST_DEPTH:
            raise ValueError("the dice nest too deep")

    @property
    def faces(self) -> list[int]:
        return [face for term in terms(self.dice) for face in term.faces]

    def report(self) -> Json:
        keys = ("roll", "total", "outcome", "success", "difficulty")
        return {"faces": self.faces} | {key: getattr(self, key) for key in keys}

    def attempt(self, description: Description, who: Character) -> Attempt:
        roll = description.rolls[self.roll]
        options = [roll.before[name] for name in self.before]
        return Attempt(
            description, roll, who, self.trait, self.rank, self.modifier, self.difficulty, options
        )


class Latest(NamedTuple):
    result: Result
    secret: bool


class LatestRolls(State, frozen=True):
    """Each character's latest roll, for the options after it. A secret one never hides an open one
    from their player."""

    open: dict[int, Result] = {}
    secret: dict[int, Result] = {}

    def without(self, gone: Collection[int]) -> Self:
        return replace(
            self,
            open={who: result for who, result in self.open.items() if who not in gone},
            secret={who: result for who, result in self.secret.items() if who not in gone},
        )

    def of_one(self, who: int, by_player: bool = False) -> Latest | None:
        if who in self.secret and not by_player:
            return Latest(self.secret[who], True)
        return Latest(self.open[who], False) if who in self.open else None


def remembered(table: Table, results: Collection[Result], secret: bool) -> Table:
    state, fresh = LatestRolls.of(table), {result.who: result for result in results}
    if secret:
        return table.with_state(replace(state, secret=state.secret | fresh))
    older = {who: result for who, result in state.secret.items() if who not in fresh}
    return table.with_state(LatestRolls(state.open | fresh, older))
