"""House rules: the values that the GM may change, and which of them are our guesses."""

from collections.abc import Callable
from typing import NamedTuple

from pasch_rules import limits
from pasch_rules.core.table import Table, Value
from pasch_rules.dice.notation import read_dice
from pasch_rules.language import N_, spoken
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import keyword, pick, read_number
from pasch_rules.text import whole_number

Words = tuple[tuple[str, ...], ...]
ON_OFF: Words = (("on", "an", "ein"), ("off", "aus"))


def word_options(words: Words) -> list[Option]:
    return [keyword(*word) for word in words]


def show_word(value: Value, words: Words) -> str:
    return next((spoken(*word[:2]) for word in words if word[0] == value), str(value))


class Rule(NamedTuple):
    """A number between two bounds, one of some words, or whatever `reader` makes of the text."""

    name: str
    german: str
    default: Value
    summary: str
    bounds: tuple[int, int] = (0, limits.RANK)
    words: Words = ()
    reader: Callable[[str], Value] | None = None
    # Whether the default is our guess, not the rulebook's.
    ours: bool = True

    def of(self, table: Table) -> Value:
        return table.rules.get(self.name, self.default)

    def number(self, table: Table) -> int:
        value, (low, high) = self.of(table), self.bounds
        return min(max(value if isinstance(value, int) else int(self.default), low), high)

    def read(self, text: str) -> Value:
        if self.reader:
            return self.reader(text)
        if self.words:
            return str(pick(text, word_options(self.words)).value)
        return read_number(text, *self.bounds)


def _chips_roll(text: str) -> str:
    if text.casefold() in {*ON_OFF[1], "none", "keine"} or whole_number(text) == 0:
        return "off"
    return str(CHIPS.default) if text.casefold() in ON_OFF[0] else read_dice(text).text


CHARGES = Rule(
    "charges", "ladungen", 2, N_("Charges that each present hero gains with a chapter"), (0, 1000)
)
CHIPS: Rule = Rule(
    "chips",
    "chips",
    "1d6",
    N_("The roll for corruption chips with a chapter: dice, or off"),
    words=ON_OFF,
    reader=_chips_roll,
)
DICE = Rule(
    "dice",
    "würfel",
    "auto",
    N_("What Enter does with the next roll: auto rolls it, real prepares its line"),
    words=(("auto", "auto", "program", "virtual", "off", "aus"), ("real", "echt")),
    ours=False,
)
RULES = (CHARGES, CHIPS, DICE)

GUESSES = (
    N_("Chapters come from B&B. Every game has them here, and starts in chapter 0."),
    N_("Charges and corruption chips start at 0 and have no cap."),
)
