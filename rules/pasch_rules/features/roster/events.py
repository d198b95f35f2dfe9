"""Who is at the table."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from pasch_rules.core.character import Character, Side
from pasch_rules.core.event import CharacterEvent, Event, EventContext, RecapEvent
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Row
from pasch_rules.features.roster.state import Kind, RosterState, remembered
from pasch_rules.frozen import replace
from pasch_rules.language import _, ngettext
from pasch_rules.parsing.names import numbered


class Arrived(RecapEvent, frozen=True, tag="arrive"):
    topic: ClassVar[str] = "roster"
    characters: tuple[Character, ...]

    def apply(self, table: Table) -> Table:
        next_id = max([table.next_id, *(character.id + 1 for character in self.characters)])
        return replace(remembered(table.put(*self.characters), self.characters), next_id=next_id)

    def about(self) -> Sequence[int]:
        return [character.id for character in self.characters]

    def public(self, context: EventContext) -> Self | None:
        seen = tuple(character for character in self.characters if not character.hidden)
        return replace(self, characters=seen) if seen else None

    def tell(self, context: EventContext) -> Iterable[Row]:
        if ids := [c.id for c in self.characters if c.side == "party"]:
            text = ngettext(
                "{names} joins the party",
                "{names} join the party",
                len(ids),
                names=context.names(ids),
            )
            yield Row(text)
        if ids := [c.id for c in self.characters if c.side != "party" and not c.hidden]:
            yield _appearance(context, ids)
        if ids := [c.id for c in self.characters if c.hidden]:
            text = ngettext(
                "{names} waits off stage",
                "{names} wait off stage",
                len(ids),
                names=context.names(ids),
            )
            yield Row(text, tone="dim")

    def basis(self, game: Rulebook, table: Table) -> object:
        """The numbers that its names have had, and the sheets that a copy would take."""
        stems = {numbered(character.name)[0] for character in self.characters}
        kinds = [RosterState.of(table).kinds.get(stem, Kind()) for stem in sorted(stems)]
        models = {numbered(c.name)[0]: c for c in table.side("opponents")}
        sheets = [models.get(stem) or k.sheet for stem, k in zip(sorted(stems), kinds, strict=True)]
        copied = [field.name for field in game.fields if field.copied]
        copies = [s and (s.traits, s.values, [*map(s.items, copied)]) for s in sheets]
        taken = [character.id in table.characters for character in self.characters]
        return taken, [k.numbers for k in kinds], copies

    def rebased(self, was: EventContext, mended: Table) -> Self:
        return self


def _appearance(context: EventContext, whos: Sequence[int]) -> Row:
    return Row(ngettext("{names} appears", "{names} appear", len(whos), names=context.names(whos)))


class RosterEvent(RecapEvent, frozen=True):
    """An event about several characters. The players see it of those who are not hidden."""

    topic: ClassVar[str] = "roster"
    whos: tuple[int, ...]

    def about(self) -> Sequence[int]:
        return self.whos

    def public(self, context: EventContext) -> Self | None:
        seen = tuple(
            who for who in self.whos if context.before.sees(who) or context.after.sees(who)
        )
        return replace(self, whos=seen) if seen else None


class Removed(RosterEvent, frozen=True, tag="remove"):
    def apply(self, table: Table) -> Table:
        return remembered(table, [table[who] for who in self.whos]).without(set(self.whos))

    def tell(self, context: EventContext) -> Iterable[Row]:
        names = context.names(self.whos)
        yield Row(ngettext("{names} leaves", "{names} leave", len(self.whos), names=names))

    def rebased(self, was: EventContext, mended: Table) -> Self:
        return self

    def basis(self, game: Rulebook, table: Table) -> object:
        """What would outlast them."""
        lasting = [field.name for field in game.fields if field.lifted]
        return [table[who].items(field) for who in self.whos for field in lasting]


class Attendance(RosterEvent, frozen=True, tag="attendance"):
    absent: bool

    def apply(self, table: Table) -> Table:
        return table.put(*(replace(table[who], absent=self.absent) for who in self.whos))

    def tell(self, context: EventContext) -> Iterable[Row]:
        names, n = context.names(self.whos), len(self.whos)
        if self.absent:
            yield Row(ngettext("{names} is absent", "{names} are absent", n, names=names))
        else:
            yield Row(ngettext("{names} is back", "{names} are back", n, names=names))


class Staged(RosterEvent, frozen=True, tag="stage"):
    hidden: bool

    def apply(self, table: Table) -> Table:
        return table.put(*(replace(table[who], hidden=self.hidden) for who in self.whos))

    def tell(self, context: EventContext) -> Iterable[Row]:
        names, n = context.names(self.whos), len(self.whos)
        if self.hidden:
            yield Row(ngettext("{names} vanishes", "{names} vanish", n, names=names))
        else:
            yield _appearance(context, self.whos)


class Renamed(CharacterEvent, RecapEvent, frozen=True, tag="rename"):
    topic: ClassVar[str] = "roster"
    name: str

    def apply(self, table: Table) -> Table:
        table = table.put(replace(table[self.who], name=self.name))
        return remembered(table, [table[self.who]])

    def public(self, context: EventContext) -> Self | None:
        return self if context.after.sees(self.who) else None

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(_("{old} is now called {new}", old=context.before[self.who].name, new=self.name))

    def rebased(self, was: EventContext, mended: Table) -> Self:
        return self


class Defected(CharacterEvent, RecapEvent, frozen=True, tag="side"):
    topic: ClassVar[str] = "roster"
    side: Side

    def apply(self, table: Table) -> Table:
        return table.put(replace(table[self.who], side=self.side, hidden=False))

    def public(self, context: EventContext) -> Self | None:
        return self

    def tell(self, context: EventContext) -> Iterable[Row]:
        name = context.name(self.who)
        if self.side == "party":
            yield Row(_("{name} goes over to the party", name=name))
        else:
            yield Row(_("{name} goes over to the opponents", name=name))


class Grouped(Event, frozen=True, tag="group"):
    topic: ClassVar[str] = "roster"
    name: str
    whos: tuple[int, ...]

    def apply(self, table: Table) -> Table:
        state = RosterState.of(table)
        return table.with_state(replace(state, groups=state.groups | {self.name: self.whos}))

    def about(self) -> Sequence[int]:
        return self.whos

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(
            _("Group {name}: {names}", name=self.name, names=context.names(self.whos)), tone="dim"
        )

    def rebased(self, was: EventContext, mended: Table) -> Self:
        return self
