"""Free rolls, which belong to no rule of the game, and the rule for real dice."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self

from pasch_rules import limits
from pasch_rules.core.command import command
from pasch_rules.core.event import Event, EventContext, Tally
from pasch_rules.core.feature import Feature
from pasch_rules.core.game import CommandContext
from pasch_rules.core.house import Rule
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.dice.chart import roll_odds
from pasch_rules.dice.notation import faces_start, read_roll
from pasch_rules.dice.real_dice import throw_each
from pasch_rules.dice.tree import (
    MOST_DEPTH,
    Condition,
    Dice,
    Tree,
    counts_dice,
    depth,
    faces_in,
    faces_of,
    terms,
)
from pasch_rules.dice.wording import condition_text, meaning, shown_sum, warning, working
from pasch_rules.display.elements import Json, Row, verdict
from pasch_rules.features.last_roll import LastRoll, Roll, last_roll_report
from pasch_rules.frozen import Amount, replace
from pasch_rules.language import N_, _, ngettext
from pasch_rules.parsing.params import FACES
from pasch_rules.parsing.parser import Args, Param, Parser, Reading
from pasch_rules.text import dotted


class Rolled(Roll, frozen=True, tag="roll"):
    """A free roll. It is saved as trees, so no change of the notation changes an old evening."""

    text_field: ClassVar[str] = "label"

    # Only shown, never read as dice again.
    dice: str
    # One of each for every time that the dice were rolled.
    rolls: tuple[Tree, ...]
    totals: tuple[Amount, ...]
    label: str = ""
    test: Condition | None = None

    def __post_init__(self) -> None:
        if len(self.rolls) != len(self.totals) or not 1 <= len(self.rolls) <= limits.DICE:
            raise ValueError("the totals do not fit the rolls")
        if max(map(depth, self.rolls)) > MOST_DEPTH:
            raise ValueError("the dice nest too deep")

    @classmethod
    def of(cls, context: CommandContext, dice: Dice, label: str, real: str | None = None) -> Self:
        rolls, totals = zip(*throw_each(dice, real, context.dice), strict=True)
        return cls(dice.text, rolls, totals, label, dice.test, secret=context.secret)

    def report(self, table: Table) -> Json:
        faces = [face for tree in self.rolls for face in faces_in(tree)]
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
            yield Row(
                self.label, self.dice, shown_sum(tree) or _("real dice"), f"= {outcome}", tone
            )

    def working(self, context: EventContext) -> Iterable[str]:
        for tree, total in zip(self.rolls, self.totals, strict=True):
            yield from working(tree, total)
        if self.test:
            yield _("Needed: a total of {target}", target=condition_text(self.test))

    def tally(self, context: EventContext) -> Iterable[Tally]:
        for tree in self.rolls:
            for term in terms(tree):
                yield Tally(None, die=faces_of(term.sides), faces=term.faces)

    def shared(self, shown: bool) -> Self:
        return replace(self, secret=not shown)


@dataclass(frozen=True)
class LabelledDice:
    dice: Dice
    # The hint line keeps its odds while the repr stays the same.
    label: str = field(repr=False)


class Notation(Param[LabelledDice]):
    """Dice and their label are read together, since a label may stand between terms."""

    def usage(self) -> str:
        label = _("LABEL")
        return f"{self.shape()} [{label}]"

    def read(
        self, parser: Parser, at: int, stop: int, got: Args
    ) -> Iterator[Reading[LabelledDice]]:
        after = parser.tokens[at].start + faces_start(parser.raw(at, stop))
        end = next((i for i in range(at, stop) if parser.tokens[i].start >= after), stop)
        dice, label = read_roll(parser.raw(at, end))
        yield Reading(LabelledDice(dice, label), end, dotted(dice.text, meaning(dice)))


class FreeRoll(Args):
    typed = Notation(N_("DICE"))
    real = FACES


@command(
    "roll würfeln r w",
    FreeRoll,
    summary=N_("Roll any dice: 4dF+2, 3W6, d%, 4d6kh3, 1d20+5 adv, 3d6!, 5d6>=4, 1d100<=45"),
    examples=[
        N_("roll 2d6+1 Weather"),
        N_("roll 2d6 = 4 3"),
        N_("roll 2d6 = total 11"),
        N_("roll 6x 4d6 drop lowest"),
        N_("roll 1d8 slashing + 1d6 fire"),
    ],
    waits=True,
    secret=True,
    odds=lambda context, args: roll_odds(args.typed.dice),
)
def roll(context: CommandContext, args: FreeRoll) -> list[Rolled]:
    return [Rolled.of(context, args.typed.dice, args.typed.label, args.real)]


DICE_RULE = Rule(
    "dice",
    "würfel",
    "auto",
    N_("What Enter does with the next roll: auto rolls it, real prepares its line"),
    words=(("auto", "auto", "program", "virtual", "off", "aus"), ("real", "echt")),
    ours=False,
)


class Rolls(Feature):
    commands = (roll,)
    events = (Rolled,)
    states = (LastRoll,)
    rules = (DICE_RULE,)

    def warnings(
        self, game: Rulebook, before: Table, after: Table, events: Sequence[Event]
    ) -> Sequence[str]:
        texts = [warning(event.rolls[0]) for event in events if isinstance(event, Rolled)]
        return [text for text in texts if text]

    def report(self, game: Rulebook, table: Table) -> Json:
        return {"last_roll": last_roll_report(table)}
