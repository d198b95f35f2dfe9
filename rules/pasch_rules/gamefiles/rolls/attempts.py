"""One character's roll before any die is thrown: its dice, and what each total would mean."""

from collections.abc import Mapping, Sequence

from pasch_rules.core.character import Character
from pasch_rules.dice.bounds import must_be_within_limits
from pasch_rules.dice.formulas.formula import UNKNOWN, Formula, counted_faces, settled
from pasch_rules.dice.tree import Dice, Tree, terms, value
from pasch_rules.frozen import Frozen
from pasch_rules.gamefiles.description import Before, Description, OutcomeRule, RollRule, uses
from pasch_rules.gamefiles.values import scope_of
from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.text import listing


class Ladder(Frozen, frozen=True):
    """The conditions of a roll's outcomes, in order, up to one that lacks its difficulty."""

    conditions: tuple[Tree, ...]

    def faces(self) -> tuple[int, ...]:
        return tuple(sorted({face for tree in self.conditions for face in counted_faces(tree)}))

    def rung(self, total: int, counts: Mapping[int, int]) -> int | None:
        """The place of the first outcome that holds."""
        holding = (n for n, tree in enumerate(self.conditions) if settled(tree, total, counts))
        return next(holding, None)


class Attempt(Frozen, frozen=True):
    description: Description
    roll: RollRule
    who: Character
    trait: int | None
    rank: int
    modifier: int = 0
    difficulty: int | None = None
    options: Sequence[Before] = ()

    def tree(self, formula: Formula) -> Tree:
        if self.difficulty is None and uses(formula, "difficulty"):
            raise Refused(_("{roll} needs a difficulty.", roll=_(self.roll.name)))
        given: dict[str, Tree] = {"rank": self.rank, "difficulty": self.difficulty or 0}
        given |= {"total": UNKNOWN, "face": UNKNOWN}
        if uses(formula, "mod"):
            bonuses = [value(self.tree(option.mod)) for option in self.options if option.mod]
            given["mod"] = self.modifier + sum(bonuses)
        return formula.tree(scope_of(self.description, self.who, given))

    def dice_of(self, formula: Formula) -> Dice:
        dice = Dice(formula.text, self.tree(formula))
        must_be_within_limits(dice)
        return dice

    def dice(self) -> Dice:
        replacing = [option for option in self.options if option.dice]
        if len(replacing) > 1:
            names = listing(_(option.name) for option in replacing)
            raise Refused(_("These each change the dice, so take one: {names}.", names=names))
        formula = next((option.dice for option in replacing if option.dice), self.roll.dice)
        dice = self.dice_of(formula)
        if terms(dice.tree) or not formula.has_dice:
            return dice
        if zero := next((option.zero for option in self.options if option.zero), self.roll.zero):
            return self.dice_of(zero)
        raise Refused(
            _("{name} would roll no dice. Name a trait, or add a modifier.", name=self.who.name)
        )

    @property
    def lacks_difficulty(self) -> bool:
        outcomes = self.roll.outcomes
        return self.difficulty is None and any(uses(o.when, "difficulty") for o in outcomes)

    def ladder(self) -> Ladder:
        conditions = []
        for outcome in self.roll.outcomes:
            if self.difficulty is None and uses(outcome.when, "difficulty"):
                break
            conditions.append(self.tree(outcome.when) if outcome.when else 1)
        return Ladder(tuple(conditions))

    def outcome(self, rung: int | None) -> OutcomeRule | None:
        return None if rung is None else self.roll.outcomes[rung]
