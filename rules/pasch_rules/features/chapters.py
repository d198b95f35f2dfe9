"""Chapters and corruption chips."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from pasch_rules import limits
from pasch_rules.core.command import command
from pasch_rules.core.event import ITS_OWN_DICE, Event, EventContext
from pasch_rules.core.feature import Feature, Reminder
from pasch_rules.core.game import CommandContext
from pasch_rules.core.house import ON_OFF, Rule
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import LastingState, Table
from pasch_rules.dice.notation import read_dice
from pasch_rules.dice.real_dice import throw_each
from pasch_rules.dice.tree import faces_in
from pasch_rules.display.elements import Json, Row
from pasch_rules.features.consequences import EFFECT
from pasch_rules.features.counters import CHARGES
from pasch_rules.frozen import Amount, Count, replace
from pasch_rules.language import N_, _, ngettext
from pasch_rules.parsing.params import FACES, Text, read_number
from pasch_rules.parsing.parser import Args
from pasch_rules.refusal import Refused
from pasch_rules.text import whole_number

RECALLED = 3


class ChapterState(LastingState, frozen=True, tag="chapters"):
    subject: ClassVar[str] = N_("the chips")
    number: Count = 0
    title: str = ""
    chips: Count = 0
    # The numbers and titles of the last few chapters.
    recent: tuple[tuple[Count, str], ...] = ()

    def public(self, table: Table) -> Self:
        return type(self)(self.number, self.title, self.chips)


def chapter_name(number: int, title: str) -> str:
    return _("Chapter {n}: {title}", n=number, title=title) if title else _("Chapter {n}", n=number)


def _chips_roll(text: str) -> str:
    if text.casefold() in {*ON_OFF[1], "none", "keine"} or whole_number(text) == 0:
        return "off"
    return str(CHIPS_RULE.default) if text.casefold() in ON_OFF[0] else read_dice(text).text


CHARGES_RULE = Rule(
    "charges",
    "ladungen",
    2,
    N_("Charges that each present hero gains with a chapter"),
    (0, 1000),
    ours=False,
    public=True,
)
CHIPS_RULE: Rule = Rule(
    "chips",
    "chips",
    "1d6",
    N_("The roll for corruption chips with a chapter: dice, or off"),
    words=ON_OFF,
    reader=_chips_roll,
    public=True,
)


class Chapter(Event, frozen=True, tag="chapter"):
    """The next chapter starts: heroes gain charges, the GM gains chips, and all effects end."""

    topic: ClassVar[str] = "chapter"
    text_field: ClassVar[str] = "title"
    is_public: ClassVar[bool] = True
    title: str = ""
    # The charges that each of `heroes` gains.
    award: Count = 0
    heroes: tuple[int, ...] = ()
    # The chips that the GM gains. Formats 1 and 2 have the new total in `chips` instead.
    gained: Count = 0
    chips: Count | None = None
    # Only shown, never read as dice again.
    dice: str = ""
    faces: tuple[Amount, ...] = ()

    def apply(self, table: Table) -> Table:
        key, heroes = CHARGES.key, [table[who] for who in self.heroes]
        charged = [
            hero.with_counter(key, hero.counters.get(key, 0) + self.award) for hero in heroes
        ]
        table = table.put(*charged)
        if affected := [who for who in table.characters.values() if who.lists.get(EFFECT.name)]:
            table = table.put(*(who.with_items(EFFECT.name, ()) for who in affected))
        state = ChapterState.of(table)
        number = state.number + 1
        chips = state.chips + self.gained if self.chips is None else self.chips
        recent = (*state.recent, (number, self.title))[-RECALLED:]
        return table.with_state(ChapterState(number, self.title, chips, recent))

    def is_relative(self) -> bool:
        return self.chips is None

    def tell(self, context: EventContext) -> Iterable[Row]:
        awards, state = [], ChapterState.of(context.after)
        if self.heroes:
            awards.append(ngettext("{n} charge each", "{n} charges each", self.award))
        if self.dice:
            gained = state.chips - ChapterState.of(context.before).chips
            awards.append(ngettext("{n} chip", "{n} chips", gained))
        yield Row(chapter_name(state.number, self.title), outcome=", ".join(awards), tone="chapter")
        for character in context.before.characters.values():
            if character.side == "party" or context.viewer.is_gm:
                for text in character.texts(EFFECT.name):
                    yield Row(f"{character.name}: {text}", outcome=_("effect ends"), tone="dim")

    def working(self, context: EventContext) -> Iterable[str]:
        if self.faces:
            faces = " ".join(map(str, self.faces))
            yield _("Corruption chips, {dice}: {faces}", dice=self.dice, faces=faces)
        for who in self.heroes:
            charges = context.after[who].counters[CHARGES.key]
            yield f"{context.name(who)}: {_(CHARGES.label)} {charges}"

    def rolled_faces(self, context: EventContext) -> Iterable[tuple[range, Sequence[int]]]:
        return [(ITS_OWN_DICE, self.faces)]


class Chips(Event, frozen=True, tag="chips"):
    """The GM's chips change by `change`. Formats 1 and 2 have the new total in `chips` instead."""

    topic: ClassVar[str] = "counter"
    is_public: ClassVar[bool] = True
    change: Amount = 0
    chips: Count | None = None

    def apply(self, table: Table) -> Table:
        state = ChapterState.of(table)
        chips = state.chips + self.change if self.chips is None else self.chips
        if chips < 0:
            raise ValueError("the chips would sink below 0")
        return table.with_state(replace(state, chips=chips))

    def is_relative(self) -> bool:
        return self.chips is None

    def tell(self, context: EventContext) -> Iterable[Row]:
        before, after = ChapterState.of(context.before).chips, ChapterState.of(context.after).chips
        text = _("Corruption chips {change:+d}", change=after - before)
        yield Row(text, outcome=_("now {n}", n=after))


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
    table, real = context.table, args.real
    award, notation = CHARGES_RULE.number(table), str(CHIPS_RULE.of(table))
    heroes = tuple(hero.id for hero in table.side("party") if award and not hero.absent)
    event = Chapter(args.title, award, heroes)
    if real is not None and real.casefold() in {"none", "keine"}:
        return [event]
    if notation == "off":
        if real is not None:
            raise Refused(_("The chips roll is ruled off, so there are no dice to give."))
        return [event]
    try:
        dice = read_dice(notation, saved=True)
    except Refused as refusal:
        # An earlier release took spellings that are now known to be unclear.
        raise Refused(_("Set rule chips anew. {reason}", reason=refusal)) from None
    tree, total = throw_each(dice, real, context.dice)[0]
    faces = faces_in(tree)
    return [replace(event, gained=max(total, 0), dice=dice.text, faces=faces)]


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
    return [Chips(n)]


class Chapters(Feature):
    commands = (chapter, chips)
    events = (Chapter, Chips)
    states = (ChapterState,)
    rules = (CHARGES_RULE, CHIPS_RULE)
    guesses: Sequence[str] = (
        N_("Chapters come from B&B. Every game has them here, and starts in chapter 0."),
        N_("Charges and corruption chips start at 0 and have no cap."),
    )

    def heading(self, table: Table) -> str:
        state = ChapterState.of(table)
        return chapter_name(state.number, state.title) if state.number else ""

    def status(self, table: Table) -> Sequence[str]:
        held = ChapterState.of(table).chips
        return [_("chips {n}", n=held)] if held or CHIPS_RULE.of(table) != "off" else []

    def reminders(self, table: Table) -> Sequence[Reminder]:
        titles = [chapter_name(*each) for each in ChapterState.of(table).recent]
        return [Reminder("chapters", _("The last chapters"), titles)]

    def report(self, game: Rulebook, table: Table) -> Json:
        state = ChapterState.of(table)
        return {"chapter": state.number, "chapter_title": state.title, "chips": state.chips}
