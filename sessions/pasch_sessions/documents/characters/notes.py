"""Reads characters from notes: a name with its sheet beside or below it, under a side."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import groupby

from pasch_rules import Refused, limits
from pasch_rules.core.character import Side
from pasch_rules.core.game import Game
from pasch_rules.features.roster.arrivals import Draft
from pasch_rules.features.roster.copies import split_count
from pasch_rules.language import _
from pasch_rules.parsing.tokens import unquote
from pasch_rules.text import cited
from pasch_sessions.documents.characters import grids, vocabulary
from pasch_sessions.documents.characters.candidates import (
    Candidate,
    NoteTable,
    can_be_a_name,
    is_plain,
    is_trait_label,
    labelled,
    name_and_sheet,
)
from pasch_sessions.documents.characters.roster import FileRoster, LeftOut
from pasch_sessions.documents.characters.selection import add_characters
from pasch_sessions.documents.characters.traits import is_signed
from pasch_sessions.documents.characters.vocabulary import ASIDES, FACTS, is_among, is_prose
from pasch_sessions.documents.markdown.blocks import Line
from pasch_sessions.documents.sections import Section

_STATEMENTS = {"heading", "item", "text"}
# The figures that the stat lines of many games start with.
_STATS = vocabulary.words(
    "ac, hp, hd, cr, thac0, armor class, armour class, hit points, hit dice,"
    "rk, tp, lp, lep, rüstungsklasse, trefferpunkte, lebenspunkte"
)
# A game without those may still have these, but at low ranks.
_ABILITIES = vocabulary.words("str, dex, con, siz, pow, int, wis, cha")
_HIGHEST_RANK = 5


class _SceneRoster(FileRoster):
    """Refuses a foe with the figures of another game, which a published adventure may have."""

    def add(self, draft: Draft, side: Side | None) -> None:
        stats = [trait for trait in draft.traits if is_among(trait.name, _STATS)]
        high = (trait for trait in draft.traits if trait.rank > _HIGHEST_RANK)
        has_stats = len(stats) > 1 or any(is_among(t.name, _STATS | _ABILITIES) for t in high)
        sample = self.game.sheet.read(_(self.game.sheet.sample)) if has_stats else ()
        is_at_home = any(is_among(trait.name, _STATS) for trait in sample)
        if has_stats and not is_at_home and not vocabulary.takes_any_figures(self.game):
            name = cited(draft.name)
            raise Refused(_("{name} has the figures of another game, and is left out.", name=name))
        super().add(draft, side)


def read_foes(
    game: Game, section: Section, skipped: Container[int] = ()
) -> tuple[list[Draft], list[LeftOut]]:
    """Return the foes of a section, and every line that gave none.

    Nothing is refused: a line that looks like a foe and cannot be read has a `cause`.
    """
    roster = _SceneRoster(game, "opponents")
    read_notes(roster, section, skipped, "opponents")
    return roster.drafts(), sorted(roster.left_out)


def read_notes(
    roster: FileRoster, section: Section, skipped: Container[int] = (), side: Side | None = None
) -> None:
    """Add the characters of a section and its children to the roster."""
    sides = {side, *map(side_in, section.all_lines())} - {None}
    reader = _NotesReader(roster, skipped, bool(sides))
    reader.read_section(section, side, None)
    add_characters(roster, reader.found, sides)


def sides_by_line(root: Section) -> dict[int, Side | None]:
    """Return the side under which each line stands, by the line's number."""
    sides: dict[int, Side | None] = {}
    inherited: dict[Section | None, Side | None] = {}
    for section in root.walk():
        side = inherited.get(section.parent)
        for line in filter(None, (section.heading, *section.lines)):
            side = sides[line.number] = side_in(line) or side
        inherited[section] = side
    return sides


def side_in(line: Line) -> Side | None:
    """Return the side that a heading, or a line that stands for one, announces."""
    if line.kind not in _STATEMENTS:
        return None
    if line.kind == "heading" or line.text.endswith(":") or line.bold == line.text:
        return vocabulary.side_of_heading(line.text)
    return vocabulary.side_named(line.text.strip("#=-_[] "))


def _with_wrapped_lines_joined(lines: Sequence[Line]) -> Iterator[Line]:
    """Join a line that ends in a comma with the next, unless that begins something new."""
    whole = lines[0]
    for line in lines[1:]:
        is_new = side_in(line) or (":" in line.text and line.indent < whole.indent + 2)
        is_open = whole.kind in _STATEMENTS and whole.text.endswith(",")
        if is_open and line.kind == "text" and not is_new and len(whole.text) < limits.LINE:
            whole = whole._replace(text=f"{whole.text} {line.text}")
        else:
            yield whole
            whole = line
    yield whole


class _NotesReader:
    """Sorts each line under the names above it. `selection` then decides who is a character."""

    def __init__(self, roster: FileRoster, skipped: Container[int], has_sides: bool) -> None:
        self.found: list[Candidate | NoteTable] = []
        self._roster, self._traits = roster, roster.traits
        self._skipped, self._has_sides = skipped, has_sides
        self._side: Side | None = None
        # The names that the present line may stand under, the innermost last.
        self._open: list[Candidate] = []
        self._previous = 0

    def read_section(self, section: Section, side: Side | None, owner: Candidate | None) -> None:
        self._side, self._open = side, [owner] if owner else []
        lines = [line for line in section.lines if line.number not in self._skipped]
        for table, group in groupby(lines, lambda line: line.block if line.kind == "row" else 0):
            if table:
                self._close(Line(table, "row", ""))
                above = self._open[-1] if self._open else None
                self.found.append(NoteTable(grids.markdown_rows(group), above, self._side))
            else:
                for line in _with_wrapped_lines_joined(list(group)):
                    self._read_line(line)
        side, owner = self._side, owner if owner in self._open else None
        for child in section.children:
            self._side, self._open = side, [owner] if owner else []
            if child.heading and child.number not in self._skipped:
                self._read_line(child.heading)
            self.read_section(child, self._side, self._open[-1] if self._open else None)

    def _read_line(self, line: Line) -> None:
        """Read one line. One that is refused is left out, and spoils its owner's sheet."""
        try:
            if line.kind not in _STATEMENTS or not line.text:
                self._leave_out(line)
            elif side := side_in(line):
                self._side, self._open = side, []
            elif line.level:
                self._read_heading(line)
            else:
                self._close(line)
                self._read_statement(line)
        except Refused as refusal:
            name = line.text.partition(":")[0]
            if owner := self._owner():
                owner.broken, name = True, owner.name
            self._roster.left_out.append(LeftOut(line.number, line.text, str(refusal), owner=name))
        self._previous = line.number

    def _leave_out(self, line: Line) -> None:
        if line.kind != "rule":
            shown = line.kind in _STATEMENTS and bool(line.text)
            text = line.text or line.source
            self._roster.left_out.append(LeftOut(line.number, text, shown=shown))

    def _close(self, line: Line) -> None:
        """Forget the names that this line does not stand under."""
        while self._open and not self._open[-1].holds(line, self._previous):
            self._open.pop()

    def _owner(self) -> Candidate | None:
        """Return the name whose sheet the present line can add to."""
        top = self._open[-1] if self._open else None
        if top is None or not top.name or top.aside:
            return None
        return top if top.traits or not any(child.inline for child in top.children) else None

    def _enter(self, line: Line, name: str, inline: bool = False) -> Candidate:
        """Begin a candidate with this name, under the innermost open one."""
        while line.kind == "text" and self._open and self._open[-1].is_replaced_by(line):
            self._open.pop()
        parent = self._open[-1] if self._open else None
        # Its quotes keep a name such as "7 Dwarves" from being a count.
        name = name if split_count(unquote(name)) else unquote(name)
        named = Candidate(
            line, name, self._side, parent, inline, aside=bool(parent and parent.aside)
        )
        if parent:
            parent.children.append(named)
        self._open.append(named)
        self.found.append(named)
        return named

    def _read_heading(self, line: Line) -> None:
        """Read a heading as a name, a name with its sheet or side, or an aside."""
        title = vocabulary.bare_heading(line.text)
        if is_among(title, vocabulary.SHEET) and self._open and self._open[-1].name:
            return
        label, rest = labelled(line.text) or ("", re.sub(r"^[0-9]{1,2}[.)] ", "", line.text))
        if can_be_a_name(label) and (self._side or is_signed(rest)) and self._traits.is_sheet(rest):
            self._enter(line, label).add_sheet(self._traits, line, rest)
        elif side := vocabulary.side_named(label):
            self._enter(line, rest).side = side
        else:
            # A file may be called "Notes" and still hold characters.
            is_aside = is_among(title, ASIDES) and bool(self.found or self._has_sides)
            self._enter(line, rest if can_be_a_name(rest) and not label else "").aside |= is_aside

    def _read_statement(self, line: Line) -> None:
        """Read a paragraph's line or a list item, trying the surest meanings first."""
        owner, text, traits = self._owner(), line.text.removesuffix(":"), self._traits
        parts = name_and_sheet(traits, line)
        label, rest = parts or ("", "")
        is_told = line.quote and not line.callout and is_prose(text)
        if is_told or (self._open and self._open[-1].aside):
            self._leave_out(line)
        elif not rest and grids.is_header(line.text):
            raise grids.cells_among_notes()
        elif is_among(label, vocabulary.NAME) and can_be_a_name(rest) and not traits.maybe(rest):
            self._enter(line._replace(kind="text", source=f"**{rest}**"), rest)
        elif owner and owner.add_detail(self._roster, label or text, rest):
            owner.take(line)
        elif rest and self._is_a_fact(label, rest):
            self._leave_out(line)
        elif not rest and self._is_counted(line, owner):
            self._enter(line, text)
        elif owner and parts == labelled(line.text) and (sheet := owner.sheet_in(traits, line)):
            owner.add_sheet(traits, line, sheet)
        elif rest:
            self._read_labelled(line, label, rest, owner)
        else:
            self._read_unlabelled(line, text, owner)

    def _is_a_fact(self, label: str, rest: str) -> bool:
        """Return whether the line is a fact such as `Time: 8`. A foe may have such a name."""
        if self._traits.sheet.expects(label) or not is_among(label, FACTS):
            return is_among(label, ASIDES) and not self._traits.sheet.expects(label)
        several = self._side and not vocabulary.side_named(label) and self._traits.maybe(rest)[1:]
        return not (is_signed(rest) or several)

    def _is_counted(self, line: Line, owner: Candidate | None) -> bool:
        """Return whether the line is some copies of a foe. Below a name, `Sword (2)` is a trait."""
        count = split_count(line.text.removesuffix(":")) if self._side == "opponents" else None
        if not count or not can_be_a_name(count[0]) or self._traits.has_a_trait(count[0]):
            return False
        return not (owner and re.search(r"\([0-9]+\)$", line.text))

    def _read_labelled(self, line: Line, label: str, rest: str, owner: Candidate | None) -> None:
        """Read `Label: rest` as a character, or refuse it as a slip, or leave it out."""
        traits = self._traits
        is_sheet = traits.is_sheet(rest) and not ("(" in rest and traits.rank(rest) is not None)
        is_sure = is_sheet and (is_signed(rest) or len(traits.maybe(rest)) > 1)
        # Below a heading's traits, `Home: Lane 4` is no new character.
        in_a_sheet = owner and owner.traits and not owner.inline and not is_plain(owner.line)
        is_no_name = len(label.split()) > 9 or is_among(label, vocabulary.SHEET_PARTS)
        if (
            not label
            or (is_sheet and is_no_name)
            or (not is_sure and (is_prose(label) or (in_a_sheet and is_sheet)))
        ):
            self._leave_out(line)
        elif is_sheet:
            self._enter(line, label, inline=True).add_sheet(traits, line, rest)
        else:
            if self._is_meant_as_a_sheet(line, rest, owner):
                is_trait = is_trait_label(traits, label, rest)
                if is_trait and traits.maybe(line.text):
                    raise _no_owner(line.text)
                # The game's reader refuses it, and says why.
                traits.read(line.text if owner and is_trait else rest)
            self._leave_out(line)

    def _is_meant_as_a_sheet(self, line: Line, rest: str, owner: Candidate | None) -> bool:
        """Return whether `Name: …`, which is no sheet, is a slip rather than a remark."""
        if self._has_sides and not self._side:
            return False
        if self._traits.has_a_trait(rest) or (owner and re.fullmatch(r"[+\-−–][0-9.,]+", rest)):
            return True
        if is_prose(rest) or (owner and owner.traits):
            return False
        last = self.found[-1] if self.found else None
        in_a_row = isinstance(last, Candidate) and last.inline and last.line.kind == line.kind
        if is_signed(rest) or rest.isdigit():
            return bool(self._side) or (in_a_row and self._traits.rank(rest) is None)
        is_listed = in_a_row or bool(self._side and line.kind == "item")
        return is_listed and len(rest.split()) < 3 and not rest[0].islower()

    def _read_unlabelled(self, line: Line, text: str, owner: Candidate | None) -> None:
        """Read a line without a colon as traits of the owner, an aside or a name."""
        has_ranks = self._traits.has_a_trait(text) and not line.text.endswith(":")
        if owner and owner.step is not None and line.kind == "item" and not is_prose(text):
            owner.add_sheet(self._traits, line, f"{owner.step:+d}: {text}")
        elif has_ranks and owner and (owner.traits or self._side):
            owner.add_sheet(self._traits, line, text)
        elif has_ranks and self._side and line.bold != text:
            raise _no_owner(text)
        elif is_among(text, ASIDES) and (self.found or self._has_sides):
            self._enter(line, "").aside = True
        elif (
            not can_be_a_name(text)
            or ("," in text and line.kind != "item")
            or (is_plain(line) and self._describes(line, owner))
        ):
            self._leave_out(line)
        elif "," in text and self._side and not (owner and owner.traits):
            raise Refused(_("{text} needs a colon after the name.", text=cited(text)))
        else:
            self._enter(line, text)

    def _describes(self, line: Line, owner: Candidate | None) -> bool:
        """Return whether plain words describe the name or traits above, and are no new name."""
        is_marked = owner and not is_plain(owner.line) and (owner.traits or not owner.line.level)
        is_below = is_marked and line.number == self._previous + 1
        return line.source[0] in "*_" or len(line.text) > limits.NAME or bool(is_below)


def _no_owner(text: str) -> Refused:
    return Refused(
        _("{text} needs a name: before it with a colon, or on the line above.", text=cited(text))
    )
