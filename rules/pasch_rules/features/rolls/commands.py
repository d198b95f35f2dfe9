"""Dice that belong to no rule."""

from collections.abc import Iterable, Iterator

from pasch_rules.core.command import command
from pasch_rules.core.event import EventContext, Tally
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.dice.chart import roll_odds
from pasch_rules.dice.faces import throw
from pasch_rules.dice.notation import Dice, faces_of, read_dice, scan_dice, show_faces
from pasch_rules.display.elements import Json, Row
from pasch_rules.features.rolls.last_roll import Roll
from pasch_rules.frozen import Amount
from pasch_rules.language import N_, _, ngettext
from pasch_rules.parsing.params import FACES, Text
from pasch_rules.parsing.parser import Args, Param, Parser, Reading
from pasch_rules.refusal import Refused


class Rolled(Roll, frozen=True, tag="roll"):
    dice: str
    faces: tuple[Amount, ...]
    total: Amount
    label: str = ""

    def __post_init__(self) -> None:
        try:
            kinds = read_dice(self.dice).sides
        except Refused as refusal:
            raise ValueError(str(refusal)) from None
        if self.faces and not all(f in faces_of(k) for f, k in zip(self.faces, kinds, strict=True)):
            raise ValueError("the faces do not fit the dice")

    def report(self, table: Table) -> Json:
        return {"dice": self.dice, "faces": list(self.faces), "total": self.total}

    def row(self) -> Row:
        dice = read_dice(self.dice)
        parts = [show_faces(faces, term.sides) for term, faces in dice.split(self.faces)]
        total = f"= {self.total}"
        if dice.is_pool:
            total = "= " + ngettext("{n} success", "{n} successes", self.total)
        shown = " / ".join(parts) if self.faces else _("real dice")
        return Row(self.label, self.dice, shown, total)

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield self.row()

    def working(self, context: EventContext) -> Iterable[str]:
        dice = read_dice(self.dice)
        for term, faces in dice.split(self.faces) if self.faces else ():
            yield f"{show_faces(faces, term.sides)}  =  {term.value(faces)}"
        if dice.bonus:
            yield _("Modifier {bonus:+d}", bonus=dice.bonus)

    def tally(self, context: EventContext) -> Iterable[Tally]:
        for term, faces in read_dice(self.dice).split(self.faces):
            yield Tally(None, die=faces_of(term.sides), faces=faces)


class Notation(Param[Dice]):
    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[Dice]]:
        dice, length = scan_dice(parser.raw(at, stop))
        after = parser.tokens[at].start + length
        end = next((i for i in range(at, stop) if parser.tokens[i].start >= after), stop)
        yield Reading(dice, end, dice.text)


class FreeRoll(Args):
    dice = Notation(N_("DICE"))
    label = Text(N_("LABEL"), "=", is_name=True).or_else("")
    real = FACES


@command(
    "roll würfeln r w",
    FreeRoll,
    summary=N_(
        "Roll any dice: 4dF+2, 3W6, d%, 2d20kh1, 4d6kl3, 2d6+1d4-1, or 5d6>=4 for successes"
    ),
    examples=[N_("roll 2d6+1 Weather"), N_("roll 2d6 = 4 3"), N_("roll 2d6 = total 11")],
    waits=True,
    secret=True,
    odds=lambda context, args: roll_odds(args.dice),
)
def roll(context: CommandContext, args: FreeRoll) -> list[Rolled]:
    dice = args.dice
    faces, total = throw(dice, args.real, context.dice)
    return [Rolled(dice.text, faces, total + dice.bonus, args.label, secret=context.secret)]
