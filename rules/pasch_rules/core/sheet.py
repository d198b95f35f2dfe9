"""Reads and writes the traits on a sheet: `Fechten 2, Reiten (1)`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from pasch_rules import limits
from pasch_rules.core.character import Character, Trait
from pasch_rules.core.fields import Field
from pasch_rules.dice.notation import read_amount
from pasch_rules.dice.real_dice import throw_once
from pasch_rules.dice.tree import Dice
from pasch_rules.display.elements import Skill
from pasch_rules.frozen import replace
from pasch_rules.language import _
from pasch_rules.parsing.names import Option, checked_name, is_one_of, spellings
from pasch_rules.parsing.tokens import quote, unquote
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, whole_number

_PIECES = re.compile(r'"(?:[^"]|"")*"|[0-9],0(?![0-9])(?=\s*(?:[,;)]|$))|.', re.DOTALL)
_RANK_INSIDE = re.compile(r" ([+\-−–]?)[0-9]{1,2}(?= \S)")
_RANKED = re.compile(r"(.*?)((?:[+\-−–] ?)?[0-9]+(?:[.,][0-9]+)?)")


def split_sheet(text: str) -> list[str]:
    """Return the parts between commas or semicolons, leaving quotes and brackets whole."""
    parts: list[list[str]] = [[]]
    depth = 0
    for piece in _PIECES.findall(text.strip().removesuffix(".")):
        depth = max(0, depth + (piece == "(") - (piece == ")"))
        if piece in {",", ";"} and not depth:
            parts.append([])
        else:
            parts[-1].append(piece)
    return [joined for part in parts if (joined := "".join(part).strip())]


def bracketed(part: str) -> tuple[str, str] | None:
    """Split `Name (inside)` into its two parts."""
    depth, opened, at = 0, 0, 0
    for piece in _PIECES.findall(part):
        if piece == "(" and not depth:
            opened = at
        depth += (piece == "(") - (piece == ")")
        at += len(piece)
    if depth or not part.endswith(")") or "(" not in part:
        return None
    return part[:opened].strip(), part[opened + 1 : -1].strip()


class SheetFormat:
    """Reads and writes a list of names with ranks. A game overrides what it writes differently."""

    sample: str
    sample_trait: str
    lowest, highest = 0, limits.RANK
    # The trait or list that each part of a monster's stat block goes to.
    stat_block: Mapping[str, str] = {}
    has_weapons = False

    def rank_word(self, text: str) -> int | None:
        """Return the rank that a word of the rulebook stands for."""
        return None

    def expects(self, name: str) -> bool:
        """Return whether this is surely a trait, even where notes use the word for other things."""
        return False

    def show_rank(self, rank: int) -> str:
        return str(rank)

    def show_rank_of(self, trait: Trait | None, rank: int) -> str:
        """Write a rank of this trait: as a die if it was typed so, else in the game's style."""
        is_die = trait and trait.is_die and 0 < rank < 1000
        return _("d{sides}", sides=rank) if is_die else self.show_rank(rank)

    def rank(self, text: str) -> int | None:
        number = whole_number(text)
        return self.rank_word(text) if number is None else number

    def read_rank(self, text: str) -> int:
        rank = self.rank(text)
        if rank is None or not self.lowest <= rank <= self.highest:
            raise Refused(
                _(
                    "{text} is no rank. Give a whole number from {low} to {high}.",
                    text=cited(text),
                    low=self.lowest,
                    high=self.highest,
                )
            )
        return rank

    def read_name(self, name: str) -> tuple[str, Sequence[tuple[Field, str]]]:
        """Return a character's name, and the fields that were written into it."""
        return name, ()

    def read_part(self, part: str) -> tuple[str, int]:
        """Return one trait's name and rank."""
        if len(part) > 4 * limits.NAME:
            checked_name(part)
        splits = [bracketed(part) or ("", "")]
        if ranked := _RANKED.fullmatch(part):
            splits.append((ranked[1], ranked[2]))
        words = part.replace(":", ": ").split()
        splits += [(" ".join(part.split()[:-n]), " ".join(words[-n:])) for n in (2, 1)]
        splits.append(part.rpartition(":")[::2])
        for name, rank in splits:
            typed = name.rstrip(" :=")
            name = unquote(typed)
            if name and (self.rank(rank) is not None or (ranked and rank == ranked[2])):
                if not typed.startswith('"'):
                    self._must_be_one_name(name, signed=not rank[:1].isdigit())
                return checked_name(name), self.read_rank(rank)
        raise Refused(
            _(
                "{text} needs a name and a rank, as in: {sample}",
                text=cited(part),
                sample=_(self.sample),
            )
        )

    def _must_be_one_name(self, name: str, signed: bool) -> None:
        """Refuse a name that holds another rank.

        Beside a signed rank, a bare number is a rank only after a trait that the game knows.
        """
        for inside in _RANK_INSIDE.finditer(name):
            if inside[1] or not signed or self.expects(name[: inside.start()]):
                raise Refused(_("{text} lacks a comma, or else needs quotes.", text=cited(name)))
        if name.count("(") > name.count(")"):
            raise Refused(_("{text} lacks a closing bracket.", text=cited(name)))

    def read(self, text: str, have: Sequence[Trait] = ()) -> tuple[Trait, ...]:
        """Return the traits in `have`, followed by those in `text`."""
        traits = list(have)
        for part in split_sheet(text):
            append_trait(traits, *self.read_part(part))
        return tuple(traits)

    def read_change(self, who: Character, trait: Trait, text: str) -> Trait:
        """Return a trait as `set` changes it."""
        return replace(trait, rank=self.read_rank(text))

    def from_columns(self, cells: Iterable[tuple[str, int]]) -> tuple[Trait, ...]:
        """Return the traits of a spreadsheet row that has a column for each."""
        traits: list[Trait] = []
        for header, rank in cells:
            append_trait(traits, checked_name(header), rank)
        return tuple(traits)

    def rolled(self, character: Character) -> Sequence[Trait]:
        """Return the traits that a roll can use."""
        return character.traits

    def defaults(self, character: Character) -> Sequence[Trait]:
        """Return the traits that the game gives everyone, less those that this sheet states."""
        return ()

    def trait_of(self, character: Character, trait_id: int | None) -> Trait | None:
        """Return a trait of the sheet, or one that the game gives everyone."""
        return character.trait(trait_id)

    def rank_of(self, character: Character, trait_id: int | None) -> int:
        """Return the rank that a trait is rolled at now, or 0 without that trait."""
        return character.rank(trait_id)

    def ranks(self, character: Character) -> dict[str, int]:
        """Return the present rank of each trait on the sheet."""
        traits = (trait for trait in character.traits if not trait.counter)
        return {trait.name: self.rank_of(character, trait.id) for trait in traits}

    def names_of(self, trait: Trait) -> tuple[str, ...]:
        """Return the names that a trait is known by. The first is shown."""
        return (trait.name,)

    def trait_options(self, whos: Iterable[Character]) -> list[Option[str]]:
        """Return each trait that any of these characters can roll, once for all its spellings."""
        options: dict[str, Option[str]] = {}
        for names in (self.names_of(trait) for who in whos for trait in self.rolled(who)):
            options.setdefault(spellings(names[-1])[0], Option(names, names[0]))
        return list(options.values())

    def rolled_trait(self, character: Character, name: str) -> Trait | None:
        """Return the trait of this name that the character can roll."""
        traits = self.rolled(character)
        return next((trait for trait in traits if is_one_of(name, self.names_of(trait))), None)

    def weapons(self, character: Character) -> list[Trait]:
        return [trait for trait in character.traits if trait.damage]

    def weapon_dice(self, trait: Trait) -> list[tuple[Dice, str]]:
        """Return the dice of each part of a weapon's damage, with its kind."""
        return []

    def weapon_texts(self, character: Character) -> dict[str, str]:
        """Return each weapon's damage as text, for the JSON."""
        return {trait.name: damage_text(trait) for trait in self.weapons(character)}

    def damage_kinds(self) -> list[Option[str]]:
        return []

    def defences(self, character: Character) -> list[str]:
        """Return what others roll against, such as `AC 15`."""
        return []

    def summary(self, character: Character) -> list[str]:
        """Return the parts of the sheet for the roster, without those that it shows elsewhere."""
        return split_sheet(self.write(character))

    def strength(self, character: Character, trait: Trait) -> int:
        """Return the number by which the best trait to roll is chosen."""
        return character.rank(trait.id)

    def skills(self, character: Character) -> Sequence[Skill]:
        """Return the traits that have tracks of their own."""
        return ()

    def write_trait(self, trait: Trait, rank: int) -> str:
        needs_quotes = ";() " if _RANK_INSIDE.search(trait.name) else ";()"
        return f"{quote(trait.name, needs_quotes)} {self.show_rank(rank)}"

    def describe(self, character: Character) -> str:
        """Write the traits for the full sheet, where there is room for the rulebook's words."""
        return self.write(character)

    def write(self, character: Character, whole: bool = False) -> str:
        """Write the sheet so that `read` takes it: as it stands, or `whole` without damage."""
        return ", ".join(
            self.write_trait(trait, trait.rank if whole else character.rank(trait.id))
            for trait in character.traits
        )


def damage_text(weapon: Trait) -> str:
    """Write a weapon's damage, as in `2d6 slashing + 1d6 fire`."""
    return " + ".join(f"{part.dice} {part.kind}".rstrip() for part in weapon.damage)


def roll_rank(trait: Trait, dice: Random) -> Trait:
    """Return the trait with a rank rolled anew, if it has dice for that."""
    if not trait.dice:
        return trait
    return replace(trait, rank=max(throw_once(read_amount(trait.dice), None, dice)[1], 1))


def append_trait(traits: list[Trait], name: str, rank: int, under: int | None = None) -> Trait:
    """Append a trait with the next id, and refuse a name that is there already."""
    if is_one_of(name, (trait.name for trait in traits)):
        raise Refused(_("{name} would be on the sheet twice.", name=cited(name)))
    if len(traits) >= limits.TRAITS:
        raise Refused(_("A sheet holds at most {most} traits.", most=limits.TRAITS))
    traits.append(Trait(max((trait.id for trait in traits), default=0) + 1, name, rank, under))
    return traits[-1]
