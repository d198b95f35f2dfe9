"""Marking a chapter, and changing the chips."""

from pasch_rules import limits
from pasch_rules.core.command import command
from pasch_rules.core.event import Event
from pasch_rules.core.game import CommandContext
from pasch_rules.dice.faces import throw
from pasch_rules.dice.notation import read_dice
from pasch_rules.features.chapters.events import Chapter, Chips
from pasch_rules.features.chapters.house import CHARGES_RULE, CHIPS_RULE
from pasch_rules.features.chapters.state import ChapterState
from pasch_rules.features.counters.state import CHARGES
from pasch_rules.frozen import replace
from pasch_rules.language import N_, _, ngettext
from pasch_rules.parsing.params import FACES, Text, read_number
from pasch_rules.parsing.parser import Args
from pasch_rules.refusal import Refused


class NewChapter(Args):
    title = Text(N_("TITLE"), "=", is_name=True).or_else("")
    real = FACES


class ChipsChange(Args):
    change = Text("+N|-N")


@command(
    "chapter kapitel ch k",
    NewChapter,
    summary=N_("Mark a break in the story: charges, a roll for chips, and effects end"),
    examples=[N_("chapter In the tower"), N_("chapter = 4"), N_("chapter At dawn = none")],
    house=N_("Each present hero gains the charges, and the chips roll is 1d6. See rule."),
    waits=True,
)
def chapter(context: CommandContext, args: NewChapter) -> list[Event]:
    table, real, state = context.table, args.real, ChapterState.of(context.table)
    award, notation = CHARGES_RULE.number(table), str(CHIPS_RULE.of(table))
    heroes = [hero for hero in table.side("party") if award and not hero.absent]
    charges = {hero.id: hero.counters.get(CHARGES.key, 0) + award for hero in heroes}
    event = Chapter(state.number + 1, args.title, award, charges, state.chips)
    if real is not None and real.casefold() in {"none", "keine"}:
        return [event]
    if notation == "off":
        if real is not None:
            raise Refused(_("The chips roll is ruled off, so there are no dice to give."))
        return [event]
    try:
        dice = read_dice(notation)
    except Refused as refusal:
        # An earlier release took spellings that are now known to be unclear.
        raise Refused(_("Set rule chips anew. {reason}", reason=refusal)) from None
    faces, total = throw(dice, real, context.dice)
    chips = state.chips + max(total, 0)
    return [replace(event, chips=chips, dice=dice.text, faces=faces)]


@command(
    "chips korruptionschips",
    ChipsChange,
    summary=N_("Add to the GM's corruption chips, or take from them"),
    examples=[N_("chips +2"), N_("chips -1")],
    given=["chips +1"],
)
def chips(context: CommandContext, args: ChipsChange) -> list[Event]:
    n = read_number(args.change, -limits.NUMBER, limits.NUMBER)
    have = ChapterState.of(context.table).chips
    if args.change[0].isdigit() or not n:
        raise Refused(_("Write chips +{n} to add or chips -{n} to take.", n=abs(n) or 1))
    if have + n < 0:
        raise Refused(ngettext("There is only {n} chip.", "There are only {n} chips.", have))
    return [Chips(have + n)]
