"""The names that have been used, and the groups."""

from collections.abc import Collection, Iterable, Sequence
from typing import Self

from pasch_rules.core.character import Character
from pasch_rules.core.table import LastingState, Table
from pasch_rules.frozen import Frozen, replace
from pasch_rules.parsing.names import numbered


class Kind(Frozen, frozen=True):
    """A name that has been used: the numbers it ever had, and a foe's sheet for the next copy."""

    numbers: tuple[int, ...] = ()
    sheet: Character | None = None


class RosterState(LastingState, frozen=True, tag="roster"):
    kinds: dict[str, Kind] = {}
    groups: dict[str, tuple[int, ...]] = {}

    def about(self) -> Sequence[int]:
        return [who for members in self.groups.values() for who in members]

    def without(self, gone: Collection[int]) -> Self:
        groups = {
            name: rest
            for name, members in self.groups.items()
            if (rest := tuple(who for who in members if who not in gone))
        }
        return replace(self, groups=groups)


def remembered(table: Table, characters: Iterable[Character]) -> Table:
    state = RosterState.of(table)
    kinds = dict(state.kinds)
    for character in characters:
        stem, number = numbered(character.name)
        kind = kinds.get(stem, Kind())
        fresh = (number,) if number and number not in kind.numbers else ()
        sheet = character if character.side == "opponents" else kind.sheet
        kinds[stem] = Kind(kind.numbers + fresh, sheet)
    return table.with_state(replace(state, kinds=kinds))
