"""A chapter begins, or the chips change."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from pasch_rules.core.event import ITS_OWN_DICE, Event, EventContext
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Row
from pasch_rules.features.chapters.state import RECALLED, ChapterState, chapter_name
from pasch_rules.features.consequences.fields import EFFECT
from pasch_rules.features.counters.events import moved
from pasch_rules.features.counters.state import CHARGES
from pasch_rules.frozen import Amount, Count, replace
from pasch_rules.language import _, ngettext
from pasch_rules.refusal import Refused


class Chapter(Event, frozen=True, tag="chapter"):
    """A break in the story. `charges` and `chips` are the new totals, and all effects end."""

    topic: ClassVar[str] = "chapter"
    number: Count
    title: str = ""
    award: Count = 0
    charges: dict[int, Count] = {}
    chips: Count = 0
    # Only shown, never read as dice again.
    dice: str = ""
    faces: tuple[Amount, ...] = ()

    def apply(self, table: Table) -> Table:
        charged = (table[who].with_counter(CHARGES.key, n) for who, n in self.charges.items())
        table = table.put(*charged)
        affected = [who for who in table.characters.values() if who.items(EFFECT.name)]
        table = table.put(*(who.with_items(EFFECT.name, ()) for who in affected))
        recent = (*ChapterState.of(table).recent, (self.number, self.title))[-RECALLED:]
        return table.with_state(ChapterState(self.number, self.title, self.chips, recent))

    def public(self, context: EventContext) -> Self:
        return self

    def tell(self, context: EventContext) -> Iterable[Row]:
        awards = []
        if self.charges:
            awards.append(ngettext("{n} charge each", "{n} charges each", self.award))
        if self.dice:
            gained = self.chips - ChapterState.of(context.before).chips
            awards.append(ngettext("{n} chip", "{n} chips", gained))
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

    def wording(self) -> str:
        return self.title

    def reworded(self, context: EventContext, text: str) -> Self:
        return replace(self, title=text)

    def thrown(self, context: EventContext) -> Iterable[tuple[range, Sequence[int]]]:
        return [(ITS_OWN_DICE, self.faces)]

    def basis(self, game: Rulebook, table: Table) -> object:
        return [hero.id for hero in table.side("party") if self.award and not hero.absent]

    def rebased(self, was: EventContext, mended: Table) -> Self:
        charges = {who: moved(was, mended, who, CHARGES.key, n) for who, n in self.charges.items()}
        number, chips = ChapterState.of(mended).number + 1, _moved_chips(was, mended, self.chips)
        return replace(self, number=number, charges=charges, chips=chips)


class Chips(Event, frozen=True, tag="chips"):
    topic: ClassVar[str] = "counter"
    chips: Count

    def apply(self, table: Table) -> Table:
        return table.with_state(replace(ChapterState.of(table), chips=self.chips))

    def public(self, context: EventContext) -> Self:
        return self

    def tell(self, context: EventContext) -> Iterable[Row]:
        change = self.chips - ChapterState.of(context.before).chips
        text = _("Corruption chips {change:+d}", change=change)
        yield Row(text, outcome=_("now {n}", n=self.chips))

    def rebased(self, was: EventContext, mended: Table) -> Self:
        return replace(self, chips=_moved_chips(was, mended, self.chips))


def _moved_chips(was: EventContext, mended: Table, chips: int) -> int:
    chips += ChapterState.of(mended).chips - ChapterState.of(was.before).chips
    if chips < 0:
        raise Refused(_("There would be too few chips."))
    return chips
