"""A document's visible lines, with what every form needs to find a block's name and end."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

from pasch_rules import limits
from pasch_rules.parsing.names import same
from pasch_rules.text import plain_minus
from pasch_sessions.documents.characters.vocabulary import bare_heading, is_prose
from pasch_sessions.documents.markdown.blocks import Line
from pasch_sessions.documents.markdown.inline import plain
from pasch_sessions.documents.stat_blocks.figures import StatBlock

_BREAK = re.compile(r"<[bh]r ?/?>|</(?:p|h[1-6]|tr)>|(?=<(?:p|h[1-6]|tr)[ >])", re.IGNORECASE)
# Homebrewery's marks for its layout.
_LAYOUT = re.compile(r"\\(?:page|column)\w*|:+")
# What copying from a PDF or a web page leaves behind.
_INVISIBLE = re.compile("[\u00ad\u200b\ufffc]")
_FILLER = re.compile(
    r"(?:(?:main|core|basic|combat|game|character|e) ?)?"
    r"(?:stat ?blocks?|stats|statistics|info|sheet)|combat|(?:spiel|kampf)?werte",
    re.IGNORECASE,
)
_AROUND_A_NAME = re.compile(r"^(?:title|name):+ *| stat ?block$| stats$", re.IGNORECASE)
# How many lines a block's name may stand above its figures, or its title above a fence.
_REACH = 60


class VisibleLines:
    """The lines, split at line breaks of HTML. Those of a block that was found are taken."""

    def __init__(self, lines: Sequence[Line], title: str) -> None:
        self.lines = [part for line in lines for part in _visible_parts(line)]
        self.title = title
        self._numbers = [line.number for line in self.lines]
        self._taken: set[int] = set()

    def take(self, block: StatBlock) -> StatBlock:
        """Take the block's lines, and headings above that repeat its name. Return it with those."""
        for index in self.above(bisect_left(self._numbers, block.first)):
            line = self.lines[index]
            if line.level and (same(name_in(line), block.name) or _is_filler(line)):
                block = block._replace(first=line.number)
            elif not line.text.startswith("Source:"):
                break
        self._taken.update(range(block.first, block.last + 1))
        return block

    def is_free(self, index: int) -> bool:
        return 0 <= index < len(self.lines) and self.lines[index].number not in self._taken

    def above(self, index: int, most: int = _REACH) -> Iterator[int]:
        """Yield the indexes of the free lines right above this one, the nearest first."""
        for above in range(index - 1, index - 1 - most, -1):
            if not self.is_free(above):
                return
            yield above

    def heading_above(self, index: int) -> int | None:
        """Return the index of the nearest heading that can be a name."""
        headings = (i for i in self.above(index) if self.lines[i].level)
        return next((i for i in headings if not _is_filler(self.lines[i])), None)

    def title_above(self, number: int) -> str:
        """Return the name for a block at this line that has none of its own."""
        heading = self.heading_above(bisect_left(self._numbers, number))
        return self.title if heading is None else name_in(self.lines[heading])

    def end_of(self, start: int, goes_on: Callable[[int], bool]) -> int:
        """Return the index after the last line of the block that has the line at `start`.

        It ends where `goes_on` says so, at another block, or with the box around it.
        """
        boxes = {box for box in self.lines[start].boxes if box.kind != "quotation"}
        index = start + 1
        while self.is_free(index) and boxes <= set(self.lines[index].boxes) and goes_on(index):
            index += 1
        return index


def _visible_parts(line: Line) -> Iterator[Line]:
    """Yield what a viewer shows of the line, split where it would break."""
    if line.kind not in {"heading", "item", "text", "row"} or _LAYOUT.fullmatch(line.text):
        return
    # A row with one cell only draws a frame around its text.
    cells = list(filter(None, line.cells)) or [line.source]
    sources = [part.strip() for part in _BREAK.split(cells[0]) if part.strip()]
    parts = [line]
    if len(sources) > 1 and len(cells) == 1:
        parts = [_part_of(line, source, is_first=not i) for i, source in enumerate(sources)]
    for part in parts:
        if text := _INVISIBLE.sub("", part.text[: limits.LINE]).strip("| "):
            yield part._replace(text=text)


def _part_of(line: Line, source: str, is_first: bool) -> Line:
    """Return a piece of a line. It is a heading if it has the tag of one, or begins one."""
    tag = re.match(r"<h([1-6])", source, re.IGNORECASE)
    level = int(tag[1]) if tag else line.level if is_first else 0
    return line._replace(text=plain(source), source=source, level=level)


def _is_filler(line: Line) -> bool:
    """Return whether the line only says that a block follows, as "Stat Block" does."""
    return bool(_FILLER.fullmatch(bare_heading(line.text)))


def name_in(line: Line) -> str:
    return _AROUND_A_NAME.sub("", line.text).strip(" :\\")


def is_creature_name(line: Line) -> bool:
    """Return whether a line that is no heading can be the name of the block below it."""
    name = name_in(line)
    is_short = len(name) <= limits.NAME and not is_prose(name) and not name.endswith(".")
    is_word = ":" not in name and any(map(str.isalpha, name)) and not _is_filler(line)
    return is_short and is_word and line.kind != "row"


def join_paragraphs(lines: Sequence[Line], begins: Callable[[Line, str], bool]) -> list[str]:
    """Join the lines that were wrapped. `begins` gets a line and the text before it."""
    paragraphs: list[str] = []
    for index, line in enumerate(lines):
        before = lines[index - 1]
        is_wrapped = index and line.kind == "text" and line.block == before.block
        if is_wrapped and not before.level and not begins(line, paragraphs[-1]):
            paragraphs[-1] = f"{paragraphs[-1]} {line.text}"[: limits.LINE]
        else:
            paragraphs.append(line.text)
    return paragraphs


def with_plain_signs(text: str) -> str:
    return plain_minus(re.sub("[‒‑‐]", "-", text))
