"""The tables of a game file. Each field is a key, and its annotation says how the key is read.

docs/adding-a-game.md explains the keys. Each has a default, so that a file with mistakes can be
read to its end.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Annotated, Literal, NamedTuple

from pasch_rules.core.character import MAIN_TRACK, Character
from pasch_rules.dice.formula import Formula
from pasch_rules.dice.tree import Fall
from pasch_rules.frozen import Frozen
from pasch_rules.language import N_, Bilingual
from pasch_rules.refusal import Refused

INITIATIVE = "initiative"
TARGET_PREFIX = "target."
# In a roll, these never name a trait.
ROLL_WORDS = ("rank", "mod", "difficulty", "total", "face")
WEAPON_WORDS = ("weapon", "weapon_dice")
ZERO = Formula.read("0")
_NO_TEXT = Bilingual("", "")
_FAILING = ("fail", "fumble", "botch", "miss", "bad", "los", "glitch", "fehl", "patz", "schlecht")
_SUCCEEDING = ("succe", "hit", "erfolg", "treffer")


class NameKind(NamedTuple):
    """Annotates a name that the file gives to something."""

    is_command: bool = False


class Reference(NamedTuple):
    """Annotates a name that must be given in one of these places of the file."""

    places: tuple[str, ...]
    missing: str


class FormulaKind(NamedTuple):
    """Annotates a formula with the words that it may use besides traits."""

    words: tuple[str, ...] = ()
    has_dice: bool = False


_BEFORE_DICE = ("rank", "mod", "difficulty", TARGET_PREFIX)
_AFTER_DICE = (*_BEFORE_DICE, "total", "natural")
SheetFormula = Annotated[Formula, FormulaKind()]
DiceFormula = Annotated[Formula, FormulaKind((*_BEFORE_DICE, *WEAPON_WORDS), has_dice=True)]
AddedDice = Annotated[Formula, FormulaKind(_BEFORE_DICE, has_dice=True)]
FaceFormula = Annotated[Formula, FormulaKind((*_BEFORE_DICE, "face"))]
ResultFormula = Annotated[Formula, FormulaKind(_AFTER_DICE)]
DamageFormula = Annotated[Formula, FormulaKind((*_AFTER_DICE, *WEAPON_WORDS, "hazard"), True)]

Label = Annotated[Bilingual, NameKind()]
Key = Annotated[str, NameKind()]
CommandKey = Annotated[str, NameKind(is_command=True)]
TrackKey = Annotated[str, Reference(("tracks",), N_("There is no track {name}."))]
CounterKey = Annotated[str, Reference(("counters",), N_("There is no counter {name}."))]
SharedKey = Annotated[str, Reference(("shared",), N_("There is no shared sheet {name}."))]
ListName = Annotated[Bilingual, Reference(("sheet.lists",), N_("{name} is not in sheet.lists."))]
_PAYER = Reference(("counters", "tracks"), N_("There is no counter or track {name}."))
Costs = dict[Annotated[Bilingual, _PAYER], ResultFormula]


def uses(formula: Formula | None, word: str) -> bool:
    """Return whether a formula has one of the words that every roll has, such as `rank`."""
    return formula is not None and word in map(str.casefold, formula.names)


class NamedTable(Frozen, frozen=True):
    """A table such as `[tracks.NAME]`. These fields come from its heading, and are no keys."""

    name: Bilingual = _NO_TEXT
    is_first: bool = False


class SheetRule(Frozen, frozen=True):
    """`[sheet]`."""

    sample: str = ""
    lists: list[Label] = []
    values: list[Label] = []
    modifiers: list[Label] = []
    # Other ways to write a trait that the file names.
    aliases: dict[Label, list[Label]] = {}
    ranks: dict[Label, int] = {}
    difficulties: dict[Label, int] | None = None
    # A formula may use the traits of the sheet, and the defaults before its own.
    defaults: dict[Label, SheetFormula] = {}


class DamageRule(Frozen, frozen=True):
    """`[damage]`."""

    kinds: list[Label] = []
    stopped_by: ListName | None = None
    halved_by: ListName | None = None
    doubled_by: ListName | None = None
    several_dice: Literal["sum", "highest"] = "sum"

    @property
    def lists(self) -> list[Bilingual]:
        """The lists on which a sheet names kinds of damage."""
        return [name for name in (self.stopped_by, self.halved_by, self.doubled_by) if name]


class TrackRule(NamedTable, frozen=True):
    """`[tracks.NAME]`."""

    boxes: SheetFormula = ZERO
    clears: Literal["never", "evening", "chapter", "end", "rest", "healing"] = "never"
    out: bool | Literal["beyond"] = True
    whole: bool = False
    counts: Literal["down", "up"] = "down"
    quiet: bool = False
    overflow: TrackKey | None = None
    lowers: str | None = None
    absorbed_by: list[TrackKey] = []
    when_out: TrackKey | None = None
    lost_first: CounterKey | None = None
    last_box_pays: bool = False
    reminder: Bilingual | None = None
    when_full: Bilingual | None = None

    @property
    def key(self) -> str:
        """The key under which a character keeps its damage."""
        return MAIN_TRACK if self.is_first else str(self.name)

    @property
    def is_quiet(self) -> bool:
        """Whether it is shown only once it is marked."""
        return self.quiet or self.whole or self.clears == "healing"

    def marked(self, who: Character) -> int:
        return who.tracks.get(self.key, 0)


class CounterRule(NamedTable, frozen=True):
    """`[counters.NAME]`."""

    start: SheetFormula = ZERO
    max: SheetFormula | None = None
    chapter: SheetFormula = ZERO
    refills: Literal["never", "rest", "evening"] = "never"
    clears: Literal["never", "rest", "evening"] = "never"
    adds_up: bool = True
    foes_pay_from: SharedKey = ""


class SharedCounterRule(NamedTable, frozen=True):
    """`[shared.NAME.counters.NAME]`."""

    start: Annotated[Formula, FormulaKind(("heroes",))] = ZERO
    max: int | None = None
    chapter: int = 0
    refills: Literal["never", "rest", "evening", "conflict"] = "never"


class SharedRule(NamedTable, frozen=True):
    """`[shared.NAME]`."""

    lists: list[Label] = []
    counters: dict[Key, SharedCounterRule] = {}


class OutcomeRule(Frozen, frozen=True):
    """One of a roll's `outcomes`."""

    name: Label = _NO_TEXT
    when: ResultFormula | None = None
    success: bool | Literal["partly"] | None = None
    damage: DamageFormula | None = None
    marks: Costs = {}
    marks_when_out: int = 1

    @property
    def verdict(self) -> bool | Literal["partly"]:
        """Whether it is a success. Unless the file says so, that goes by its name."""
        if self.success is not None:
            return self.success
        words = self.name.casefold().split()
        if any(word.startswith(_FAILING) for word in words):
            return False
        return self.when is not None or any(word.startswith(_SUCCEEDING) for word in words)


class BeforeOption(NamedTable, frozen=True):
    """`[rolls.NAME.before.OPTION]`: an option that a roll's line names after `with`."""

    dice: DiceFormula | None = None
    zero: DiceFormula | None = None
    mod: Annotated[Formula, FormulaKind(("rank", "difficulty", TARGET_PREFIX))] | None = None
    weapon: AddedDice | None = None
    cancels: str | None = None
    one_of: str = ""
    cost: Costs = {}


class AfterOption(NamedTable, frozen=True):
    """`[rolls.NAME.after.OPTION]`: a command that changes a roll once it is made."""

    add: AddedDice | None = None
    reroll: Literal["all", "alle"] | FaceFormula | None = None
    once: bool = False
    names: str | None = None
    until_damage: bool = False
    cost: Costs = {}


class RollWords(NamedTable, frozen=True):
    """The words such as `weapon` that have their meaning in a roll. A trait may take one over."""

    words: frozenset[str] = frozenset()


class RollRule(RollWords, frozen=True, dict=True, gc=True):
    """`[rolls.NAME]`."""

    title: Label | None = None
    # An attack that always hits needs no dice but those of its damage.
    dice: DiceFormula = ZERO
    zero: DiceFormula | None = None
    difficulty: int | None = None
    score: ResultFormula | None = None
    damage: DamageFormula | None = None
    prefers: Bilingual | None = None
    when_out: bool = False
    together: Literal["each", "best"] = "each"
    outcomes: list[OutcomeRule] = []
    cost: Costs = {}
    before: dict[Key, BeforeOption] = {}
    after: dict[CommandKey, AfterOption] = {}

    @property
    def is_initiative(self) -> bool:
        return self.name.casefold() == INITIATIVE

    def outcome(self, name: str | None) -> OutcomeRule | None:
        return next((outcome for outcome in self.outcomes if outcome.name == name), None)

    def damage_formulas(self) -> list[Formula]:
        return list(filter(None, (self.damage, *(outcome.damage for outcome in self.outcomes))))

    def formulas(self) -> Iterator[Formula]:
        """Return all of its formulas but the score."""
        found: list[object] = [self.dice, self.zero, *self.cost.values(), *self.damage_formulas()]
        for outcome in self.outcomes:
            found += [outcome.when, *outcome.marks.values()]
        for before in self.before.values():
            found += [before.dice, before.zero, before.mod, before.weapon, *before.cost.values()]
        for after in self.after.values():
            found += [after.add, after.reroll, *after.cost.values()]
        return (formula for formula in found if isinstance(formula, Formula))

    @cached_property
    def names(self) -> Sequence[str]:
        """The names in its formulas, as they are written."""
        return list(dict.fromkeys(name for formula in self.formulas() for name in formula.names))

    def uses(self, word: str) -> bool:
        """Return whether a formula has one of the words that every roll has, such as `rank`."""
        return word in map(str.casefold, self.names)

    def reads(self, *words: str) -> bool:
        """Return whether a formula has any of these words, and does not mean a trait by it."""
        return any(word in self.words and word in self.names for word in words)

    @cached_property
    def target_traits(self) -> Sequence[str]:
        """The traits of the target that its formulas read."""
        return [n.removeprefix(TARGET_PREFIX) for n in self.names if n.startswith(TARGET_PREFIX)]

    @cached_property
    def takes_target(self) -> bool:
        return bool(self.target_traits) or self.reads(*WEAPON_WORDS)

    @cached_property
    def scoring(self) -> Formula:
        """Its `score`, or else the total, or how far that is below the trait if low rolls win."""
        with suppress(Refused):
            if not self.score and self._succeeds_with(2) and not self._succeeds_with(1000):
                return Formula.read("rank + mod - total", ("total",))
        return self.score or Formula.read("total", ("total",))

    def _succeeds_with(self, total: int) -> bool:
        for outcome in self.outcomes:
            if not outcome.when or outcome.when.bind(lambda name: 10).number(Fall(total, total)):
                return bool(outcome.verdict)
        return False


class GameFile(Frozen, frozen=True):
    """The top level of the file."""

    title: Label = _NO_TEXT
    credit: Bilingual = _NO_TEXT
    house_rules: list[Bilingual] = []
    sheet: SheetRule = SheetRule()
    damage: DamageRule = DamageRule()
    tracks: dict[Key, TrackRule] = {}
    counters: dict[Key, CounterRule] = {}
    shared: dict[Key, SharedRule] = {}
    rolls: dict[CommandKey, RollRule] = {}
    stat_block: dict[str, Key] = {}
    german: dict[str, str] = {}
