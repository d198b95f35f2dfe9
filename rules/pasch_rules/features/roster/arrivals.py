"""Turns names and sheets into new characters, for `hero`, `foe` and `import` alike."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pasch_rules import limits
from pasch_rules.core.character import Character, Side, Trait
from pasch_rules.core.fields import Field
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.features.roster.events import Arrived, SideChanged, Staged
from pasch_rules.features.roster.state import (
    UNNUMBERED,
    RosterState,
    UsedName,
    is_unseen,
    release_numbers,
)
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

    def __init__(self, table: Table, as_seen: bool = False) -> None:
        """Read the table's names. With `as_seen`, foes who were never seen hold none."""
        self.names: dict[str, Character | None] = {}
        self.stems: dict[str, str] = {}
        self.numbers: dict[str, set[int]] = {}
        self.sheets: dict[str, Character] = {}
        everyone = table.characters.values()
        self.unseen = {who.id: who for who in everyone if as_seen and is_unseen(table, who)}
        state = RosterState.of(release_numbers(table, self.unseen.values()))
        self._self_numbered = state.self_numbered
        for stem, kind in state.kinds.items():
            numbers = self.numbers.setdefault(self.stem(stem), set())
            numbers.update(kind.numbers)
            if kind.sheet:
                self.sheets[self.stem(stem)] = kind.sheet
            # Formats 1 and 2 kept only the sheet of a foe without a number.
            if kind.sheet and not kind.sheet.hidden and not numbers:
                numbers.add(UNNUMBERED)
        for character in everyone:
            stem = self.stem(numbered(character.name)[0])
            if character.id not in self.unseen:
                self.enter(character)
            elif stem not in self.sheets or is_unseen(table, self.sheets[stem]):
                self.sheets[stem] = character
        for group in state.groups:
            self.names |= dict.fromkeys(spellings(group)[:2])

    def stem(self, stem: str) -> str:
        """Return the stem as it was first spelled."""
        keys = spellings(stem)[:2]
        known = next((self.stems[key] for key in keys if key in self.stems), stem)
        self.stems |= dict.fromkeys(keys, known)
        return known

    def sheet(self, name: str) -> Character | None:
        """Return the last foe of this kind, whose sheet a new copy takes."""
        keys = spellings(numbered(name)[0])[:2]
        return next((self.sheets.get(self.stems[key]) for key in keys if key in self.stems), None)

    def enter(self, character: Character) -> None:
        """Mark a character's name and number as used."""
        self.names |= dict.fromkeys(spellings(character.name)[:2], character)
        stem, number = numbered(character.name)
        numbers = self.numbers.setdefault(self.stem(stem), set())
        if character.side == "opponents":
            self.sheets[self.stem(stem)] = character
            numbers.add(number or UNNUMBERED)
        elif number:
            numbers.add(number)

    def must_be_free(self, name: str, but: Character | None = None) -> None:
        holders = [self.names[key] for key in spellings(name)[:2] if key in self.names]
        if any(holder is None or but is None or holder.id != but.id for holder in holders):
            raise Refused(_("The name {name} is taken.", name=name))
        stem, number = numbered(name)
        if not holders and number in self.numbers.get(self.stem(stem), ()):
            raise Refused(_("There has been a {name}. Numbers are never reused.", name=name))

    def foe_names(self, name: str, copies: int | None) -> list[str]:
        """Return the names of new foes. A single one has a number only if its kind is known."""
        stem, number = numbered(name)
        stem = self.stem(stem)
        used = self.numbers.get(stem, set())
        if number:
            keeps_name = number not in used and copies in (None, 1)
        else:
            has_been_foe = bool(used) and stem in self.sheets
            keeps_name = copies is None and not has_been_foe
        if keeps_name:
            return [name]
        first = UsedName(tuple(used)).next_number
        return [f"{stem} {n}" for n in range(first, first + (copies or 1))]

    def number_unseen(self, whos: Iterable[Character]) -> dict[int, str]:
        """Enter unseen foes as if they arrived now, and return their names."""
        kinds: dict[str, list[Character]] = {}
        for who in whos:
            del self.unseen[who.id]
            own = who.id in self._self_numbered
            kinds.setdefault(who.name if own else self.stem(numbered(who.name)[0]), []).append(who)
        names: dict[int, str] = {}
        for name, copies in kinds.items():
            copies.sort(key=lambda who: numbered(who.name)[1] or 0)
            given = self.foe_names(name, len(copies) if len(copies) > 1 else None)
            for who, new in zip(copies, given, strict=True):
                names[who.id] = new
                self.enter(replace(who, name=new))
        return names

    def make_way(self, names: Iterable[str]) -> dict[int, str]:
        """Number the unseen foes of these kinds after the others, and return the changed names."""
        stems = {self.stem(numbered(name)[0]) for name in names}
        kin = {i: c for i, c in self.unseen.items() if self.stem(numbered(c.name)[0]) in stems}
        given = self.number_unseen(kin.values())
        return {who: name for who, name in given.items() if name != kin[who].name}


def names_on_stage(table: Table, whos: Sequence[Character]) -> dict[int, str]:
    """Return the names that revealing these foes gives to them and to their hidden kin."""
    register = Register(table, as_seen=True)
    names = register.number_unseen([who for who in whos if who.id in register.unseen])
    return names | register.make_way(names.values())


def reveal_foes(table: Table, whos: Sequence[Character]) -> Staged:
    """Bring hidden foes on stage, under the names that new foes would get."""
    return Staged(tuple(who.id for who in whos), False, names_on_stage(table, whos))


def change_side(table: Table, who: Character, side: Side) -> SideChanged:
    return SideChanged(who.id, side, names_on_stage(table, [who]) if who.hidden else {})


def arrive(context: CommandContext, drafts: Sequence[Draft]) -> Arrived:
    """Make characters of the drafts. Those on stage are numbered before any hidden ones."""
    table = context.table
    if len(table.characters) + sum(draft.copies or 1 for draft in drafts) > limits.CHARACTERS:
        raise Refused(_("A table seats at most {most} characters.", most=limits.CHARACTERS))
    register = Register(table, as_seen=not context.secret)
    newcomers: list[Character] = []
    for draft in drafts:
        try:
            model = _model(context, draft, register)
            foe = draft.side == "opponents"
            for name in register.foe_names(model.name, draft.copies) if foe else [model.name]:
                register.must_be_free(checked_name(name))
                if not foe and any(same(name, who.name) for who in register.unseen.values()):
                    raise Refused(_("The name {name} is taken.", name=name))
                copy = replace(model, id=table.next_id + len(newcomers), name=name)
                newcomers.append(context.game.new_character(copy, context.dice))
                register.enter(newcomers[-1])
        except Refused as refusal:
            raise Refused(f"{draft.source}{refusal}") from None
    foes = [who.name for who in newcomers if who.side == "opponents"]
    return Arrived(tuple(newcomers), register.make_way(foes))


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
    return model
