"""The table at one moment. Nothing here is changed in place, so moments share what they can."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any, ClassVar, Self

from pasch_rules.core.character import Character, Side
from pasch_rules.core.viewer import GM, Viewer
from pasch_rules.frozen import Frozen, Value, replace


class State(Frozen, frozen=True):
    """A feature's own part of the table. Every field has a default, which a new table starts at."""

    # What a refused mend calls it, such as "the contest".
    subject: ClassVar[str] = ""
    # Whether the players always see all of it.
    is_public: ClassVar[bool] = False

    @classmethod
    def of(cls, table: Table) -> Self:
        state: Self | None = table.states.get(cls)
        return cls() if state is None else state

    def public(self, table: Table) -> State | None:
        """Return what the players may see of it. By default that is nothing."""
        return self if self.is_public else None

    def without(self, gone: Collection[int]) -> Self:
        """Return itself after these characters have left the table."""
        return self


class LastingState(State, frozen=True, tag_field="state"):
    """A state that carries over to the next evening. Its tag and fields are the save format."""

    def about(self) -> Sequence[int]:
        """Return the characters that must be at the table for it to make sense."""
        return ()


class Table(Frozen, frozen=True):
    """All that is true at one moment: the characters, the house rules and each feature's state."""

    characters: dict[int, Character] = {}
    next_id: int = 1
    # The value of every house rule.
    rules: dict[str, Value] = {}
    states: dict[type[State], Any] = {}
    # Whose view this is. Only the GM's table holds secrets.
    viewer: Viewer = GM

    def __getitem__(self, who: int) -> Character:
        return self.characters[who]

    def side(self, side: Side) -> list[Character]:
        return [character for character in self.characters.values() if character.side == side]

    def sees(self, *whos: int) -> bool:
        """Return whether the players may see all of these."""
        return all(who in self.characters and not self[who].hidden for who in whos)

    def put(self, *characters: Character) -> Table:
        return replace(self, characters=self.characters | {c.id: c for c in characters})

    def with_state(self, *states: State) -> Table:
        return replace(self, states=self.states | {type(state): state for state in states})

    def without(self, gone: Collection[int]) -> Table:
        return replace(
            self,
            characters={who: c for who, c in self.characters.items() if who not in gone},
            states={kind: state.without(gone) for kind, state in self.states.items()},
        )
