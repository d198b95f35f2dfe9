"""Dice that belong to no rule."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pasch_rules.core.command import command
from pasch_rules.core.game import CommandContext
from pasch_rules.dice.chart import roll_odds
from pasch_rules.dice.notation import faces_start, read_roll
from pasch_rules.dice.tree import Dice
from pasch_rules.dice.wording import meaning
from pasch_rules.features.rolls.events import Rolled
from pasch_rules.language import N_, _
from pasch_rules.parsing.params import FACES
from pasch_rules.parsing.parser import Args, Param, Parser, Reading
from pasch_rules.text import dotted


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
