from pasch_rules.core.table import LastingState, Table
from pasch_rules.frozen import Frozen
from pasch_rules.parsing.names import same


class Person(Frozen, frozen=True):
    # What only the GM knows of them.
    text: str = ""
    hidden: bool = False


class PeopleState(LastingState, frozen=True, tag="people"):
    people: dict[str, Person] = {}

    def public(self, table: Table) -> "PeopleState":
        return PeopleState({name: Person() for name, who in self.people.items() if not who.hidden})


def people_of(table: Table) -> dict[str, Person]:
    return PeopleState.of(table).people


def person_called(table: Table, name: str) -> str | None:
    """The name as it was first spelled."""
    return next((known for known in people_of(table) if same(name, known)), None)
