"""What one evening hands to the next."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from msgspec.structs import replace

from pasch_rules.core.event import Event, EventContext
from pasch_rules.core.fields import CONSEQUENCE
from pasch_rules.core.table import Character, Count, Kind, Table, Value
from pasch_rules.display.elements import Answer, Element, Heading, Row
from pasch_rules.features.chapters.commands import chapter_name
from pasch_rules.features.sheets.lists import hook_lines
from pasch_rules.language import _
from pasch_rules.text import listing

Chapters = tuple[tuple[Count, str], ...]


class Carried(Event, frozen=True, tag="carry"):
    """The first entry of a later evening. It needs no other file."""

    topic: ClassVar[str] = "chapter"
    evening: str
    characters: tuple[Character, ...] = ()
    next_id: int = 1
    kinds: dict[str, Kind] = {}
    groups: dict[str, tuple[int, ...]] = {}
    counters: tuple[str, ...] = ()
    rules: dict[str, Value] = {}
    chapter: Count = 0
    chapter_title: str = ""
    chips: Count = 0
    # The numbers and titles of the last few chapters.
    chapters: Chapters = ()

    def apply(self, table: Table) -> Table:
        return Table(
            {character.id: character for character in self.characters},
            self.next_id,
            self.kinds,
            self.groups,
            self.counters,
            self.rules,
            self.chapter,
            self.chapter_title,
            self.chips,
        )

    def about(self) -> Sequence[int]:
        return [c.id for c in self.characters] + [w for g in self.groups.values() for w in g]

    def public(self, context: EventContext) -> Self:
        return replace(
            self, characters=tuple(c for c in self.characters if not c.hidden), groups={}
        )

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(_("Last time: {evening}", evening=self.evening), tone="chapter")
        if self.characters:
            yield Row(
                _("At the table: {names}", names=listing((c.name for c in self.characters), 12))
            )


def carried(table: Table, evening: str, chapters: Chapters) -> Carried:
    staying = {
        c.id: replace(c, damage=0, wounds=(), out=False, absent=False)
        for c in table.characters.values()
        if c.side == "party" or c.hidden or not c.out
    }
    groups = {
        name: rest
        for name, members in table.groups.items()
        if (rest := tuple(who for who in members if who in staying))
    }
    return Carried(
        evening,
        tuple(staying.values()),
        table.next_id,
        table.kinds,
        groups,
        table.counters,
        table.rules,
        table.chapter,
        table.chapter_title,
        table.chips,
        chapters,
    )


def last_time(table: Table, chapters: Chapters) -> Answer:
    everyone = table.characters.values()
    consequences = [f"{c.name}: {text}" for c in everyone for text in c.texts(CONSEQUENCE.name)]
    hooks = [line for character in everyone for line in hook_lines(character)]
    titles = [chapter_name(*chapter) for chapter in chapters]
    page: list[Element] = []
    for heading, lines in (
        (_("The last chapters"), titles),
        (_("Open consequences"), consequences),
        (_("Story hooks: tick WHO HOOK once you have used one"), hooks),
    ):
        page += [Heading(heading), *lines] if lines else []
    data = {"chapters": titles, "consequences": consequences, "hooks": hooks}
    return Answer(_("Last time"), page or [_("Nothing is open.")], data)
