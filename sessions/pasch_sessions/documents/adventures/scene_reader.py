"""Sorts the lines of one scene into notes, quotations, clues, foes, people and clocks."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pasch_rules import Refused
from pasch_rules.features.adventures.state import Block, BlockKind, Scene, SceneLink
from pasch_rules.features.clocks import Clock
from pasch_rules.language import _
from pasch_rules.text import cited
from pasch_sessions.documents.adventures.encounters import creatures_in_line
from pasch_sessions.documents.adventures.foe_reader import FoeReader
from pasch_sessions.documents.adventures.linked_tables import LinkedTables
from pasch_sessions.documents.adventures.links import LinkFollower, NoSuchNote, is_attachment
from pasch_sessions.documents.adventures.lists import (
    FOES,
    ListKind,
    clock_in,
    person_in,
    with_list_kinds,
)
from pasch_sessions.documents.adventures.notices import Notice
from pasch_sessions.documents.adventures.outline import SceneOutline
from pasch_sessions.documents.adventures.parsed_note import ParsedNote
from pasch_sessions.documents.markdown.blocks import Line
from pasch_sessions.documents.markdown.inline import Link
from pasch_sessions.documents.paragraphs import join_passage
from pasch_sessions.documents.read_aloud import has_gm_label, split_at_label
from pasch_sessions.documents.sections import Section

# The fenced blocks that only a plug-in can make anything of.
_QUERY = re.compile(r"dataview|query|tasks|base|leaflet|button|meta-bind|mermaid")
DEEPEST_EMBED = 10
# How many lines the embeds of one note may add in all, an embed itself counting as ten.
MOST_EMBEDDED = 20_000


class _Origin(NamedTuple):
    """The note whose lines are being read, and how the scene has come to them."""

    note: ParsedNote
    # The note and line of each embed that leads there, and whether one stands in an aside.
    embeds: tuple[tuple[str, int], ...] = ()
    is_aside: bool = False


class SceneReader:
    """Reads one scene. `notices` gets all that it cannot use."""

    def __init__(self, follower: LinkFollower, tables: LinkedTables) -> None:
        self.notices: list[Notice] = []
        self._follower, self._linked_tables = follower, tables
        self._foes = FoeReader(follower, self.notices)
        # A list of lines is a passage to read aloud.
        self._blocks: list[Block | list[Line]] = []
        self._people: dict[str, str] = {}
        self._clocks: dict[str, Clock] = {}
        self._tables: dict[str, None] = {}
        self._links: dict[str, SceneLink] = {}
        # The last person's line and name.
        self._person: tuple[Line, str] | None = None
        # The last numbered item, as written and as shown.
        self._counted = ("", 0)

    def read(self, note: ParsedNote, outline: SceneOutline, name: str) -> Scene:
        for section in outline.sections:
            is_title = section.title.rstrip(": ") in ("", outline.name)
            has_own_heading = section is outline.sections[0] or is_title
            self._read_heading(_Origin(note), section, is_shown=not has_own_heading)
            self._read_lines(_Origin(note), section, note.paragraphs(section))
        return Scene(
            name,
            min(outline.depth, 6),
            tuple(self._all_blocks()),
            tuple(self._foes.foes),
            self._people,
            self._clocks,
            tuple(self._tables),
            note.file,
            tuple(self._links.values()),
            tuple(self._foes.sheets),
        )

    def _all_blocks(self) -> Iterator[Block]:
        for block in self._blocks:
            if isinstance(block, Block):
                yield block
            else:
                texts = enumerate(join_passage(block))
                yield from (Block("more" if place else "quote", text) for place, text in texts)

    def _read_heading(self, origin: _Origin, section: Section, is_shown: bool) -> None:
        note = origin.note
        kind, is_nested = note.outline.kinds.get(section), section in note.outline.nested
        self._person = self._person if is_nested else None
        if heading := section.heading:
            self._take_links(origin, heading)
            if block := note.stat_block_at(heading.number):
                self._blocks += self._foes.take_block(note, block, kind, section)
            is_person = is_nested and kind == "people" and self._take_person(heading)
            if is_shown and not (is_person or block):
                self._blocks.append(Block("heading", heading.text))

    def _read_lines(self, origin: _Origin, section: Section, lines: Sequence[Line]) -> None:
        note, outline = origin.note, origin.note.outline
        in_a_table = self._take_tables(note, lines)
        passages: dict[int, list[Line]] = {}
        foes: dict[Line, ListKind] = {}
        for line, kind in with_list_kinds(
            lines, outline.kinds.get(section), outline.has_chores(section)
        ):
            block = note.stat_block_at(line.number)
            if block and line.kind != "comment":
                self._blocks += self._foes.take_block(note, block, kind, section)
                if kind == "people" and line.number == block.first:
                    self._take_person(line)
                elif block.cause and not block.draft:
                    self._add_text(line, "text")
            elif line.passage and not origin.is_aside:
                if line.passage not in passages:
                    self._blocks.append(passages.setdefault(line.passage, []))
                passages[line.passage].append(line)
            elif line.kind == "code":
                self._take_code(note, line)
            else:
                kind = None if line.number in in_a_table or line.kind == "comment" else kind
                if kind and kind in FOES and line.ticked is None:
                    foes[line] = kind
                self._take_line(note, line, kind)
            self._take_links(origin, line)
        self._foes.take_list(note, section, foes)

    def _take_tables(self, note: ParsedNote, lines: Sequence[Line]) -> set[int]:
        """Add the random tables among these lines, and return the numbers of their lines."""
        numbers = set[int]()
        for found in note.tables_between(lines[0].number, lines[-1].number) if lines else ():
            self._tables[self._linked_tables.add(note, found)] = None
            numbers.update(range(found.first, found.last + 1))
        return numbers

    def _take_code(self, note: ParsedNote, line: Line) -> None:
        if line.marker.startswith("encounter"):
            self._blocks += self._foes.take_encounter(note, note.fences[line.block])
        elif not _QUERY.match(line.marker):
            self._add_text(line, "row")

    def _take_line(self, note: ParsedNote, line: Line, kind: ListKind | None) -> None:
        if line.kind == "text":
            self._foes.take_creatures(note, line.number, creatures_in_line(line.source))
        if line.ticked is not None or (kind == "clues" and line.kind == "item" and line.indent < 2):
            clue, *asides = split_at_label(line)
            self._add_text(clue, "ticked" if line.ticked else "clue")
            self._blocks += [Block("aside", aside.text) for aside in asides]
        elif not (
            (kind == "people" and self._take_person(line))
            or (kind == "clocks" and self._take_clock(note, line))
        ):
            self._add_text(line, _block_kind(line))

    def _take_person(self, line: Line) -> bool:
        """Add the person whom a line names, or add it to the last one. Return whether it did."""
        if self._person:
            first, name = self._person
            is_under_a_heading = first.kind == "heading" and line.kind != "heading"
            if is_under_a_heading or line.indent > first.indent or 0 < first.level < line.level:
                said = self._people[name]
                gap = "; " if said[-1:].isalnum() else " "
                self._people[name] = (said + gap + line.text).strip(" ;")
                return True
        person = person_in(line)
        if person is None or person[0] in self._people:
            self._person = None
            return False
        self._person, self._people[person[0]] = (line, person[0]), person[1]
        self._blocks.append(Block("person", person[0]))
        return True

    def _take_clock(self, note: ParsedNote, line: Line) -> bool:
        """Add the clock that a line names, and return whether it did."""
        if self._clocks and line.indent > 1:
            return False
        found = clock_in(line)
        if found is None and line.kind == "item":
            cause = _("{text} is no clock. Write Name: 4.", text=cited(line.text))
            self.notices.append(Notice(note.file, line.number, cause))
        if found is None or found[0] in self._clocks:
            return False
        name, self._clocks[name], rest = found
        self._blocks += [Block("clock", name), *([Block("text", rest)] if rest else [])]
        return True

    def _add_text(self, line: Line, kind: BlockKind) -> None:
        if line.text.strip(" |"):
            lead = f"{' ' * min(line.indent, 8)}{self._bullet(line)} " if kind == "item" else ""
            self._blocks.append(Block(kind, lead + line.text))

    def _bullet(self, line: Line) -> str:
        """Return an item's mark. Markdown counts on where every item has the same number."""
        if not line.marker[:1].isdigit():
            return "-"
        marker, number = self._counted
        last = self._blocks[-1] if self._blocks else None
        goes_on = marker == line.marker and isinstance(last, Block) and last.kind == "item"
        self._counted = (line.marker, number + 1 if goes_on else int(line.marker[:-1]))
        return f"{self._counted[1]}."

    def _take_links(self, origin: _Origin, line: Line) -> None:
        """Keep a line's links, and put the text of its embeds in place."""
        near = origin.note.file
        for link in (link for link in line.links if not is_attachment(link)):
            try:
                file, remark = self._follower.find(link, near)
                if remark:
                    self.notices.append(Notice(near, line.number, remark))
                target = link._replace(note=file and f"/{file}").target
                self._links.setdefault(target, SceneLink(link.text, target))
                if link.embed:
                    self._embed(origin, line, link)
            except Refused as refusal:
                is_missing = isinstance(refusal, NoSuchNote)
                self.notices.append(Notice(near, line.number, str(refusal), is_missing))

    def _embed(self, origin: _Origin, line: Line, link: Link) -> None:
        """Read the lines that an embed leads to, or raise `Refused`."""
        note, first, last = self._follower.follow(link, origin.note.file)
        embeds, name = (*origin.embeds, (origin.note.file, line.number)), cited(link.target)
        if any(file == note.file and first <= at <= last for file, at in embeds):
            raise Refused(_("{name} embeds itself, and is left out.", name=name))
        self._follower.embedded += last - first + 10
        if len(embeds) > DEEPEST_EMBED or self._follower.embedded > MOST_EMBEDDED:
            raise Refused(_("{name} is one embed too many, and is left out.", name=name))
        is_aside = (line.boxes and not line.passage) or has_gm_label(split_at_label(line)[-1])
        inside = _Origin(note, embeds, origin.is_aside or is_aside)
        for section in note.outline.sections:
            if section.number <= last and section.last >= first:
                if section.number >= first:
                    self._read_heading(inside, section, is_shown=True)
                lines = [one for one in note.paragraphs(section) if first <= one.number <= last]
                self._read_lines(inside, section, lines)


def _block_kind(line: Line) -> BlockKind:
    if line.kind in ("heading", "item", "row"):
        return line.kind
    return "aside" if line.kind == "comment" or line.boxes else "text"
