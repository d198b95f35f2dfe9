"""The seam. A game is a subclass that overrides what it does differently from every table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Any

from pasch_rules.core import house
from pasch_rules.core.event import Event, applied
from pasch_rules.core.fields import CHARGES, FIELDS, Counter, Field
from pasch_rules.core.sheet import SheetFormat
from pasch_rules.core.table import Character, Table, Trait
from pasch_rules.display.elements import Json, Question, Step
from pasch_rules.features.tracks.events import Marked, marked_by_hand
from pasch_rules.language import _
from pasch_rules.parsing.names import spellings
from pasch_rules.parsing.record import Command


class Game:
    id: str
    title: str
    credit: str
    commands: Sequence[Command]
    events: Sequence[type[Event]]
    sheet: SheetFormat
    rules: Sequence[house.Rule] = house.RULES
    # Our guesses that are no number to change, each a sentence.
    guesses: Sequence[str] = house.GUESSES
    fields: Sequence[Field] = FIELDS
    counters: Sequence[Counter] = (CHARGES,)
    # Counters that `badges` shows in a way of its own.
    badged: Sequence[str] = ()

    @cached_property
    def by_word(self) -> dict[str, Command]:
        return {
            spelling: command
            for command in self.commands
            for name in command.names
            for spelling in spellings(name)[:2]
        }

    def command(self, word: str) -> Command | None:
        return self.by_word.get(spellings(word[:40])[0])

    def with_samples(self, line: str) -> str:
        return line.replace("{sheet}", _(self.sheet.sample)).replace(
            "{trait}", _(self.sheet.sample_trait)
        )

    # The sheet

    def capacity(self, table: Table, character: Character) -> int:
        """The boxes on the damage track."""
        raise NotImplementedError

    def own_counters(self, traits: Sequence[Trait]) -> dict[str, int]:
        """Counters that a sheet brings with it, at their starting values."""
        return {}

    def warnings(self, table: Table, character: Character) -> list[str]:
        return []

    def trait_label(self, character: Character, trait_id: int | None, rank: int | None) -> str:
        trait = character.trait(trait_id)
        name = trait.name if trait else _("untrained")
        return name if rank is None else f"{name} {self.sheet.show_rank(rank)}"

    # Play

    def hurt(
        self, context: CommandContext, characters: Sequence[Character], points: int
    ) -> Sequence[Event]:
        return marked_by_hand(context, characters, points)

    def heal(
        self, context: CommandContext, characters: Sequence[Character], points: int
    ) -> Sequence[Event]:
        return marked_by_hand(context, characters, -points)

    def aftermath(self, table: Table) -> Sequence[Event]:
        """What follows from the table as a command left it. Here: a full track is out."""
        return [
            Marked(character.id, character.damage, out=full)
            for character in table.characters.values()
            if character.damage or character.out
            if (full := character.damage >= self.capacity(table, character)) != character.out
        ]

    def question(self, table: Table) -> Question | None:
        return None

    def settle(self, table: Table) -> Sequence[Event]:
        """Close a question that does not block, because the GM has moved on."""
        return []

    def next_step(self, table: Table) -> Step | None:
        """What to do when no question is open."""
        return None

    def outlook(self, table: Table) -> dict[int, Callable[[], str]]:
        """The odds of this moment under 0, and of each choice under its number. May be slow."""
        return {}

    # Views

    def status(self, table: Table) -> list[str]:
        """What must always be on screen."""
        return []

    def badges(self, table: Table, character: Character) -> list[str]:
        return []

    def report(self, table: Table) -> Json:
        return {}

    def report_character(self, character: Character) -> Json:
        return {}

    def public_play(self, table: Table) -> Any:
        """What the players may see of `table.play`."""
        return None


@dataclass(frozen=True)
class CommandContext:
    """All that a command is given besides its line."""

    game: Game
    table: Table
    dice: Random
    # A stream of its own, so that a secret roll does not shift the seeded rolls after it.
    secret_dice: Random
    secret: bool = False

    def after(self, events: Sequence[Event]) -> CommandContext:
        return replace(self, table=applied(self.table, events)) if events else self

    def secretly(self, when: bool = True) -> CommandContext:
        return replace(self, secret=True, dice=self.secret_dice) if when else self
