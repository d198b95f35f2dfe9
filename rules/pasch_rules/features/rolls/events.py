"""A free roll. It is saved as data, so that no change of the notation changes an old evening."""

from collections.abc import Iterable
from typing import Self

from pasch_rules import limits
from pasch_rules.core.event import EventContext, Tally
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.dice.faces import throw_each
from pasch_rules.dice.tree import (
    MOST_DEPTH,
    Condition,
    Dice,
    Tree,
    counts_dice,
    depth,
    faces_of,
    terms,
)
from pasch_rules.dice.wording import in_words, meaning, shown, working
from pasch_rules.display.elements import Json, Row, verdict
from pasch_rules.features.rolls.last_roll import Roll
from pasch_rules.frozen import Amount, replace
from pasch_rules.language import _, ngettext


class Rolled(Roll, frozen=True, tag="roll"):
    # Only shown, never read as dice again.
    dice: str
    # One of each for every time that the dice were rolled.
    rolls: tuple[Tree, ...]
    totals: tuple[Amount, ...]
    label: str = ""
    test: Condition | None = None

    def __post_init__(self) -> None:
        if not 1 <= len(self.rolls) == len(self.totals) <= limits.DICE:
            raise ValueError("the totals do not fit the rolls")
        if max(map(depth, self.rolls)) > MOST_DEPTH:
            raise ValueError("the dice nest too deep")

    @classmethod
    def of(cls, context: CommandContext, dice: Dice, label: str, real: str | None = None) -> Self:
        rolls, totals = zip(*throw_each(dice, real, context.dice), strict=True)
        return cls(dice.text, rolls, totals, label, dice.test, secret=context.secret)

    def report(self, table: Table) -> Json:
        faces = [face for tree in self.rolls for term in terms(tree) for face in term.faces]
        report: Json = {"dice": self.dice, "faces": faces, "total": sum(self.totals)}
        if len(self.totals) > 1:
            report["totals"] = list(self.totals)
        if self.test and len(self.totals) > 1:
            report["successes"] = [self.test.holds(total) for total in self.totals]
        elif self.test:
            report["success"] = self.test.holds(self.totals[0])
        return report

    def tell(self, context: EventContext) -> Iterable[Row]:
        for tree, total in zip(self.rolls, self.totals, strict=True):
            outcome = str(total)
            if counts_dice(tree):
                outcome = ngettext("{n} success", "{n} successes", total)
            if self.test:
                outcome += ", " + (_("success") if self.test.holds(total) else _("failure"))
            if words := meaning(Dice(self.dice, tree, test=self.test)):
                outcome += f" ({words})"
            tone = verdict(self.test.holds(total)) if self.test else ""
            yield Row(self.label, self.dice, shown(tree) or _("real dice"), f"= {outcome}", tone)

    def working(self, context: EventContext) -> Iterable[str]:
        for tree, total in zip(self.rolls, self.totals, strict=True):
            yield from working(tree, total)
        if self.test:
            yield _("Needed: a total of {target}", target=in_words(self.test))

    def tally(self, context: EventContext) -> Iterable[Tally]:
        for tree in self.rolls:
            for term in terms(tree):
                yield Tally(None, die=faces_of(term.sides), faces=term.faces)

    def wording(self) -> str:
        return self.label

    def reworded(self, context: EventContext, text: str) -> Self:
        return replace(self, label=text)

    def shared(self, shown: bool) -> Self:
        return replace(self, secret=not shown)
