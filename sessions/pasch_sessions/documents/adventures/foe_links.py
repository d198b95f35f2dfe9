"""Reads the foes that a line lists by their links, and finds their sheets in other notes."""

import re
from contextlib import suppress

from pasch_rules import Refused, limits
from pasch_rules.core.game import Game
from pasch_rules.dice.notation import read_dice
from pasch_rules.features.adventures.arrivals import foe_of
from pasch_rules.features.adventures.state import Foe
from pasch_rules.frozen import replace
from pasch_rules.language import _
from pasch_rules.parsing.names import checked_name, is_one_of, same
from pasch_sessions.documents.adventures.folder import stem_of
from pasch_sessions.documents.adventures.links import LinkFollower, LinkTarget, NoSuchNote
from pasch_sessions.documents.adventures.notices import Notice
from pasch_sessions.documents.characters.notes import read_foes
from pasch_sessions.documents.characters.vocabulary import COUNT, is_among
from pasch_sessions.documents.markdown.blocks import Line
from pasch_sessions.documents.markdown.inline import WIKI_LINK, Link, parse_inline, plain
from pasch_sessions.documents.sections import build_tree
from pasch_sessions.documents.stat_blocks import StatBlock

_NUMBER_WORDS = {
    word: str(number)
    for words in (
        "one two three four five six seven eight nine ten eleven twelve",
        "ein zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
    )
    for number, word in enumerate(words.split(), 1)
}
AMOUNT = r"[0-9]{0,2}[dw][0-9]{1,3}(?: ?[+-] ?[0-9]{1,2})?|[0-9]{1,6}"
# What may stand before a listed link, and right after it.
_BEFORE = re.compile(
    rf"(?:[,;+&/]? ?(?:and|und|plus)? ?)"
    rf"(?:an? |eine? |({AMOUNT}|{'|'.join(_NUMBER_WORDS)}) ?[x×]? ?)?",
    re.IGNORECASE,
)
_AFTER = re.compile(
    rf"(?:e?s\b)? ?(?:\(?[x×] ?({AMOUNT})\)?|\(({AMOUNT}) ?[x×]?\))?", re.IGNORECASE
)
_SIGNED = re.compile(r"(?<![0-9] )(?<![0-9])[+−-][0-9]")


def with_amount(foe: Foe, amount: str) -> Foe:
    """Return the foe with as many copies as a number, a word or dice say."""
    amount = _NUMBER_WORDS.get(amount.lower(), amount)
    if not amount.isdecimal():
        return replace(foe, dice=read_dice(amount).text) if amount else foe
    if not 1 <= int(amount[:9]) <= limits.CHARACTERS:
        raise Refused(_("A table seats at most {most} characters.", most=limits.CHARACTERS))
    return replace(foe, copies=int(amount) if int(amount) > 1 else None)


def listed_links(line: Line, header: Line | None) -> list[tuple[Link, str]]:
    """Return the links that a line lists as foes, each with its amount.

    A sentence lists none, and neither does a line that goes on with a sheet of its own.
    """
    links = line.links
    if line.kind == "row":
        cells = zip(
            map(plain, header.cells if header else ()), map(plain, line.cells), strict=False
        )
        amounts = [cell for head, cell in cells if is_among(head, COUNT) or head == "#"]
        is_named = links and any(parse_inline(cell)[0].links for cell in line.cells[:2])
        return [(links[0], amounts[0].strip("x× ") if amounts else "")] if is_named else []
    before, *gaps = WIKI_LINK.sub("\0", plain(line.source, links=True)).split("\0")
    if len(gaps) != len(links):
        return []
    listed = []
    for link, gap in zip(links, gaps, strict=True):
        lead, tail = _BEFORE.fullmatch(before.lstrip()), _AFTER.match(gap)
        if not (lead and tail):
            break
        listed.append((link, lead[1] or tail[1] or tail[2] or ""))
        before = gap[tail.end() :].lstrip()
    is_sentence = before[:1].isalpha() and not any(amount for _link, amount in listed)
    return [] if is_sentence or _SIGNED.search(before) else listed


def foe_of_block(block: StatBlock) -> Foe:
    """Return a stat block's foe. A block that only names a monster needs a known sheet."""
    if block.draft:
        return foe_of(block.draft)
    if block.cause:
        raise Refused(block.cause)
    return Foe(checked_name(block.name), needs_sheet=True)


def linked_foe(follower: LinkFollower, link: Link, near: str) -> Foe:
    """Return the foe whose stat block a link leads to, or else one that needs a known sheet."""
    name = checked_name(link.heading or stem_of(link.note) or link.text)
    try:
        target = follower.follow(link, near)
    except NoSuchNote:
        return Foe(name, needs_sheet=True)
    blocks = _blocks_in(target) or _embedded_blocks(follower, target)
    named = [one for one in blocks if is_one_of(one[1].name, (name, link.text))]
    if not (named or len(blocks) == 1):
        return _foe_of_sheet(follower.game, target, name) or Foe(name, needs_sheet=True)
    file, block = (named or blocks)[0]
    try:
        foe = replace(foe_of_block(block), copies=None)
    except Refused as refusal:
        raise Refused(str(Notice(file, block.first, str(refusal)))) from None
    # A person's note may hold the block of a Noble.
    return replace(foe, name=name) if foe.traits and not named else foe


def _blocks_in(target: LinkTarget) -> list[tuple[str, StatBlock]]:
    """Return the stat blocks on a link's lines, each with its note."""
    note, first, last = target
    return [(note.file, one) for one in note.stat_blocks if one.first <= last and first <= one.last]


def _embedded_blocks(follower: LinkFollower, target: LinkTarget) -> list[tuple[str, StatBlock]]:
    """Return the stat blocks that a link's lines embed."""
    blocks = []
    for link in (link for line in target.lines() for link in line.links if link.embed):
        with suppress(Refused):
            blocks += _blocks_in(follower.follow(link, target.note.file))
    return blocks


def _foe_of_sheet(game: Game, target: LinkTarget, name: str) -> Foe | None:
    """Return the foe of a note that has its traits as the game writes them, such as `Bite +2`."""
    lines = [
        one for one in target.lines() if one.kind in ("text", "item") and _SIGNED.search(one.text)
    ]
    heading = Line(0, "heading", name, name, level=2, marker="##")
    drafts = read_foes(game, build_tree([heading, *lines]))[0] if lines else []
    return next((foe_of(one) for one in drafts if one.traits and same(one.name, name)), None)
