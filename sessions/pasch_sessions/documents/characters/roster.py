"""Collects the characters that a file or a section holds, and the lines that gave none."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from pasch_rules import Refused, limits
from pasch_rules.core.character import Side
from pasch_rules.core.game import Game, KeptSheets
from pasch_rules.features.roster.arrivals import Draft
from pasch_rules.features.roster.copies import split_count
from pasch_rules.features.roster.feature import copies_in
from pasch_rules.language import _, ngettext
from pasch_rules.parsing.names import spellings
from pasch_rules.parsing.tokens import unquote
from pasch_rules.text import cited, listing
from pasch_sessions.documents.characters.traits import TraitReader
from pasch_sessions.documents.characters.vocabulary import (
    DIE,
)

_TIMES = re.compile(r"[0-9] ?[x×]\b|(?:\bx|×) ?[0-9]|[0-9] ?×")


class LeftOut(NamedTuple):
    """A line that gave no character."""

    number: int
    text: str
    # Why a line that looks like a character could not be read. Prose has no cause.
    cause: str = ""
    # The sheet of a workbook.
    sheet: str = ""
    # Whether a reader of the notes sees it, unlike a comment or front matter.
    shown: bool = True
    # Whose sheet the line with a cause belongs to, if that is known.
    owner: str = ""

    @property
    def message(self) -> str:
        """The cause with its line. That of a table has no text, and names its row itself."""
        return at_line(self.number) + self.cause if self.text else self.cause


@contextmanager
def refusing_at(place: str) -> Iterator[None]:
    """Put the place before the message of any refusal inside."""
    try:
        yield
    except Refused as refusal:
        raise Refused(f"{place}{refusal}") from None


def at_line(number: int) -> str:
    """Return what stands before a message about a line. JSON has none, and gives 0."""
    return _("Line {n}: {cause}", n=number, cause="") if number else ""


def too_many() -> Refused:
    return Refused(_("A table seats at most {most} characters.", most=limits.CHARACTERS))


class FileRoster:
    """What has been read of one file.

    `side` is for those to whom the file gives none. Without it, they count as the party.
    """

    def __init__(
        self,
        game: Game,
        side: Side | None,
        kept: KeptSheets | None = None,
        most: int = limits.CHARACTERS,
    ) -> None:
        self.game, self.side, self.kept, self.most = game, side, kept, most
        self.traits = TraitReader(game.sheet)
        self.written: list[Draft] = []
        # The names of those who count as the party only for lack of a side.
        self.sideless: set[str] = set()
        # The place and the written name, perhaps with a count, of each foe who is off stage.
        self.hidden: list[tuple[str, str]] = []
        # By a character's name, the counters that they hold and the damage on their tracks.
        self.counters: dict[str, dict[str, int]] = {}
        self.marks: dict[str, dict[str, int]] = {}
        self.left_out: list[LeftOut] = []
        # The headers of columns that became notes, remarks for the answer, and doubts about blocks.
        self.noted: list[str] = []
        self.notices: list[str] = []
        self.doubts: list[str] = []
        # The names that stat blocks show without giving their figures, with their lines.
        self.references: list[LeftOut] = []
        self.has_stat_blocks = False

    @property
    def unread(self) -> list[LeftOut]:
        """The lines that look like a character, and could not be read."""
        return sorted((line for line in self.left_out if line.cause), key=lambda line: line.number)

    @property
    def warnings(self) -> list[str]:
        return [*(line.message for line in self.unread), *self.doubts]

    def add(self, draft: Draft, side: Side | None) -> None:
        """Add a character, whose name is as written, with its count or its quotes."""
        if len(self.written) >= self.most:
            raise too_many()
        name, count = cited(draft.name), split_count(draft.name)
        if side is None and (draft.copies or (count and _TIMES.search(draft.name))):
            side = "opponents"
        draft = draft._replace(side=side or self.side or "party")
        if draft.side == "opponents":
            if DIE.match(draft.name) and " " in draft.name:
                raise Refused(_("Roll how many {name} are, and write the number.", name=name))
            if count:
                copies_in(count[1])
        elif draft.copies:
            raise Refused(_("Only foes come in copies. Give {name} the side opponents.", name=name))
        elif count and side is None:
            self.notices.append(_("{name} is one hero. Only foes come in copies.", name=name))
        if not (side or self.side):
            self.sideless.add(unquote(draft.name))
        self.written.append(draft)

    def drafts(self) -> list[Draft]:
        """Return the characters in the file's order, with the counts taken from their names."""
        counts = [split_count(d.name) if d.side == "opponents" else None for d in self.written]
        # `Eel (1)` beside `Eel (2)` numbers them.
        bracketed = Counter(d.name.rpartition("(")[0] for d in self.written if d.name.endswith(")"))
        drafts = []
        for draft, count in zip(self.written, counts, strict=True):
            stem = draft.name.rpartition("(")[0]
            is_number = bracketed[stem] > 1 and any(d.name == f"{stem}(1)" for d in self.written)
            if count and not is_number and draft.copies is None:
                drafts.append(draft._replace(name=unquote(count[0]), copies=int(count[1])))
            elif split_count(unquote(draft.name)):
                drafts.append(draft._replace(name=unquote(draft.name)))
            else:
                drafts.append(draft)
        return _with_blocks_joined(drafts) if self.has_stat_blocks else drafts

    def is_hidden(self, draft: Draft) -> bool:
        """Return whether the file puts this foe off stage."""
        names = [name for place, name in self.hidden if place == draft.source]
        names += [count[0] for count in map(split_count, names) if count]
        return unquote(draft.name) in map(unquote, names)

    def remarks(self) -> list[str]:
        """Return the sentences that tell the GM what was left out or kept as a note."""
        said = list(self.notices[:3])
        if noted := list(dict.fromkeys(self.noted)):
            said.append(
                ngettext(
                    "The column {names} is kept as a note.",
                    "The columns {names} are kept as notes.",
                    len(noted),
                    names=listing(noted, limits.TRAITS),
                )
            )
        if self.left_out:
            said.append(_("Left out: {what}.", what=self._left_out()))
        return said

    def _left_out(self) -> str:
        """List the first few lines by their words, and all by their numbers."""
        lines = sorted(self.left_out, key=lambda line: (line.sheet, line.number))
        texts = listing([cited(line.text) for line in lines if line.shown], 4)
        runs: list[list[LeftOut]] = []
        for line in lines:
            if runs and (runs[-1][-1].sheet, runs[-1][-1].number + 1) == (line.sheet, line.number):
                runs[-1].append(line)
            elif line.number:
                runs.append([line])
        if not runs:
            return texts
        numbers = listing(map(_span, runs), 20)
        where = ngettext("line {lines}", "lines {lines}", sum(map(len, runs)), lines=numbers)
        return f"{texts} ({where})" if texts else where


def _with_blocks_joined(drafts: list[Draft]) -> list[Draft]:
    """Make one character of `2x Wolf` in a list and the Wolf's stat block."""
    blocks = {spellings(d.name)[0]: d for d in drafts if d.traits and d.side == "opponents"}
    listed = {spellings(d.name)[0] for d in drafts if not d.traits and d.side == "opponents"}
    joined = []
    for draft in drafts:
        key = spellings(draft.name)[0]
        if key not in listed or key not in blocks or draft.side == "party":
            joined.append(draft)
        elif not draft.traits:
            joined.append(blocks[key]._replace(copies=draft.copies))
    return joined


def _span(run: list[LeftOut]) -> str:
    numbers = f"{run[0].number}–{run[-1].number}" if len(run) > 1 else str(run[0].number)
    return f"{run[0].sheet} {numbers}".strip()
