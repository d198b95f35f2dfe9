"""The names and tables that notes hold, and how a line adds to a name's sheet."""

import re
from dataclasses import dataclass, field

from pasch_rules import Refused
from pasch_rules.core.character import Character, Side, Trait
from pasch_rules.core.fields import Field
from pasch_rules.core.sheet import bracketed, split_sheet
from pasch_rules.features.roster.feature import copies_in
from pasch_rules.features.sheets.items import NOTE
from pasch_rules.parsing.names import is_one_of
from pasch_rules.parsing.tokens import quote, tokenize
from pasch_sessions.documents.characters import shapes, vocabulary
from pasch_sessions.documents.characters.grids import NumberedRow
from pasch_sessions.documents.characters.roster import FileRoster, LeftOut
from pasch_sessions.documents.characters.traits import TraitReader, is_signed
from pasch_sessions.documents.characters.vocabulary import is_among, is_prose
from pasch_sessions.documents.markdown.blocks import Line


@dataclass(eq=False)
class Candidate:
    """A name in the notes, with what stands below it. It may turn out to be no character."""

    line: Line
    # Empty for a heading that cannot be a name.
    name: str
    side: Side | None
    parent: "Candidate | None"
    # Whether its sheet began on its own line.
    inline: bool = False
    # Whether what stands under it is never a character.
    aside: bool = False
    # Whether a line of its sheet could not be read.
    broken: bool = False
    traits: tuple[Trait, ...] = ()
    fields: list[tuple[Field, str]] = field(default_factory=list)
    copies: int | None = None
    taken: list[LeftOut] = field(default_factory=list)
    children: list["Candidate"] = field(default_factory=list)
    # The last trait that may have others indented below it, and its column.
    above: tuple[str, int] | None = None
    # The rank of a ladder's step whose traits stand on the following lines.
    step: int | None = None

    @property
    def has_a_clear_sheet(self) -> bool:
        """Whether its traits can be nothing else, unlike the one in `Barrels 4`."""
        return len(self.traits) > 1 or any(is_signed(line.text) for line in self.taken)

    def holds(self, line: Line, previous: int) -> bool:
        """Return whether a line stands under this name. `previous` is the line read before it."""
        if self.line.level or self.line.quote not in {0, line.quote}:
            return bool(self.line.level) and self.line.quote in {0, line.quote}
        follows = line.number <= previous + 1
        if line.indent > self.line.indent:
            return True
        if self.line.kind == "item":
            return line.kind == "text" and follows and not self.inline
        if self.aside and not (self.parent and self.parent.aside):
            return line.kind == "item" or follows or previous == self.line.number
        return not self.inline or (line.kind == "item" and follows)

    def is_replaced_by(self, line: Line) -> bool:
        """Return whether a name on this line stands beside this one, rather than under it."""
        return not self.line.level and line.indent <= self.line.indent

    def take(self, line: Line) -> None:
        self.taken.append(LeftOut(line.number, line.text))

    def sheet_in(self, reader: TraitReader, line: Line) -> str | None:
        """Return the line as a piece of this sheet, if it is one."""
        text, parts = line.text, labelled(line.text)
        if parts and parts[1] and is_among(parts[0], vocabulary.SHEET):
            return parts[1] if reader.has_a_trait(parts[1]) else None
        if parts and reader.nests and reader.is_sheet(parts[1]):
            nested = f"{parts[0]} ({parts[1]})"
            flat = all(trait.under is None for trait in reader.maybe(parts[1]))
            return nested if flat and reader.maybe(nested, self.traits) else None
        if parts and not is_trait_label(reader, *parts):
            return None
        if not (reader.is_sheet(text) or reader.is_sheet(text, self.traits)):
            return None
        if self.above and line.indent > self.above[1]:
            return f"{quote(self.above[0], '()')} ({text})"
        return text

    def add_sheet(self, reader: TraitReader, line: Line, text: str) -> None:
        had, self.traits = len(self.traits), reader.read(text, self.traits)
        if reader.nests and len(self.traits) == had + 1 and self.traits[-1].under is None:
            self.above = (self.traits[-1].name, line.indent)
        self.take(line)

    def add_detail(self, roster: FileRoster, label: str, text: str) -> bool:
        """Take a side, count, note or field, or a label for what follows, if this is one."""
        if not text:
            rank = None if label.isdigit() else roster.traits.rank(label)
            self.step = self.step if rank is None else rank
            return rank is not None or is_among(label, vocabulary.SHEET)
        known = vocabulary.field_named(roster.game, label)
        if is_among(label, vocabulary.SIDE) and (side := vocabulary.side_named(text)):
            self.side = side
        elif is_among(label, vocabulary.COUNT) and text.isascii() and text.isdigit():
            self.copies = None if text == "1" else copies_in(text)
        elif known and self._fits(roster, known, text):
            self.fields.append((known, text))
        elif is_among(label, vocabulary.NOTES) and not is_signed(text):
            self.fields.append((NOTE, f"{label}: {text}"))
        else:
            return False
        return True

    def _fits(self, roster: FileRoster, known: Field, text: str) -> bool:
        try:
            if known.is_list:
                known.item(Character(0, self.name, "party", self.traits), text)
                return roster.traits.rank(text) is None
            known.value(text)
        except Refused:
            return False
        return True


@dataclass
class NoteTable:
    """A Markdown table, with the name and the side that it stands under."""

    rows: list[NumberedRow]
    owner: Candidate | None
    side: Side | None

    def joins_its_owner(self, roster: FileRoster) -> bool:
        """Add the table to the sheet of the name above, and return whether it is such a table."""
        owner, sheet = self.owner, roster.game.sheet
        if not self.rows or not owner or not owner.name or owner.aside:
            return not self.rows
        if (cells := shapes.one_sheet(roster.traits, self.rows)) is None:
            return False
        ranks = []
        try:
            for number, trait, rank in cells:
                if not trait or (is_among(trait, vocabulary.FACTS) and not sheet.expects(trait)):
                    roster.left_out.append(LeftOut(number, f"{trait} {rank}"))
                elif rank not in shapes.NOTHING and not owner.add_detail(roster, trait, rank):
                    ranks += [(one, rank) for one in split_sheet(trait)]
            written = sheet.write(Character(0, "", "party", roster.traits.from_columns(ranks)))
            owner.traits = sheet.read(written, owner.traits)
        except Refused as refusal:
            roster.left_out.append(LeftOut(self.rows[0][0], owner.name, str(refusal)))
            owner.broken = True
        owner.taken += [LeftOut(number, " ".join(row)) for number, row in self.rows]
        return True


def labelled(text: str) -> tuple[str, str] | None:
    """Return what stands before the first colon, and what after it."""
    colon = next((token for token in tokenize(text) if token.is_word(":")), None)
    return (text[: colon.start].strip(), text[colon.end :].lstrip(": ")) if colon else None


def is_plain(line: Line) -> bool:
    """Return whether nothing marks the line as a name."""
    return line.kind == "text" and not line.bold and not line.text.endswith(":")


def is_trait_label(reader: TraitReader, label: str, rest: str) -> bool:
    """Return whether the line is a trait, as `Bold: +3` is and `Orla: Bold +3` is not."""
    first = re.split(r"[,;]", rest)[0].strip(" .")
    if reader.nests and (skills := bracketed(rest)):
        first = skills[0]
    if reader.rank(first) is not None or reader.rank(rest) is not None:
        return True
    if reader.rank(label) is not None:
        return not reader.maybe(rest, rewrite=False) or is_one_of(label, ("weakness", "Schwäche"))
    # `Bold +2, Weakness: Heights`
    return "," in label and reader.has_a_trait(label)


def _ends_in_a_field(reader: TraitReader, text: str) -> bool:
    """Return whether the brackets hold a field of the game, as in B&B's `Gale (storm 4)`."""
    try:
        return "," not in text and bool(reader.sheet.read_name(text)[1])
    except Refused:
        return False


def name_and_sheet(reader: TraitReader, line: Line) -> tuple[str, str] | None:
    """Split `Orla: …`, `**Orla** …`, `Orla – …` or `Orla (…)` into the name and the rest."""
    if re.search(r"\([x×] ?[0-9]+\)$", line.text) or _ends_in_a_field(reader, line.text):
        return labelled(line.text)
    splits = [re.split(" [-–—] ", line.text, maxsplit=1), list(bracketed(line.text) or ())]
    if line.bold and line.text.startswith(f"{line.bold} "):
        splits.append([line.bold, line.text[len(line.bold) :].strip(" -–—")])
    for parts in splits:
        if len(parts) == 2 and ":" not in parts[0] + parts[1][:1] and can_be_a_name(parts[0]):
            ranked = reader.rank(parts[1]) is not None or reader.has_a_trait(parts[0])
            if not ranked and reader.is_sheet(parts[1]):
                return parts[0], parts[1]
    return labelled(line.text)


def can_be_a_name(text: str) -> bool:
    numbered_title = is_among(re.split(r" ?#?[0-9]", text)[0], vocabulary.FACTS)
    is_word = any(map(str.isalnum, text)) and not text.startswith(("#", "http"))
    return is_word and not (is_prose(text) or numbered_title or is_signed(text))
