"""The names that have been used, and the groups."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Self

from pasch_rules.core.character import Character
from pasch_rules.core.table import LastingState, Table
from pasch_rules.frozen import Frozen, replace
from pasch_rules.parsing.names import numbered

# Stands among a kind's numbers for the foe that has none.
UNNUMBERED = 0


class UsedName(Frozen, frozen=True):
    """A name that has been used: its numbers, and a foe's sheet for the next copy."""

    numbers: tuple[int, ...] = ()
    sheet: Character | None = None

    @property
    def next_number(self) -> int:
        """Return the number after the highest. A foe without a number was the first."""
        return max((number or 1 for number in self.numbers), default=0) + 1


class RosterState(LastingState, frozen=True, tag="roster"):
    kinds: dict[str, UsedName] = {}
    groups: dict[str, tuple[int, ...]] = {}
    # Hidden foes whom the players have seen before. They keep their names.
    withdrawn: tuple[int, ...] = ()
    # Hidden foes whose number is part of their name and counts no copies, as in Agent 47.
    self_numbered: tuple[int, ...] = ()

    def about(self) -> Sequence[int]:
        return [who for members in self.groups.values() for who in members]

    def without(self, gone: Collection[int]) -> Self:
        groups = {
            name: rest
            for name, members in self.groups.items()
            if (rest := tuple(who for who in members if who not in gone))
        }
        return replace(
            self,
            groups=groups,
            withdrawn=tuple(who for who in self.withdrawn if who not in gone),
            self_numbered=tuple(who for who in self.self_numbered if who not in gone),
        )


def is_unseen(table: Table, who: Character) -> bool:
    """Return whether the players have never seen this foe, whose number may therefore change."""
    return who.hidden and who.id not in RosterState.of(table).withdrawn


def remember_names(table: Table, characters: Iterable[Character]) -> Table:
    """Mark the characters' numbers as used, and keep each foe's sheet for the next copy."""
    state = RosterState.of(table)
    kinds = dict(state.kinds)
    for character in characters:
        stem, number = numbered(character.name)
        kind, is_foe = kinds.get(stem, UsedName()), character.side == "opponents"
        numbers = kind.numbers
        if (number or is_foe) and (number or UNNUMBERED) not in numbers:
            numbers += (number or UNNUMBERED,)
        # A copy on stage must not take its sheet from a foe whom the players have never seen.
        is_model = is_foe and not (kind.sheet and is_unseen(table, character))
        kinds[stem] = UsedName(numbers, character if is_model else kind.sheet)
    return table.with_state(replace(state, kinds=kinds))


def release_numbers(table: Table, characters: Iterable[Character]) -> Table:
    """Free the numbers of those among the characters whom the players have never seen."""
    state = RosterState.of(table)
    kinds = dict(state.kinds)
    for character in characters:
        stem, number = numbered(character.name)
        if is_unseen(table, character) and stem in kinds:
            others = tuple(n for n in kinds[stem].numbers if n != (number or UNNUMBERED))
            kinds[stem] = replace(kinds[stem], numbers=others)
    return table.with_state(replace(state, kinds=kinds))


def seat_characters(table: Table, characters: Sequence[Character]) -> Table:
    """Put characters with new names on the table."""
    ids = {who.id for who in characters}
    own = [who for who in RosterState.of(table).self_numbered if who not in ids]
    for who in characters:
        stem, number = numbered(who.name)
        following = RosterState.of(table).kinds.get(stem, UsedName()).next_number
        if who.hidden and number and number > following:
            own.append(who.id)
        table = remember_names(table, [who])
    state = replace(RosterState.of(table), self_numbered=tuple(own))
    return table.put(*characters).with_state(state)


def renumber(table: Table, names: Mapping[int, str]) -> Table:
    """Give unseen foes other names."""
    if not names:
        return table
    renamed = [replace(table[who], name=name) for who, name in names.items()]
    table = release_numbers(table, [table[who] for who in names])
    return remember_names(table.put(*renamed), renamed)
