"""Chapters, notes, and what the GM tells the table."""

from collections.abc import Iterable
from typing import ClassVar, Self

from msgspec.structs import replace

from pasch_rules.core import house
from pasch_rules.core.event import Event, EventContext, RecapEvent
from pasch_rules.core.fields import CHARGES, EFFECT
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Amount, Count, Table
from pasch_rules.dice.faces import throw
from pasch_rules.dice.notation import read_dice
from pasch_rules.display.elements import Row
from pasch_rules.language import N_, _, ngettext
from pasch_rules.parsing.params import FACES, Text
from pasch_rules.parsing.record import command
from pasch_rules.refusal import Refused


def chapter_name(number: int, title: str) -> str:
    return _("Chapter {n}: {title}", n=number, title=title) if title else _("Chapter {n}", n=number)


class Chapter(Event, frozen=True, tag="chapter"):
    """A break in the story. `charges` and `chips` are the new totals, and all effects end."""

    topic: ClassVar[str] = "chapter"
    number: Count
    title: str = ""
    award: Count = 0
    charges: dict[int, Count] = {}
    chips: Count = 0
    dice: str = ""
    faces: tuple[Amount, ...] = ()

    def apply(self, table: Table) -> Table:
        table = table.put(
            *(
                replace(table[who], counters=table[who].counters | {CHARGES.key: charges})
                for who, charges in self.charges.items()
            )
        )
        table = table.put(
            *(
                replace(character, lists=character.lists | {EFFECT.name: ()})
                for character in table.characters.values()
                if character.items(EFFECT.name)
            )
        )
        return replace(table, chapter=self.number, chapter_title=self.title, chips=self.chips)

    def public(self, context: EventContext) -> Self:
        return self

    def tell(self, context: EventContext) -> Iterable[Row]:
        awards = []
        if self.charges:
            awards.append(ngettext("{n} charge each", "{n} charges each", self.award))
        if self.dice:
            awards.append(ngettext("{n} chip", "{n} chips", self.chips - context.before.chips))
        yield Row(chapter_name(self.number, self.title), outcome=", ".join(awards), tone="chapter")
        for character in context.before.characters.values():
            if character.side == "party" or not context.players:
                for text in character.texts(EFFECT.name):
                    yield Row(f"{character.name}: {text}", outcome=_("effect ends"), tone="dim")

    def working(self, context: EventContext) -> Iterable[str]:
        if self.faces:
            faces = " ".join(map(str, self.faces))
            yield _("Corruption chips, {dice}: {faces}", dice=self.dice, faces=faces)
        for who, charges in self.charges.items():
            yield f"{context.name(who)}: {_(CHARGES.label)} {charges}"


class Noted(RecapEvent, frozen=True, tag="note"):
    topic: ClassVar[str] = "note"
    text: str

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(_("Note: {text}", text=self.text), tone="note")


class Told(RecapEvent, frozen=True, tag="tell"):
    topic: ClassVar[str] = "note"
    text: str

    def public(self, context: EventContext) -> Self:
        return self

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(self.text, tone="tell")


def next_chapter(context: CommandContext, title: str, real: str | None) -> Chapter:
    table = context.table
    award, notation = house.CHARGES.number(table), str(house.CHIPS.of(table))
    heroes = [hero for hero in table.side("party") if award and not hero.absent]
    charges = {hero.id: hero.counters.get(CHARGES.key, 0) + award for hero in heroes}
    event = Chapter(table.chapter + 1, title, award, charges, table.chips)
    if real is not None and real.casefold() in {"none", "keine"}:
        return event
    if notation == "off":
        if real is not None:
            raise Refused(_("The chips roll is ruled off, so there are no dice to give."))
        return event
    dice = read_dice(notation)
    faces, total = throw(dice, real, context.dice)
    chips = table.chips + max(total + dice.bonus, 0)
    return replace(event, chips=chips, dice=dice.text, faces=faces)


@command(
    "chapter kapitel ch k",
    Text("title", N_("TITLE"), "=", is_name=True, optional=True, default=""),
    FACES,
    summary=N_("Mark a break in the story: charges, a roll for chips, and effects end"),
    examples=[N_("chapter In the tower"), N_("chapter = 4"), N_("chapter At dawn = none")],
    house=N_("Each present hero gains the charges, and the chips roll is 1d6. See rule."),
    waits=True,
)
def chapter(context: CommandContext, title: str, real: str | None) -> list[Event]:
    return [next_chapter(context, title, real)]


@command(
    "note notiz n",
    Text("text", N_("TEXT")),
    summary=N_("Write a note that only the GM sees"),
    examples=[N_("note the key is under the mat")],
    foretold=False,
    quiet=True,
)
def note(context: CommandContext, text: str) -> list[Event]:
    return [Noted(text)]


@command(
    "tell erzählen t",
    Text("text", N_("TEXT")),
    summary=N_("Write a line that everyone sees"),
    examples=[N_("tell The door creaks open.")],
    foretold=False,
    quiet=True,
)
def tell(context: CommandContext, text: str) -> list[Event]:
    return [Told(text)]


COMMANDS = (chapter, note, tell)
