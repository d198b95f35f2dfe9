"""What a game file means for the characters: their boxes, counters, lists and values."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from pasch_rules import limits
from pasch_rules.core.character import Character, Item, Trait
from pasch_rules.core.fields import Field, SharedCounter, SharedSheet
from pasch_rules.core.game import Game
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.dice.formula import Formula
from pasch_rules.frozen import replace
from pasch_rules.gamefiles.resistances import must_name_kinds
from pasch_rules.gamefiles.schema import (
    ROLL_WORDS,
    WEAPON_WORDS,
    GameFile,
    RollRule,
    SharedCounterRule,
    SharedRule,
    TrackRule,
)
from pasch_rules.gamefiles.sheet import FileSheet
from pasch_rules.language import N_, Bilingual, _
from pasch_rules.refusal import Refused


class Description:
    """A game file together with its sheet. All features of the game share it."""

    def __init__(self, file: GameFile, sheet: FileSheet) -> None:
        self.file, self.sheet, self.traits = file, sheet, sheet.rules
        self.tracks, self.counters = file.tracks, file.counters
        self.first_track = next(iter(file.tracks.values()))
        self.rolls = {name: self._with_words(roll) for name, roll in file.rolls.items()}
        self.fields = [self._list_field(name) for name in file.sheet.lists]
        self.shared = {name: self._shared_sheet(rule) for name, rule in file.shared.items()}

    def has_name(self, name: str) -> bool:
        """Return whether the file gives this name to a trait, a counter or a track."""
        return name in self.counters or name in self.tracks or self.sheet.expects(name)

    def _with_words(self, roll: RollRule) -> RollRule:
        words = ["natural", *(name for name in roll.before if name.islower())]
        words += [*WEAPON_WORDS, "hazard"] if roll.damage_formulas() else []
        free = (word for word in words if word not in ROLL_WORDS and not self.has_name(word))
        return replace(roll, words=frozenset(free))

    def _list_field(self, name: Bilingual) -> Field:
        label = Bilingual(*(text[:1].upper() + text[1:] for text in (name, name.german)))
        # Notes say Aspects where the file says aspect, or the other way round.
        plurals = (f"{name}s", f"{name.german}e", str(name.removesuffix("s") or name))
        options = (option for roll in self.rolls.values() for option in roll.after.values())
        return Field(
            str(name),
            name.german,
            label,
            reader=self._read_resistance if name in self.file.damage.lists else None,
            aliases=plurals,
            counts_uses=any(option.names == name for option in options),
        )

    def _read_resistance(self, who: Character, text: str) -> Item:
        must_name_kinds(self.sheet, text)
        return Item(text)

    def _shared_sheet(self, rule: SharedRule) -> SharedSheet:
        counters = {
            name: SharedCounter(c.name, partial(_shared_start, c), c.max, c.chapter, c.refills)
            for name, c in rule.counters.items()
        }
        return SharedSheet(rule.name, counters, {str(n): self._list_field(n) for n in rule.lists})

    def track(self, key: str) -> TrackRule:
        """Return the track whose damage a character keeps under this key."""
        return self.tracks[key] if key else self.first_track

    def holds(self, name: str) -> bool:
        """Return whether a name in a roll's formula is a counter or a track, and not a trait."""
        is_trait = any(trait.name == name for trait in self.sheet.sampled)
        return not is_trait and (name in self.counters or name in self.tracks)

    def amount(self, formula: Formula, traits: Sequence[Trait]) -> int:
        """Return the boxes or points that a formula gives a sheet, between 0 and the limit."""
        return min(max(self.traits.number(formula, tuple(traits)), 0), limits.NUMBER)

    def starting_counters(self, traits: Sequence[Trait]) -> dict[str, int]:
        """Return the first value of each counter of the game, and of the sheet's own."""
        starts = {
            name: min(self.amount(formula, traits) for formula in (c.start, c.max) if formula)
            for name, c in self.counters.items()
        }
        return starts | {trait.name: trait.rank for trait in traits if trait.counter}

    def oversized(self, traits: tuple[Trait, ...]) -> Iterator[tuple[str, str]]:
        """Yield the key and a message for each size that comes to more than the limit."""
        sizes = [(f"tracks.{name}.boxes", t.name, t.boxes) for name, t in self.tracks.items()]
        for name, counter in self.counters.items():
            formulas = {"start": counter.start, "max": counter.max, "chapter": counter.chapter}
            sizes += [(f"counters.{name}.{k}", counter.name, f) for k, f in formulas.items() if f]
        for key, label, formula in sizes:
            if (n := self.traits.number(formula, traits)) > limits.NUMBER:
                message = N_("{what} would come to {n}, and can be {most} at most.")
                yield key, _(message, what=_(label), n=n, most=limits.NUMBER)

    def must_be_within_limits(self, who: Character) -> None:
        for _key, message in self.oversized(who.traits):
            raise Refused(f"{who.name}: {message}")

    def boxes(self, track: TrackRule, who: Character) -> int:
        return self.amount(track.boxes, who.traits)

    def boxes_left(self, track: TrackRule, who: Character) -> int:
        return max(self.boxes(track, who) - track.marked(who), 0)

    def is_full(self, track: TrackRule, who: Character) -> bool:
        marked = track.marked(who)
        return marked > 0 and marked >= self.boxes(track, who)

    def value_of(self, who: Character, name: str) -> int:
        """Return what is left of a counter, what is marked on a track, or else a trait's rank."""
        if self.holds(name):
            track = self.tracks.get(name)
            return track.marked(who) if track else who.counters.get(name, 0)
        trait = self.traits.find((*who.traits, *self.sheet.defaults(who)), name)
        if trait and trait.counter:
            return who.counters.get(trait.name, 0)
        return self.traits.present_rank(who, trait) if trait else 0


def _shared_start(counter: SharedCounterRule, table: Table) -> int:
    heroes = sum(not hero.absent for hero in table.side("party"))
    with suppress(Refused):
        start = max(counter.start.number(lambda name: heroes), 0)
        return min(start, limits.NUMBER if counter.max is None else counter.max)
    return 0


class DescribedGame(Game):
    """A game that is a file. A session keeps its file, so an event may look up names in it."""

    description: Description


def description_of(game: Rulebook) -> Description:
    """Return the description of a game that is known to be a file."""
    assert isinstance(game, DescribedGame)
    return game.description
