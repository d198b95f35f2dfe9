"""What a sheet has besides its traits: single values, lists and counters."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from pasch_rules.core.character import Character, Item
from pasch_rules.core.table import Table
from pasch_rules.frozen import Value
from pasch_rules.language import spoken
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import Words, pick, read_number, show_word, word_options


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
    # Whether `lift` ends its lines.
    lifted: bool = False
    # Shown in the roster, or only on the full sheet.
    remark: bool = False
    audience: Literal["all", "gm"] = "all"
    # Whether the players see it on a foe too, whose sheet is otherwise closed to them.
    open_on_foes: bool = False
    aliases: tuple[str, ...] = ()
    # Fixed words that its lines are made of, to show in the reader's language.
    terms: Words = ()
    # A key of its own in a character's JSON, in place of one under `sheet`.
    json_key: str = ""
    # Its lines on the full sheet, if they are more than its items.
    lines: Callable[[Table, Character], Sequence[str]] | None = None

    @property
    def is_list(self) -> bool:
        return not (self.bounds or self.words)

    def option(self) -> "Option[Field]":
        return Option((spoken(self.name, self.german), self.name, self.german, *self.aliases), self)

    def value(self, text: str) -> Value:
        if self.bounds:
            return read_number(text, *self.bounds)
        return pick(text, word_options(self.words)).value

    def item(self, character: Character, text: str) -> Item:
        return self.reader(character, text) if self.reader else Item(text)

    def show(self, item: Item, translated: bool = True) -> str:
        terms = self.terms if translated else ()
        text = (
            f"{show_word(item.of, terms)}: {item.text}" if item.of else show_word(item.text, terms)
        )
        return text if item.holds is None else f"{text} ({item.holds})"


class Counter(NamedTuple):
    key: str
    label: str
    names: tuple[str, ...]
    # Whether the roster lists it, or the game has a badge of its own for it.
    listed: bool = True


class TrackName(NamedTuple):
    """One of a game's named tracks. A `whole` one is marked all at once, like a slot."""

    key: str
    name: str
    whole: bool = False
