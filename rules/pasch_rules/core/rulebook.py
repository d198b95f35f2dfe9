"""What an event or a feature may ask of the game that is played."""

from collections.abc import Sequence

from pasch_rules.core.character import MAIN_TRACK, Character, Trait
from pasch_rules.core.fields import Counter, Field, TrackName
from pasch_rules.core.house import Rule
from pasch_rules.core.sheet import SheetFormat
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Question
from pasch_rules.language import _


class Rulebook:
    id: str
    title: str
    credit: str
    sheet: SheetFormat
    # Its tracks, if they have names.
    tracks: Sequence[TrackName] = ()
    # The lines of its file, if it has one.
    source: tuple[str, ...] = ()
    # `Game` gathers these from its features.
    rules: Sequence[Rule]
    fields: Sequence[Field]
    counters: Sequence[Counter]

    def capacity(self, table: Table, character: Character) -> int:
        """The boxes on the main damage track."""
        raise NotImplementedError

    def capacities(self, table: Table, character: Character) -> dict[str, int]:
        """The boxes on each track, the main one first."""
        return {MAIN_TRACK: self.capacity(table, character)}

    def own_counters(self, traits: Sequence[Trait]) -> dict[str, int]:
        """Counters that a sheet brings with it, at their starting values."""
        return {}

    def counter_limit(self, character: Character, key: str) -> int | None:
        return None

    def usual_counter(self, table: Table) -> str:
        """The one that `give` and `spend` mean if none is named."""
        return "charges"

    def sheet_warnings(self, table: Table, character: Character) -> list[str]:
        return []

    def questions(self, table: Table) -> Sequence[Question]:
        """All that are open, in the order in which the GM is asked."""
        raise NotImplementedError

    def question(self, table: Table, actor: int | None = None) -> Question | None:
        """The one that the GM answers next, or else the player of this hero."""
        questions = self.questions(table)
        return next((q for q in questions if actor is None or q.who == (actor,)), None)

    def field(self, name: str) -> Field:
        return next((field for field in self.fields if field.name == name), Field(name, name, name))

    def counter_label(self, key: str) -> str:
        return next((_(counter.label) for counter in self.counters if counter.key == key), key)

    def trait_label(self, character: Character, trait_id: int | None, rank: int | None) -> str:
        trait = character.trait(trait_id)
        name = trait.name if trait else _("untrained")
        return name if rank is None else f"{name} {self.sheet.show_rank(rank)}"

    def with_samples(self, line: str) -> str:
        line = line.replace("{sheet}", _(self.sheet.sample))
        return line.replace("{trait}", _(self.sheet.sample_trait))
