"""Someone enters the story, or leaves the list of its people."""

from collections.abc import Iterable
from typing import ClassVar, Self

from pasch_rules.core.event import Event, EventContext
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Row
from pasch_rules.features.people.state import PeopleState, Person, people_of
from pasch_rules.frozen import replace
from pasch_rules.language import _


class PersonSet(Event, frozen=True, tag="person"):
    topic: ClassVar[str] = "note"
    name: str
    person: Person

    def apply(self, table: Table) -> Table:
        return table.with_state(PeopleState(people_of(table) | {self.name: self.person}))

    def _introduces(self, context: EventContext) -> bool:
        before = people_of(context.before).get(self.name)
        return not self.person.hidden and (before is None or before.hidden)

    def public(self, context: EventContext) -> Self | None:
        return replace(self, person=Person()) if self._introduces(context) else None

    def tell(self, context: EventContext) -> Iterable[Row]:
        who = f"{self.name}: {self.person.text}" if self.person.text else self.name
        if self._introduces(context):
            yield Row(_("The party meets {who}", who=who))
        else:
            yield Row(who, outcome=_("hidden") if self.person.hidden else "", tone="dim")

    def recap(self, context: EventContext) -> Iterable[str]:
        return [row.text for row in self.tell(context)] if self._introduces(context) else []

    def rebased(self, was: EventContext, mended: Table) -> Self | None:
        old, new = people_of(was.before).get(self.name), self.person
        if old is None:
            return None
        now = people_of(mended)[self.name]
        text = now.text if new.text == old.text else new.text
        hidden = now.hidden if new.hidden == old.hidden else new.hidden
        return replace(self, person=Person(text, hidden))


class PersonRemoved(Event, frozen=True, tag="person off"):
    """With `became_character`, they are on a side now, and that event says so."""

    topic: ClassVar[str] = "note"
    name: str
    became_character: bool = False

    def apply(self, table: Table) -> Table:
        people = dict(people_of(table))
        del people[self.name]
        return table.with_state(PeopleState(people))

    def public(self, context: EventContext) -> Self | None:
        return None if people_of(context.before)[self.name].hidden else self

    def rebased(self, was: EventContext, mended: Table) -> Self:
        return self

    def tell(self, context: EventContext) -> Iterable[Row]:
        if not self.became_character:
            yield Row(_("{name} leaves the story", name=self.name))
