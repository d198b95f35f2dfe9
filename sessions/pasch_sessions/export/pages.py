"""A recap as a web page, and as plain text for a chat."""

from collections.abc import Iterable, Sequence

from pasch_rules.language import language
from pasch_sessions.export.blocks import HEADINGS, LISTED, RecapBlock, RecapKind, group_lists

_PLAIN: dict[RecapKind, str] = {
    "heading": "== {} ==",
    "subheading": "-- {} --",
    "roll": "• {}",
    "consequence": "• {}",
    "change": "• {}",
    "item": "• {}",
    "subitem": "   · {}",
}


def html(blocks: Sequence[RecapBlock]) -> str:
    from jinja2 import Environment, PackageLoader

    pages = Environment(
        loader=PackageLoader("pasch_sessions.export"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return pages.get_template("page.html").render(
        language=language(),
        title=blocks[0].text,
        groups=group_lists(blocks),
        headings=HEADINGS,
        listed=LISTED,
    )


def _plain(block: RecapBlock) -> str:
    return _PLAIN.get(block.kind, "{}").format(block.lead + block.gap + block.text)


def text(blocks: Iterable[RecapBlock]) -> str:
    """Return the recap as plain text. Lines are not wrapped, since a chat does that."""
    return "\n\n".join("\n".join(map(_plain, group)) for group in group_lists(blocks)) + "\n"
