"""Turns names and sheets into new characters, for `hero`, `foe` and `import` alike."""

from collections.abc import Sequence
from typing import NamedTuple

from pasch_rules import limits
from pasch_rules.core.character import Character, Side, Trait
from pasch_rules.core.fields import Field
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.features.roster.events import Arrived
from pasch_rules.features.roster.state import RosterState
from pasch_rules.frozen import replace
from pasch_rules.language import _
from pasch_rules.parsing.names import checked_name, numbered, same, spellings
from pasch_rules.refusal import Refused


class Draft(NamedTuple):
    """A character as written down. Without traits, a known foe has the sheet it had before."""

    name: str
    side: Side
    traits: tuple[Trait, ...] = ()
    fields: Sequence[tuple[Field, str]] = ()
    copies: int | None = None
    # Where it was written, to put before a refusal.
    source: str = ""


class Register:
    """The names in use and the numbers that are used up, under both spellings of an umlaut."""

    def __init__(self, table: Table) -> None:
        self.names: dict[str, Character | None] = {}
        self.stems: dict[str, str] = {}
        self.numbers: dict[str, set[int]] = {}
        self.sheets: dict[str, Character] = {}
        for stem, kind in RosterState.of(table).kinds.items():
            self.numbers.setdefault(self.stem(stem), set()).update(kind.numbers)
            if kind.sheet:
                self.sheets[self.stem(stem)] = kind.sheet
        for character in table.characters.values():
            self.enter(character)
        for group in RosterState.of(table).groups:
            self.names |= dict.fromkeys(spellings(group)[:2])

    def stem(self, stem: str) -> str:
        """The stem as it was first spelled."""
        keys = spellings(stem)[:2]
        known = next((self.stems[key] for key in keys if key in self.stems), stem)
        self.stems |= dict.fromkeys(keys, known)
        return known

    def sheet(self, name: str) -> Character | None:
        """That of the last foe of this kind."""
        keys = spellings(numbered(name)[0])[:2]
        return next((self.sheets.get(self.stems[key]) for key in keys if key in self.stems), None)

    def enter(self, character: Character) -> None:
        self.names |= dict.fromkeys(spellings(character.name)[:2], character)
        stem, number = numbered(character.name)
        self.numbers.setdefault(self.stem(stem), set()).update([number] if number else [])
        if character.side == "opponents":
            self.sheets[self.stem(stem)] = character

    def must_be_free(self, name: str, but: Character | None = None) -> None:
        holders = [self.names[key] for key in spellings(name)[:2] if key in self.names]
        if any(holder is None or but is None or holder.id != but.id for holder in holders):
            raise Refused(_("The name {name} is taken.", name=name))
        stem, number = numbered(name)
        if not holders and number in self.numbers.get(self.stem(stem), ()):
            raise Refused(_("There has been a {name}. Numbers are never reused.", name=name))

    def foe_names(self, name: str, copies: int | None) -> list[str]:
        stem, number = numbered(name)
        stem = self.stem(stem)
        used, known = self.numbers.get(stem, set()), stem in self.sheets
        if (copies or 1) == 1 and (number not in used if number else not (known or copies)):
            return [name]
        # A foe that had no number was the first.
        first = max(used, default=int(known)) + 1
        return [f"{stem} {n}" for n in range(first, first + (copies or 1))]


def arrive(context: CommandContext, drafts: Sequence[Draft]) -> Arrived:
    table = context.table
    if len(table.characters) + sum(draft.copies or 1 for draft in drafts) > limits.CHARACTERS:
        raise Refused(_("A table seats at most {most} characters.", most=limits.CHARACTERS))
    register = Register(table)
    newcomers: list[Character] = []
    for draft in drafts:
        try:
            model = _model(context, draft, register)
            foe = draft.side == "opponents"
            for name in register.foe_names(model.name, draft.copies) if foe else [model.name]:
                register.must_be_free(checked_name(name))
                newcomers.append(replace(model, id=table.next_id + len(newcomers), name=name))
                register.enter(newcomers[-1])
        except Refused as refusal:
            raise Refused(f"{draft.source}{refusal}") from None
    return Arrived(tuple(newcomers))


def _model(context: CommandContext, draft: Draft, register: Register) -> Character:
    game, foe = context.game, draft.side == "opponents"
    name, written = game.sheet.read_name(draft.name)
    model = Character(
        0, checked_name(name), draft.side, draft.traits, hidden=foe and context.secret
    )
    known = register.sheet(name)
    has_a_sheet = draft.traits or (known and known.traits)
    if foe and not has_a_sheet and (kept := context.kept.sheet(name)):
        known = kept
        model = replace(model, name=kept.name) if same(name, kept.name) else model
    if foe and known and not draft.traits:
        copied = {field.name for field in game.fields if field.copied}
        model = replace(
            model,
            traits=known.traits,
            values={key: value for key, value in known.values.items() if key in copied},
            lists={key: items for key, items in known.lists.items() if key in copied},
        )
    for field, text in (*written, *draft.fields):
        if not field.is_list:
            model = replace(model, values=model.values | {field.name: field.value(text)})
        elif (item := field.item(model, text)) not in model.items(field.name) or field.repeats:
            model = model.with_items(field.name, (*model.items(field.name), item))
    return replace(model, counters=game.own_counters(model.traits))
