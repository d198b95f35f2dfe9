"""What a recap is made of, whatever it is written in."""

from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

RecapKind = Literal[
    "title",
    "heading",
    "subheading",
    "remark",
    "told",
    "note",
    "contest",
    "fight",
    "aside",
    "roll",
    "consequence",
    "change",
    "item",
    "subitem",
]
HEADINGS: dict[RecapKind, int] = {"title": 1, "heading": 2, "subheading": 3}
LISTED: frozenset[RecapKind] = frozenset({"roll", "consequence", "change", "item", "subitem"})


class RecapBlock(NamedTuple):
    """A heading, a paragraph or a line of a list. `lead` stands before the text, in bold."""

    kind: RecapKind
    text: str
    lead: str = ""

    @property
    def gap(self) -> str:
        return ": " if self.lead and self.text else ""


def group_lists(blocks: Iterable[RecapBlock]) -> list[list[RecapBlock]]:
    """Group the lines of each list, and leave every other block alone in its group."""
    groups: list[list[RecapBlock]] = []
    for is_list, run in groupby(blocks, key=lambda block: block.kind in LISTED):
        lines = list(run)
        groups += [lines] if is_list else [[block] for block in lines]
    return groups


def section(title: str, blocks: list[RecapBlock]) -> list[RecapBlock]:
    """Put a heading before the blocks, unless there are none."""
    return [RecapBlock("heading", title), *blocks] if blocks else []
