"""The sheets of a game file. They are shown as its sample is written."""

import re
from collections.abc import Sequence

from pasch_rules import limits
from pasch_rules.core.character import Character, Trait
from pasch_rules.core.sheet import SheetFormat, bracketed, split_sheet
from pasch_rules.language import Bilingual, _, spoken
from pasch_rules.parsing.names import Option, checked_name, is_one_of, same
from pasch_rules.parsing.tokens import quote, unquote
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, signed

_DIE = r"(?i)[dw]([0-9]{1,3})"
_PERCENT = r"([0-9]{1,3}) ?%"


class FileSheet(SheetFormat):
    lowest, highest = -limits.TRAIT_VALUE, limits.TRAIT_VALUE

    def __init__(
        self, ranks: Sequence[Option[int]], values: Sequence[str], german: dict[str, str]
    ) -> None:
        """`values` are the traits that are never rolled, in both languages."""
        self.ranks, self.values, self.german = ranks, values, german
        self.sampled: tuple[Trait, ...] = ()
        # Traits that are no more than the size of a track.
        self.sizes: Sequence[str] = ()
        self._signed = self._as_dice = self._as_words = False

    def take_sample(self, text: str) -> None:
        self.sampled = self.read(text)
        rolled = [t for t in self.sampled if not is_one_of(t.name, self.values)] or self.sampled
        parts = [
            part for part, t in zip(split_sheet(text), self.sampled, strict=True) if t in rolled
        ]
        self._signed = any(re.search(r"\+ ?[0-9]+\)?$", part) for part in parts)
        self._as_dice = all(re.fullmatch(_DIE, part.split()[-1]) for part in parts)
        self._as_words = not any(re.search(r"[0-9]", part) for part in parts)
        german = (
            self.write_trait(Trait(t.id, self.german.get(t.name, t.name), t.rank), t.rank)
            for t in self.sampled
        )
        self.sample = Bilingual(text, ", ".join(german))
        name = rolled[0].name
        self.sample_trait = Bilingual(quote(name), quote(self.german.get(name, name)))

    def rank_word(self, text: str) -> int | None:
        for option in self.ranks:
            if is_one_of(text, option.names):
                return option.value
        number = re.fullmatch(_DIE, text) or re.fullmatch(_PERCENT, text)
        return int(number[1]) if number else None

    def expects(self, name: str) -> bool:
        sampled = [each for trait in self.sampled for each in self.spellings_of(trait.name)]
        return is_one_of(name, [*sampled, *self.values, *self.sizes])

    def show_rank(self, rank: int) -> str:
        if self._as_dice and 0 < rank < 1000:
            return _("d{sides}", sides=rank)
        words = [option.names for option in self.ranks if self._as_words and option.value == rank]
        if words:
            return spoken(words[0][0], words[0][-1])
        return signed(rank) if self._signed else str(rank)

    def write_trait(self, trait: Trait, rank: int) -> str:
        # A name that ends in a rank's word, or holds a number, would not read back as itself.
        is_unclear = re.search(r"[0-9]", trait.name) or self._worded(trait.name)
        name = quote(trait.name, trait.name if is_unclear else ";()")
        is_value = self.values and is_one_of(trait.name, self.values)
        return f"{name} {rank if is_value else self.show_rank(rank)}"

    def _worded(self, part: str) -> tuple[str, int] | None:
        """A name, and the rank of the word that follows it."""
        words = part.split()
        for n in (3, 2, 1):
            rank = self.rank_word(" ".join(words[-n:])) if len(words) > n else None
            if rank is not None:
                return " ".join(words[:-n]).rstrip(" :="), rank
        return None

    def read_part(self, part: str) -> tuple[str, int]:
        # The common reader would take `Might d8` for a trait `Might d`.
        if len(part) <= limits.NAME and (worded := self._worded(part)):
            return super().read_part(f"{worded[0]} ({worded[1]})")
        name, rank = super().read_part(part)
        if part.startswith('"'):
            return name, rank
        if re.search(r" [+\-−–]?[0-9]{3,4} \S", name):
            raise Refused(_("{text} lacks a comma, or else needs quotes.", text=cited(name)))
        if re.search(r"(?i)[0-9][dw][0-9+ -]+$", part):
            raise Refused(
                _("{text}: a rank is one number, or one die such as d8.", text=cited(part))
            )
        # In `Fight Good (+3)`, the word is no part of the name.
        beside = self._worded(name) if bracketed(part) else None
        return (
            (checked_name(unquote(beside[0])), rank)
            if beside and beside[1] == rank
            else (name, rank)
        )

    def rolled(self, character: Character) -> Sequence[Trait]:
        return [trait for trait in character.traits if not is_one_of(trait.name, self.values)]

    def strength(self, character: Character, trait: Trait) -> int:
        return self.lowest if is_one_of(trait.name, self.sizes) else trait.rank

    def spellings_of(self, name: str) -> list[str]:
        """The names under which a sheet may have the trait that a formula names."""
        return [name, *(german for english, german in self.german.items() if same(name, english))]
