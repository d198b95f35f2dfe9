"""What the names in a formula are worth for one character."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from pasch_rules import limits
from pasch_rules.core.character import Character, Trait
from pasch_rules.dice.formulas.formula import Formula
from pasch_rules.dice.formulas.grammar import Scope
from pasch_rules.dice.tree import Tree
from pasch_rules.gamefiles.description import Description
from pasch_rules.parsing.names import is_one_of
from pasch_rules.refusal import Refused


def _rank(description: Description, traits: Sequence[Trait], name: str) -> int:
    names = description.sheet.spellings_of(name)
    return next((trait.rank for trait in traits if is_one_of(trait.name, names)), 0)


@lru_cache(maxsize=4096)
def sheet_number(
    description: Description, formula: Formula, traits: tuple[Trait, ...]
) -> int | None:
    """None if it cannot be worked out for this sheet. The roster asks for it at every change."""
    with suppress(Refused):
        number = formula.number(lambda name: _rank(description, traits, name))
        return min(max(number, -limits.NUMBER), limits.NUMBER)
    return None


def amount(description: Description, formula: Formula, traits: Sequence[Trait]) -> int:
    """How many boxes or points a sheet has."""
    return max(sheet_number(description, formula, tuple(traits)) or 0, 0)


def scope_of(description: Description, who: Character, given: Mapping[str, Tree]) -> Scope:
    """In a roll, a counter's name is what is left of it, and a track's what is marked on it."""

    def worth(name: str) -> Tree:
        if name.casefold() in given:
            return given[name.casefold()]
        if not description.holds(name):
            return _rank(description, who.traits, name)
        if track := description.tracks.get(name):
            return who.tracks.get(track.key, 0)
        return who.counters.get(name, 0)

    return worth
