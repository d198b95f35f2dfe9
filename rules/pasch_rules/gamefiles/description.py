"""What a game file says, with its formulas read and its names checked."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from pasch_rules.core.character import MAIN_TRACK
from pasch_rules.dice.formulas.formula import Formula
from pasch_rules.frozen import Frozen
from pasch_rules.gamefiles.sheet import FileSheet
from pasch_rules.language import Bilingual
from pasch_rules.parsing.names import Option

# The name of a counter or a track, and how much of it is paid.
Costs = Mapping[Bilingual, Formula]


def uses(formula: Formula | None, name: str) -> bool:
    return formula is not None and name in map(str.casefold, formula.names)


class TrackRule(Frozen, frozen=True):
    name: Bilingual
    is_first: bool
    boxes: Formula
    clears: Literal["never", "evening", "chapter", "end"]
    out: bool | Literal["beyond"]
    whole: bool

    @property
    def key(self) -> str:
        """Under which a character keeps its damage."""
        return MAIN_TRACK if self.is_first else str(self.name)


class CounterRule(Frozen, frozen=True):
    name: Bilingual
    start: Formula
    most: Formula | None
    chapter: Formula


class OutcomeRule(Frozen, frozen=True):
    name: Bilingual
    when: Formula | None
    success: bool | Literal["partly"]


class Before(Frozen, frozen=True):
    name: Bilingual
    dice: Formula | None
    zero: Formula | None
    mod: Formula | None
    cost: Costs


class After(Frozen, frozen=True):
    name: Bilingual
    add: Formula | None
    reroll: Formula | Literal["all"] | None
    once: bool
    cost: Costs


class RollRule(Frozen, frozen=True):
    name: Bilingual
    dice: Formula
    zero: Formula | None
    difficulty: int | None
    score: Formula
    outcomes: Sequence[OutcomeRule]
    cost: Costs
    before: Mapping[str, Before]
    after: Mapping[str, After]

    def formulas(self) -> Iterator[Formula]:
        formulas = [self.dice, self.zero, *self.cost.values(), *(o.when for o in self.outcomes)]
        for before in self.before.values():
            formulas += [before.dice, before.zero, before.mod, *before.cost.values()]
        for after in self.after.values():
            reroll = after.reroll if isinstance(after.reroll, Formula) else None
            formulas += [after.add, reroll, *after.cost.values()]
        return filter(None, formulas)

    def uses(self, name: str) -> bool:
        return any(uses(formula, name) for formula in self.formulas())

    def outcome(self, name: str) -> OutcomeRule | None:
        return next((outcome for outcome in self.outcomes if outcome.name == name), None)


class Description:
    """`Reader` fills it in, and nothing changes it after that."""

    def __init__(self) -> None:
        self.title = self.credit = Bilingual("", "")
        self.sheet = FileSheet((), (), {})
        self.lists: list[Bilingual] = []
        self.difficulties: list[Option[int]] = []
        self.tracks: dict[str, TrackRule] = {}
        self.counters: dict[str, CounterRule] = {}
        self.rolls: dict[str, RollRule] = {}
        # What is no mistake, but may not be what was meant.
        self.remarks: list[str] = []

    def holds(self, name: str) -> bool:
        """Whether a name in a roll's formula is a counter or a track, and not a trait."""
        is_trait = any(trait.name == name for trait in self.sheet.sampled)
        return not is_trait and (name in self.counters or name in self.tracks)
