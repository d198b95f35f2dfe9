"""Follows the links of one note into the others, and remembers which files that has read."""

import re
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from pasch_rules import Refused
from pasch_rules.core.character import Character
from pasch_rules.core.game import Game, KeptSheets
from pasch_rules.features.adventures.arrivals import character_of, foe_of
from pasch_rules.features.adventures.state import Checksums
from pasch_rules.language import _, language
from pasch_rules.parsing.names import same
from pasch_rules.text import cited, clean
from pasch_sessions.documents.adventures.folder import Folder, stem_of, without_suffix
from pasch_sessions.documents.adventures.folder_index import notes_with_foe
from pasch_sessions.documents.adventures.parsed_note import ParsedNote
from pasch_sessions.documents.bestiary import BestiaryFiles
from pasch_sessions.documents.markdown.blocks import Line
from pasch_sessions.documents.markdown.inline import Link

_ATTACHMENT = re.compile(
    r"\.(?:png|jpe?g|gif|webp|avif|bmp|svg|pdf|mp[34]|m4a|ogg|wav|flac|webm|mov|canvas|base|"
    r"excalidraw|html?|docx?|xlsx?|odt|zip|epub|json|css|txt|csv)$",
    re.IGNORECASE,
)
_HAS_A_BASE = re.compile(r"(?m)^[> ]*(?:extends|monster|creature):")


class LinkTarget(NamedTuple):
    """The lines that a link leads to."""

    note: ParsedNote
    first: int
    last: int

    def lines(self) -> list[Line]:
        return [one for one in self.note.document.lines if self.first <= one.number <= self.last]


class NoSuchNote(Refused):
    """A link leads to no note of the adventure."""


def is_attachment(link: Link) -> bool:
    """Return whether a link leads to a picture or another file that is no note."""
    return bool(_ATTACHMENT.search(link.note))


def nearer_note(name: str, notes: list[str]) -> str:
    """Return the remark that a name fits several notes, of which the first is taken."""
    return _(
        "{name} is in {n} notes. This is the nearest, {file}.",
        n=len(notes),
        name=name,
        file=without_suffix(notes[0]),
    )


@lru_cache(maxsize=64)
def _parse(game: Game, text: str, file: str, name: str, _language: str) -> ParsedNote:
    """Return a parsed note from a cache. Its warnings are in the present language."""
    return ParsedNote(game, text, file, name)


class LinkFollower:
    """Reads the notes that one note needs. `checksums` has each file that was read."""

    def __init__(self, game: Game, folder: Folder) -> None:
        self.game, self.folder = game, folder
        self.checksums: Checksums = {}
        # How many lines the note's embeds have added so far.
        self.embedded = 0
        self._notes: dict[str, ParsedNote] = {}

    def parse(self, file: str) -> ParsedNote:
        """Return a note as it is on disk, or raise `Refused`."""
        if file not in self._notes:
            text, self.checksums[file] = self.folder.read(file)
            if not (file or text.strip()):
                raise Refused(_("{file} is empty.", file=self.folder.root.name))
            name = stem_of(file) or clean(self.folder.root.stem).strip() or "?"
            note = self._notes[file] = _parse(self.game, text, file, name, language())
            # A circle of bases ends at this first reading, in which the block has failed.
            if any(block.cause for block in note.stat_blocks) and _HAS_A_BASE.search(text):
                self._notes[file] = ParsedNote(self.game, text, file, name, _Bases(self, file))
        return self._notes[file]

    def find(self, link: Link, near: str) -> tuple[str, str]:
        """Return the note that a link leads to, and a remark if there was a choice."""
        notes = self.folder.resolve(link.note, near) if link.note else [near]
        if notes:
            return notes[0], nearer_note(link.note, notes) if notes[1:] else ""
        raise NoSuchNote(link.note)

    def follow(self, link: Link, near: str) -> LinkTarget:
        """Return the lines that a link leads to, or raise `Refused`."""
        note = self.parse(self.find(link, near)[0])
        if (span := note.span_of(link)) is None:
            place = cited(link.heading or f"^{link.block}")
            raise Refused(_("{name} has no heading or block {place}.", name=note.name, place=place))
        return LinkTarget(note, *span)


class _Bases(KeptSheets):
    """Finds the monster that a stat block builds on: in its note, the folder or the bestiary."""

    def __init__(self, follower: LinkFollower, near: str) -> None:
        self._follower, self._near = follower, near

    def sheet(self, name: str) -> Character | None:
        game, folder = self._follower.game, self._follower.folder
        for file in chain([self._near], notes_with_foe(folder, name, self._near)):
            for block in self._follower.parse(file).stat_blocks:
                if block.draft and same(block.name, name):
                    return character_of(game, foe_of(block.draft))
        return BestiaryFiles(game).sheet(name)
