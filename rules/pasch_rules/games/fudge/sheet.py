"""The ladder of ranks, and sheets in numbers, in the rulebook's words or as a sentence."""

import re
from collections.abc import Sequence

from pasch_rules import limits
from pasch_rules.core.character import Character, Trait
from pasch_rules.core.sheet import SheetFormat, append_trait, split_sheet
from pasch_rules.display.elements import Skill, Track
from pasch_rules.language import N_, _, spoken
from pasch_rules.parsing.names import checked_name, is_one_of, spellings
from pasch_rules.parsing.tokens import unquote
from pasch_rules.text import signed

# The words that are shown come first, in English and in German.
RANKS = {
    -1: ("poor", "schlecht", "weakness", "Schwäche"),
    0: ("average", "Durchschnitt", "durchschnittlich", "das kann jeder", "anyone can do it"),
    1: ("good", "gut"),
    2: ("very good", "sehr gut", "expert", "Experte", "Expertin", "Profi"),
    3: ("excellent", "ausgezeichnet", "master", "Meister", "Meisterin"),
}
DIFFICULTIES = {
    0: ("normal", "normal"),
    1: ("hard", "schwer"),
    2: ("very hard", "sehr schwer"),
    3: ("incredibly hard", "unglaublich schwer"),
}
MOST_WORDS = 4
_RUNGS = {
    key: rung
    for words_by_rung in (RANKS, DIFFICULTIES)
    for rung, words in words_by_rung.items()
    for word in words
    for key in spellings(word)[:2]
}


def rung_of(word: str) -> int | None:
    """Return the rank or difficulty that a word of the ladder names."""
    return _RUNGS.get(spellings(word)[0])


def with_ladder_word(text: str, rung: int) -> str:
    """Return `text` with the ladder's word behind it. Beyond the ladder's ends there is none."""
    return f"{text} ({spoken(*RANKS[rung][:2])})" if rung in RANKS else text


_AND = r"(?:und|and|sowie)\s+"
_LEADING_AND = re.compile(_AND, re.IGNORECASE)
# Only after a rank does it start the next trait: `Lug und Trug +2` is one.
_AND_AFTER_RANK = re.compile(rf"(?:(?<=\))|(?<=[+\-−–][0-9]))\s+{_AND}", re.IGNORECASE)
_BECAUSE = r"(?:weil|denn|because|since)\s"
_WEAKNESS = re.compile(
    r"(?:(?:\S+\s+){0,2}(?:hat|has|have)\s+)?(?:(?:eine|a)\s+)?"
    r"(?:weakness|schw(?:ä|ae|a)che)\s+(?:for|f(?:ü|ue|u)r)\s+"
    r"(?:(?:(?:ihr|sein)(?:en?)?|her|his|their|its)\s+)?"
    rf"(?P<name>.+?)(?:\s[–—-]\s+[^\W0-9].*|\s{_BECAUSE}.*)?",
    re.IGNORECASE,
)
_ENDS_IN_RANK = re.compile(r"(?:[0-9]|\)|\s(?:poor|schlecht))$", re.IGNORECASE)
_LONGEST = 400


def _weakness_in(part: str) -> str | None:
    """Return what someone has a weakness for, unless a rank makes the whole part a trait."""
    found = _WEAKNESS.fullmatch(part) if len(part) <= _LONGEST else None
    return found["name"] if found and not _ENDS_IN_RANK.search(part) else None


def _has_rank(part: str) -> bool:
    return bool(_ENDS_IN_RANK.search(part)) or rung_of(part.split()[-1]) is not None


def _explains(earlier: str, part: str) -> bool:
    """Say whether `part` goes on to say why someone has the weakness before it."""
    if not _weakness_in(earlier) or _has_rank(part) or _weakness_in(part):
        return False
    return bool(re.search(rf"(?:^|\s){_BECAUSE}", f"{earlier} {part}", re.IGNORECASE))


def _split_sentence(text: str) -> list[str]:
    """Return the part of each trait, without the "and" before it."""
    parts: list[str] = []
    for part in split_sheet(text):
        if parts and _explains(parts[-1], part):
            parts[-1] += f" {part}"
            continue
        if parts and (lead := _LEADING_AND.match(part)):
            part = part[lead.end() :]
        parts += [part] if '"' in part else _AND_AFTER_RANK.split(part)
    return parts


_ADJECTIVES = [word for rank, words in RANKS.items() if rank for word in words[:2]]
HERO_RANKS = [3, 2, 2, 1, 1, 1, -1]
_WEAKNESS_LABEL = re.compile(r"(?:weakness|schw(?:ä|ae|a)che)\s*:\s*(.+)", re.IGNORECASE)


def strengths(character: Character) -> list[Trait]:
    """Return the traits that take damage. A strength's number is its place in this list."""
    return [trait for trait in character.traits if trait.rank > 0]


def ranks_left(character: Character) -> dict[int, int]:
    """Return the present rank of each strength, by its id."""
    return {t.id: max(t.rank - character.lowered.count(t.id), 0) for t in strengths(character)}


def build_warnings(character: Character) -> list[str]:
    ranks = sorted((trait.rank for trait in character.traits if trait.rank), reverse=True)
    if character.side != "party" or ranks == HERO_RANKS:
        return []
    message = N_("{name} has {ranks}; a hero has +3 +2 +2 +1 +1 +1 -1. Allowed by house rule.")
    return [_(message, name=character.name, ranks=" ".join(map(signed, ranks)) or _("no traits"))]


def _is_beside(word: str, rank: int) -> bool:
    """Say whether a word only labels this rank, and is no part of the trait's name.

    Ladders differ, so Good may stand beside any number. Master may also end a name.
    """
    own = rung_of(word)
    return own == rank or (own is not None and is_one_of(word, _ADJECTIVES))


class FudgeSheet(SheetFormat):
    sample = N_("Riding +3, Wits +2, Song +2, Luck +1, Charm +1, Herbs +1, Vanity -1")
    sample_trait = N_("Wits")
    lowest = -limits.RANK

    def rank_word(self, text: str) -> int | None:
        return rung_of(text)

    def show_rank(self, rank: int) -> str:
        return signed(rank)

    def read(self, text: str, have: Sequence[Trait] = ()) -> tuple[Trait, ...]:
        traits = list(have)
        for part in _split_sentence(text):
            append_trait(traits, *self.read_part(part))
        return tuple(traits)

    def read_part(self, part: str) -> tuple[str, int]:
        if name := _weakness_in(part):
            return checked_name(unquote(name)), -1
        if weakness := _WEAKNESS_LABEL.fullmatch(part):
            name = re.sub(r"\s*\(?[-−–]1\)?$", "", weakness[1])
            return checked_name(unquote(name)), -1
        name, rank = super().read_part(part)
        if not part.endswith(")") or '"' in part:
            return name, rank
        # In `Rowing +1 (good)` and `Rowing Good (+1)`, the name is Rowing.
        name = name.removesuffix(f" {signed(rank)}")
        words = name.split()
        for n in (2, 1) if part[-2].isdigit() else ():
            if len(words) > n and _is_beside(" ".join(words[-n:]), rank):
                return " ".join(words[:-n]).rstrip(":"), rank
        return name, rank

    def describe(self, character: Character) -> str:
        ranks = [(trait, character.rank(trait.id)) for trait in character.traits]
        return ", ".join(
            with_ladder_word(self.write_trait(trait, rank), rank) for trait, rank in ranks
        )

    def skills(self, character: Character) -> Sequence[Skill]:
        numbers = {trait.id: number for number, trait in enumerate(strengths(character), 1)}
        return [
            Skill(
                trait.name,
                signed(character.rank(trait.id)),
                numbers.get(trait.id),
                Track(character.rank(trait.id), trait.rank) if trait.id in numbers else None,
            )
            for trait in character.traits
        ]
