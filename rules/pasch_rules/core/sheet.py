"""Reads and writes the traits on a sheet: `Fechten 2, Reiten (1)`."""

import re
from collections.abc import Iterable, Sequence

from pasch_rules import limits
from pasch_rules.core.character import Character, Trait
from pasch_rules.core.fields import Field
from pasch_rules.display.elements import Skill
from pasch_rules.language import _
from pasch_rules.parsing.names import checked_name, spellings
from pasch_rules.parsing.tokens import quote, unquote
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, whole_number

_PIECES = re.compile(r'"(?:[^"]|"")*"|[0-9],0(?![0-9])(?=\s*(?:[,;)]|$))|.', re.DOTALL)
_RANK_INSIDE = re.compile(r" ([+\-−–]?)[0-9]{1,2}(?= \S)")
_RANKED = re.compile(r"(.*?)((?:[+\-−–] ?)?[0-9]+(?:[.,][0-9]+)?)")


def _must_be_one_name(name: str, signed: bool) -> None:
    """Beside a signed rank, a bare number is part of the name."""
    if any(inside[1] or not signed for inside in _RANK_INSIDE.finditer(name)):
        raise Refused(_("{text} lacks a comma, or else needs quotes.", text=cited(name)))
    if name.count("(") > name.count(")"):
        raise Refused(_("{text} lacks a closing bracket.", text=cited(name)))


def split_sheet(text: str) -> list[str]:
    """The parts between commas or semicolons, leaving quotes and brackets whole."""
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
    """`Name (inside)` as its two parts."""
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
    """A flat list of names with whole numbers. A game overrides what it writes differently."""

    sample: str
    sample_trait: str
    lowest, highest = 0, limits.RANK

    def rank_word(self, text: str) -> int | None:
        """The rank that a word of the rulebook stands for."""
        return None

    def expects(self, name: str) -> bool:
        """Whether this is surely a trait, even where notes use the word for other things."""
        return False

    def show_rank(self, rank: int) -> str:
        return str(rank)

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
        """A character's name, and the fields that were written into it."""
        return name, ()

    def read_part(self, part: str) -> tuple[str, int]:
        """One trait's name and rank."""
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
                    _must_be_one_name(name, signed=not rank[:1].isdigit())
                return checked_name(name), self.read_rank(rank)
        raise Refused(
            _(
                "{text} needs a name and a rank, as in: {sample}",
                text=cited(part),
                sample=_(self.sample),
            )
        )

    def read(self, text: str, have: Sequence[Trait] = ()) -> tuple[Trait, ...]:
        """The traits in `have`, followed by those in `text`."""
        traits = list(have)
        for part in split_sheet(text):
            append_trait(traits, *self.read_part(part))
        return tuple(traits)

    def from_columns(self, cells: Iterable[tuple[str, int]]) -> tuple[Trait, ...]:
        """The traits of a spreadsheet row that has a column for each."""
        traits: list[Trait] = []
        for header, rank in cells:
            append_trait(traits, checked_name(header), rank)
        return tuple(traits)

    def rolled(self, character: Character) -> Sequence[Trait]:
        """The traits that a roll can use."""
        return character.traits

    def strength(self, character: Character, trait: Trait) -> int:
        """What makes a trait the best one to roll."""
        return character.rank(trait.id)

    def skills(self, character: Character) -> Sequence[Skill]:
        """Traits that have tracks of their own."""
        return ()

    def write_trait(self, trait: Trait, rank: int) -> str:
        needs_quotes = ";() " if _RANK_INSIDE.search(trait.name) else ";()"
        return f"{quote(trait.name, needs_quotes)} {self.show_rank(rank)}"

    def describe(self, character: Character) -> str:
        """The traits on the full sheet, where there is room for the rulebook's words."""
        return self.write(character)

    def write(self, character: Character, whole: bool = False) -> str:
        """The sheet in a form that `read` takes: at its present ranks, or without the damage."""
        return ", ".join(
            self.write_trait(trait, trait.rank if whole else character.rank(trait.id))
            for trait in character.traits
        )


def append_trait(traits: list[Trait], name: str, rank: int, under: int | None = None) -> Trait:
    long, short, _loose = spellings(name)
    if any(long == keys[0] or short == keys[1] for keys in (spellings(t.name) for t in traits)):
        raise Refused(_("{name} would be on the sheet twice.", name=cited(name)))
    if len(traits) >= limits.TRAITS:
        raise Refused(_("A sheet holds at most {most} traits.", most=limits.TRAITS))
    traits.append(Trait(max((trait.id for trait in traits), default=0) + 1, name, rank, under))
    return traits[-1]
