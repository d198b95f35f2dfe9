"""What an event or a feature may ask of the game that is played."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from pasch_rules.core.character import MAIN_TRACK, Character, Trait
from pasch_rules.core.fields import Counter, Field, SharedSheet, TrackName
from pasch_rules.core.house import Rule
from pasch_rules.core.sheet import SheetFormat
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Question, Row
from pasch_rules.frozen import replace
from pasch_rules.language import _


class Damage(NamedTuple):
    """The points of one hit by their kind, which is "" for none. Negative points heal."""

    points: Mapping[str, int]
    track: str = MAIN_TRACK
    # The boxes that it marks for a hero who is down, such as failed death saves.
    marks: int = 1

    @property
    def total(self) -> int:
        return sum(self.points.values())


class DamageResult(NamedTuple):
    """A character after a hit, the points that counted, and how many of them found no box."""

    who: Character
    taken: int
    beyond: int = 0


class Rulebook:
    """A game's sheet, tracks and counters. A game overrides what it does differently."""

    id: str
    title: str
    credit: str
    sheet: SheetFormat
    # Its tracks, if they have names.
    tracks: Sequence[TrackName] = ()
    shared: Mapping[str, SharedSheet] = {}
    # The lines of its file, if it has one.
    source: tuple[str, ...] = ()
    # `Game` gathers these from its features.
    rules: Sequence[Rule]
    fields: Sequence[Field]
    counters: Sequence[Counter]

    def capacity(self, table: Table, character: Character) -> int:
        """Return the number of boxes on the main damage track."""
        raise NotImplementedError

    def capacities(self, table: Table, character: Character) -> dict[str, int]:
        """Return the number of boxes on each track, the main one first."""
        return {MAIN_TRACK: self.capacity(table, character)}

    def take_damage(self, table: Table, who: Character, damage: Damage) -> DamageResult:
        """Work out what a hit or healing does to a character. Nothing is rolled or logged."""
        capacity = self.capacity(table, who)
        had = min(who.damage, capacity)
        now = min(max(had + damage.total, 0), capacity)
        beyond = max(had + damage.total - capacity, 0)
        who = replace(who.with_damage(now), out=now == capacity, conceded=False)
        return DamageResult(who, now - had + beyond, beyond)

    def can_be_hurt(self, who: Character) -> bool:
        """Return whether a hit can still do anything to this character."""
        return not who.out

    def points_to_fall(self, table: Table, who: Character) -> int:
        """Return the least damage of no kind that puts this character out."""
        return 0 if who.out else max(self.capacity(table, who) - who.damage, 1)

    def damage_notes(self, who: Character, kinds: Iterable[str]) -> list[str]:
        """Return what the character's sheet says about these kinds of damage."""
        return []

    def damage_reminders(self, was: Character, now: Character, track: str) -> list[Row]:
        """Return the lines that follow a hit on this track, such as a save that is now due."""
        return []

    def new_character(self, character: Character, dice: Random) -> Character:
        """Return a character as they come to the table, with all that follows from their traits."""
        return replace(character, counters=self.own_counters(character.traits))

    def with_written_values(self, character: Character) -> Character:
        """Return the character with each `left` of their traits put on its track or counter."""
        return character

    def own_counters(self, traits: Sequence[Trait]) -> dict[str, int]:
        """Return the counters that a sheet brings with it, at their starting values."""
        return {}

    def counter_limit(self, character: Character, key: str) -> int | None:
        return None

    def sheet_warnings(self, table: Table, character: Character) -> list[str]:
        return []

    def questions(self, table: Table) -> Sequence[Question]:
        """Return the open questions, in the order in which the GM is asked."""
        raise NotImplementedError

    def question(self, table: Table, actor: int | None = None) -> Question | None:
        """Return the question that the GM answers next, or else the player of this hero."""
        for question in self.questions(table):
            if actor is None or question.who == (actor,):
                return question
        return None

    def field(self, name: str) -> Field:
        return next((field for field in self.fields if field.name == name), Field(name, name, name))

    def counter(self, key: str) -> Counter | None:
        return next((counter for counter in self.counters if counter.key == key), None)

    def counter_label(self, key: str) -> str:
        return _(counter.label) if (counter := self.counter(key)) else key

    def trait_label(self, character: Character, trait_id: int | None, rank: int | None) -> str:
        trait = self.sheet.trait_of(character, trait_id)
        name = self.sheet.names_of(trait)[0] if trait else _("untrained")
        return name if rank is None else f"{name} {self.sheet.show_rank_of(trait, rank)}"

    def with_samples(self, line: str) -> str:
        """Return an example line with the game's sample sheet and trait filled in."""
        line = line.replace("{sheet}", _(self.sheet.sample))
        return line.replace("{trait}", _(self.sheet.sample_trait))
