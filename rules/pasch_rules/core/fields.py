"""What a sheet has besides its traits: single values, lists and counters."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

from pasch_rules import limits
from pasch_rules.core.house import Words, show_word, word_options
from pasch_rules.core.table import Character, Item, Table, Value
from pasch_rules.language import N_, _, spoken
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import pick, read_number

if TYPE_CHECKING:
    from pasch_rules.core.game import Game


class Field(NamedTuple):
    """A number between `bounds`, one of `words`, or else a list of texts."""

    name: str
    german: str
    label: str
    bounds: tuple[int, int] | None = None
    words: Words = ()
    # Checks and shapes a new line of a list.
    reader: Callable[[Character, str], Item] | None = None
    # Whether it describes the character, so that a copy has it too, or is part of their story.
    copied: bool = True
    repeats: bool = False
    # Shown in the roster, or only on the full sheet.
    remark: bool = False
    audience: Literal["all", "gm"] = "all"
    aliases: tuple[str, ...] = ()
    # Fixed words that its lines are made of, to show in the reader's language.
    terms: Words = ()

    @property
    def is_list(self) -> bool:
        return not (self.bounds or self.words)

    def option(self) -> Option:
        return Option((spoken(self.name, self.german), self.name, self.german, *self.aliases), self)

    def value(self, text: str) -> Value:
        if self.bounds:
            return read_number(text, *self.bounds)
        return str(pick(text, word_options(self.words)).value)

    def item(self, character: Character, text: str) -> Item:
        return self.reader(character, text) if self.reader else Item(text)

    def show(self, item: Item, translated: bool = True) -> str:
        terms = self.terms if translated else ()
        text = (
            f"{show_word(item.of, terms)}: {item.text}" if item.of else show_word(item.text, terms)
        )
        return text if item.holds is None else f"{text} ({item.holds})"


CONSEQUENCE = Field("consequence", "konsequenz", N_("Consequence"), copied=False, remark=True)
EFFECT = Field("effect", "effekt", N_("Effect"), copied=False, remark=True)
HOOK = Field("hook", "aufhänger", N_("Story hook"), copied=False, repeats=True, audience="gm")
NOTE = Field("note", "notiz", N_("Note"), audience="gm")
FIELDS = (CONSEQUENCE, EFFECT, HOOK, NOTE)

# For games whose track is a row of boxes.
BOXES = Field("boxes", "kästchen", N_("Boxes"), bounds=(1, limits.RANK))


def field_named(game: Game, name: str) -> Field:
    return next((field for field in game.fields if field.name == name), Field(name, name, name))


class Counter(NamedTuple):
    key: str
    label: str
    names: tuple[str, ...]


CHARGES = Counter("charges", N_("charges"), ("ladungen", "charge", "ladung"))


def counter_label(game: Game, key: str) -> str:
    return next((_(counter.label) for counter in game.counters if counter.key == key), key)


def counter_options(game: Game, table: Table, *characters: Character) -> list[Option]:
    built_in = [Option((_(c.label), c.key, *c.names), c.key) for c in game.counters]
    own = [key for character in characters for key in game.own_counters(character.traits)]
    return built_in + [Option((key,), key) for key in dict.fromkeys([*table.counters, *own])]


def counters_of(game: Game, table: Table, character: Character) -> dict[str, int]:
    keys = [counter.key for counter in game.counters] + list(table.counters)
    return dict.fromkeys(keys, 0) | character.counters
