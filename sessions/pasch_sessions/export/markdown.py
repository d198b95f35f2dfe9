"""A recap as Markdown, with a backslash only where the text would otherwise read differently."""

import re
from collections.abc import Iterable

from markdown_it import MarkdownIt

from pasch_sessions.export.blocks import HEADINGS, LISTED, RecapBlock, group_lists

# Before whatever can be markup: anywhere, at the start, and after a number at the start.
_MARKUP = re.compile(r"(?=[\\`*_~\[<&#])|^(?=[-+>])")
_NUMBERED = re.compile(r"^([0-9]+)(?=[.)])")
# Stands for a backslash that may be needed. Users' text holds no control character.
_MAYBE = "\0"
# A line with more of them than this is either safe without any, or keeps them all.
_MOST_TRIED = 12


class _Reader(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Accept every address as a link, as other Markdown readers do."""
        return True


_READER = _Reader("commonmark").enable("strikethrough")


def _marked(text: str) -> str:
    return _NUMBERED.sub(rf"\1{_MAYBE}", _MARKUP.sub(_MAYBE, text.strip()))


def _escaped(marked: str) -> str:
    """Leave out each backslash without which the line renders the same."""
    if _MAYBE not in marked:
        return marked
    bare, safe = marked.replace(_MAYBE, ""), marked.replace(_MAYBE, "\\")
    meant = _READER.render(safe)
    if _READER.render(bare) == meant:
        return bare
    if marked.count(_MAYBE) > _MOST_TRIED:
        return safe
    while _MAYBE in marked:
        without = marked.replace(_MAYBE, "", 1)
        is_same = _READER.render(without.replace(_MAYBE, "\\")) == meant
        marked = without if is_same else marked.replace(_MAYBE, "\\", 1)
    return marked


def _line(block: RecapBlock) -> str:
    text = _marked(block.text)
    if block.lead:
        text = f"**{_marked(block.lead)}**{block.gap}{text}"
    if block.kind in HEADINGS:
        return _escaped(f"{'#' * HEADINGS[block.kind]} {text}")
    if block.kind in LISTED:
        return ("  " if block.kind == "subitem" else "") + _escaped(f"- {text}")
    if block.kind == "contest":
        return _escaped(f"**{text}**")
    return _escaped(f"*{text}*" if block.kind in {"remark", "note"} else text)


def markdown(blocks: Iterable[RecapBlock]) -> str:
    return "\n\n".join("\n".join(map(_line, group)) for group in group_lists(blocks)) + "\n"
