"""Changes to one character's sheet."""

from collections.abc import Iterable
from typing import ClassVar, Self

from pasch_rules.language import _
from pasch_rules.table.event import Deed, Scene
from pasch_rules.table.fields import CONSEQUENCE, EFFECT, counter_label, field_named
from pasch_rules.table.house import show_word
from pasch_rules.table.state import Count, Item, Table, Trait, Value
from pasch_rules.text import dotted
from pasch_rules.views import Row


class Retrained(Deed, frozen=True, tag="traits"):
    """The traits as they now stand, with the wounds and counters that hang on them."""

    topic: ClassVar[str] = "sheet"
    traits: tuple[Trait, ...]
    wounds: tuple[int, ...] = ()
    damage: Count = 0
    counters: dict[str, Count] = {}

    def apply(self, table: Table) -> Table:
        return table.change(
            self.who,
            traits=self.traits,
            wounds=self.wounds,
            damage=self.damage,
            counters=self.counters,
        )

    def tell(self, scene: Scene) -> Iterable[Row]:
        was, now = scene.before[self.who], scene.after[self.who]
        for trait in now.traits:
            if trait not in was.traits or was.rank(trait.id) != now.rank(trait.id):
                label = scene.trait(self.who, trait.id, now.rank(trait.id))
                old = was.trait(trait.id)
                before = _("was {value}", value=scene.game.sheet.show_rank(old.rank)) if old else ""
                healed = _("its damage is cleared") if trait.id in was.wounds else ""
                text = _("{name} now has {what}", name=now.name, what=label)
                yield Row(text, outcome=dotted(before, healed))
        for trait in was.traits:
            if not now.trait(trait.id):
                yield Row(_("{name} loses {what}", name=now.name, what=trait.name))


class Valued(Deed, frozen=True, tag="value"):
    topic: ClassVar[str] = "sheet"
    field: str
    value: Value

    def apply(self, table: Table) -> Table:
        return table.change(self.who, values=table[self.who].values | {self.field: self.value})

    def tell(self, scene: Scene) -> Iterable[Row]:
        field = field_named(scene.game, self.field)
        yield Row(f"{scene.name(self.who)}: {_(field.label)} {show_word(self.value, field.words)}")


class Listed(Deed, frozen=True, tag="list"):
    """A line added to a list on the sheet, or its first match taken off."""

    topic: ClassVar[str] = "sheet"
    field: str
    item: Item
    dropped: bool = False
    # Another event of the entry tells of it.
    quiet: bool = False

    def apply(self, table: Table) -> Table:
        character = table[self.who]
        items = list(character.items(self.field))
        if self.dropped:
            items.remove(self.item)
        else:
            items.append(self.item)
        return table.change(self.who, lists=character.lists | {self.field: tuple(items)})

    def public(self, scene: Scene) -> Self | None:
        return (
            super().public(scene) if field_named(scene.game, self.field).audience == "all" else None
        )

    def tell(self, scene: Scene) -> Iterable[Row]:
        if self.quiet:
            return
        field = field_named(scene.game, self.field)
        label = _(field.label)
        outcome = _("{label} dropped", label=label) if self.dropped else label
        if self.dropped and self.field in {CONSEQUENCE.name, EFFECT.name}:
            outcome = _("{label} lifted", label=label)
        text = f"{scene.name(self.who)}: {field.show(self.item)}"
        yield Row(text, outcome=outcome, tone="dim" if self.dropped else "")

    def recap(self, scene: Scene) -> Iterable[str]:
        field = field_named(scene.game, self.field)
        rows = self.tell(scene) if field.audience == "all" else ()
        return [f"{scene.name(self.who)} ({r.outcome}): {field.show(self.item)}" for r in rows]


class Counted(Deed, frozen=True, tag="count"):
    """A counter's new value. `through` is what it was spent through."""

    topic: ClassVar[str] = "counter"
    counter: str
    value: Count
    through: str = ""

    def apply(self, table: Table) -> Table:
        return table.change(
            self.who, counters=table[self.who].counters | {self.counter: self.value}
        )

    def tell(self, scene: Scene) -> Iterable[Row]:
        change = self.value - scene.before[self.who].counters.get(self.counter, 0)
        text = f"{scene.name(self.who)}: {counter_label(scene.game, self.counter)} {change:+d}"
        if self.through:
            text = _("{spent} through {what}", spent=text, what=self.through)
        yield Row(text, outcome=_("now {n}", n=self.value))
