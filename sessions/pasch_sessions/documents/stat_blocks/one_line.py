"""Finds blocks of one line, such as `5 HP, 1 Armor, 11 STR, bite (d8)`."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import partial

from pasch_rules import Refused
from pasch_rules.core.game import Game
from pasch_rules.core.sheet import split_sheet
from pasch_rules.features.roster.copies import split_count
from pasch_rules.features.roster.feature import copies_in
from pasch_sessions.documents.characters.vocabulary import (
    is_prose,
    side_of_heading,
    takes_any_figures,
)
from pasch_sessions.documents.markdown.blocks import Line
from pasch_sessions.documents.stat_blocks.attacks import DICE
from pasch_sessions.documents.stat_blocks.fields import ability_named, modifier
from pasch_sessions.documents.stat_blocks.figures import (
    Figures,
    StatBlock,
    fill_block,
    no_hit_points,
    other_game,
)
from pasch_sessions.documents.stat_blocks.visible_lines import (
    VisibleLines,
    is_creature_name,
    join_paragraphs,
    name_in,
    with_plain_signs,
)

_STATS = "HP|TP|AC|RK|HD|Armou?r|Rüstung|STR|STÄ|DEX|GES|WIL|(?-i:WILL)|CON|INT|WIS|CHA"
_SPELLINGS = {"hp": "HP", "armor": "Armor", "armour": "Armor", "will": "WIL"}
_VALUE = rf"(?=\w)(?:{DICE}|\d{{1,4}}(?:[/-]\d{{1,4}})?)"
_STAT = re.compile(
    rf"(?<![\w+/-])(?:(?P<before>{_VALUE}) ?(?P<after>{_STATS})|"
    rf"(?P<name>{_STATS}):? ?(?P<value>[+-]?{_VALUE}))(?!\w)",
    re.IGNORECASE,
)
_POINTS = re.compile(r"\d ?[HT]P\b|\b[HT]P:? ?\d", re.IGNORECASE)
_WEAPON = re.compile(
    r"(?P<times>\d ?[x×]? )?(?P<name>[^\W0-9][^():]{0,40}?)"
    r" ?(?P<bonus>[+-]\d{1,2})?(?: to hit)?"
    rf"(?: ?\( ?(?P<dice>{DICE})(?P<rest>[^()]*)\)?|:? (?P<bare>{DICE}))(?P<tail>(?: .*)?)"
)
_ATTACKS = re.compile(r"(?:Attacks?|Angriffe?): *", re.IGNORECASE)
# Dice before a name or before the figures, which say how many there are.
_HOW_MANY = re.compile(rf"\(?{DICE}\)?(?: |$)")
# What the older d20 games have, whose armour class may run the other way, and Cairn's kin.
_NOT_FIFTH_EDITION = re.compile(r"\b(?:THAC0|ML|MV|SV|LV)\b|\d \[\d+\]|(?i:\bWIL\b|Armou?r)")


def find_blocks(game: Game, page: VisibleLines) -> Iterator[StatBlock]:
    """Yield a block for each line of figures, unless it is a sheet as the GM types it."""
    lines = page.lines
    splits = {i: _split_name(line) for i, line in enumerate(lines) if page.is_free(i)}
    starts = {index: split for index, split in splits.items() if split}
    tops = {i: i if name else _name_line(page, i, starts) for i, (name, _text) in starts.items()}
    stops = {*starts, *tops.values()}
    for index, (name, text) in starts.items():
        top, is_typed = tops[index], _is_a_typed_sheet(game, text)
        end = page.end_of(index, partial(_goes_on, lines, top, index, stops))
        below = lines[index + 1 : end]
        if is_typed and (name or any(map(_adds_to_a_sheet, below))):
            continue
        has_colon = name and lines[index].text[len(name) :].lstrip().startswith(":")
        if top != index:
            name = name_in(lines[top])
        elif not name and len(starts) == 1 and not any(line.level for line in lines[:index]):
            name = page.title
        written = re.sub(r"^\d+[.)] ", "", name)
        name = written[dice.end() :] if (dice := _HOW_MANY.match(written)) else written
        name = (split_count(name) or (name,))[0]
        block = StatBlock(name, lines[top].number, lines[end - 1].number, "likely a foe")
        if has_colon or is_typed:
            block = block._replace(role="anyone")
        others = [*lines[top + 1 : index], *below]
        yield fill_block(game, block, partial(_read, game, written, text, others))


def _split_name(line: Line) -> tuple[str, str] | None:
    """Return the name, which may be empty, and the figures, if the line is a block."""
    text = with_plain_signs(line.text).rstrip(" \\")
    if line.kind == "row" or not _POINTS.search(text) or not (first := _STAT.search(text)):
        return None
    lead, figures = text[: first.start()].rstrip(), text[first.start() :]
    if _HOW_MANY.fullmatch(lead):
        lead, figures = "", f"{figures}, {lead}"
    if lead.endswith(("(", "[")):
        figures = re.sub(r"[)\]]\.?$", "", figures)
    name = re.sub(r"^(?:stats|werte)\b", "", lead, flags=re.IGNORECASE).rstrip(" :-—,.([")
    stats = len(_STAT.findall(figures))
    is_marked = lead.endswith((":", "-", "—", "(", "[")) or name == line.bold.rstrip(":.,")
    is_name = (is_marked or (name.istitle() and stats > 2)) and not re.search(r":| [+-]\d", name)
    if name and (not is_name or is_prose(_HOW_MANY.sub("", name))):
        return None
    parts = _split_figures(figures)
    is_list = len(parts) > 1 and len(parts[0].split()) <= 5
    is_block = is_list and (stats > 1 or _WEAPON.fullmatch(parts[1]))
    return (line.text[: len(name)], figures) if is_block else None


def _split_figures(text: str) -> list[str]:
    """Split at commas, and where the comma between two figures or two weapons is missing."""
    text = re.sub(r" [|·•] |(?<=[A-Z)\d])\. |(?<=\)) (?=\w[\w -]*\(\d*d\d)", ", ", text)
    text = re.sub(r"(\)|d\d\d?) (?:or|and|oder|und|&) (?![^()]*\))", r"\1, ", text)
    parts = []
    for part in split_sheet(text):
        while (stat := _STAT.match(part)) and re.match(r" +\w", part[stat.end() :]):
            parts.append(stat[0])
            part = part[stat.end() :].strip()
        parts.append(re.sub(r"^(?:or|and|oder|und) ", "", part))
    return parts


def _name_line(page: VisibleLines, index: int, starts: Container[int]) -> int:
    """Return the index of the heading or line that names the block, or else its own."""
    for above in page.above(index, 4):
        line, before = page.lines[above], page.lines[above - 1]
        if above in starts or side_of_heading(line.text):
            break
        if line.level:
            heading = page.heading_above(above + 1)
            return index if heading is None else heading
        is_titled = above and before.level and not side_of_heading(before.text)
        is_bold = line.bold.rstrip(":") == line.text.rstrip(":")
        is_parent = line.kind == "item" and line.indent < page.lines[index].indent
        is_next = above == index - 1 and not line.source.startswith(("*", "_"))
        is_plain_name = is_next and (line.kind == "item" or not is_titled)
        if is_creature_name(line) and (is_bold or is_parent or is_plain_name):
            return above
    return index


def _goes_on(lines: Sequence[Line], top: int, start: int, stops: set[int], index: int) -> bool:
    """Return whether the line is in the list below the block, or under the block's own heading."""
    line, own = lines[index], lines[top]
    if index in stops or line.level or line.quote != lines[start].quote:
        return False
    if side_of_heading(line.text):
        return False
    if own.kind == "item":
        return line.indent > own.indent
    is_sheet = re.search(r": .*[+\-−–]\d", line.text) and top == start
    is_below = (line.kind == "item" and not is_sheet) or line.indent > own.indent
    return bool(own.level or is_below or _ATTACKS.match(line.text))


def _is_a_typed_sheet(game: Game, text: str) -> bool:
    """Return whether the figures are a sheet as the GM would type it, with the names first."""
    try:
        traits = game.sheet.read(text)
    except Refused:
        return False
    has_scores = "+" not in text and any(ability_named(t.name) and t.rank > 5 for t in traits)
    is_number_first = re.match(rf"\d|{DICE}", text)
    return not is_number_first and not (has_scores and "strength" in game.sheet.stat_block)


def _adds_to_a_sheet(line: Line) -> bool:
    return not is_prose(line.text) and bool(re.search(r"[\d:]", line.text))


def _read(game: Game, name: str, text: str, others: list[Line]) -> Figures:
    """Read the figures. The name may have a count, and the other lines become the text."""
    figures, rest = Figures(), []
    if _HOW_MANY.match(name):
        figures.warn_read_as(name, "1")
    elif count := split_count(name):
        figures.copies = copies_in(count[1])
    weapons = [line.text[label.end() :] for line in others if (label := _ATTACKS.match(line.text))]
    _check_figures(game, text)
    for part in _split_figures(", ".join([text, *weapons])):
        turned = re.sub(rf"^({DICE}) ([^\W0-9][\w ]*?)( \(.*)?$", r"\2 (\1)\3", part)
        if (stat := _STAT.match(part)) and not re.search(r"\b\d+-\d", stat[0]):
            key, value = _stat_in(stat)
            is_score = "strength" in game.sheet.stat_block and ability_named(key)
            figures.add_trait(key, modifier(int(value)) if is_score and value.isdigit() else value)
            is_whole = stat[0] == part
        elif weapon := _WEAPON.fullmatch(turned):
            is_whole = _add_weapon(figures, weapon)
        elif is_whole := bool(re.fullmatch(r"[^\W0-9][\w ]{0,30} [+-]?\d{1,3}(?:/\d{1,3})?", part)):
            figures.traits.append(part)
        elif re.search(rf"\b{DICE}\b|\b(?:{_STATS})\b|^\d+$|\(\d+\)", part):
            figures.warn_unread(part)
        if not is_whole:
            rest.append(part)
    paragraphs = join_paragraphs(others, lambda line, _before: bool(line.bold))
    figures.paragraphs = [", ".join(rest), *paragraphs]
    return figures


def _stat_in(stat: re.Match[str]) -> tuple[str, str]:
    """Return a figure's name and value, whichever of them stands first."""
    name = stat["name"] or stat["after"]
    return _SPELLINGS.get(name.lower(), name), stat["value"] or stat["before"]


def _check_figures(game: Game, text: str) -> None:
    """Refuse the figures of another game, and hit points that are missing or a range."""
    stats = dict(_stat_in(stat) for stat in map(_STAT.match, _split_figures(text)) if stat)
    is_foreign = "strength" in game.sheet.stat_block and _NOT_FIFTH_EDITION.search(text)
    has_defences = all(map(game.sheet.expects, {"HP", *(stats.keys() & {"AC", "RK"})}))
    if not takes_any_figures(game) and (is_foreign or not has_defences):
        raise other_game()
    if not re.fullmatch(rf"{DICE}|[\d/]+", stats.get("HP") or stats.get("TP", "")):
        raise no_hit_points()


def _add_weapon(figures: Figures, weapon: re.Match[str]) -> bool:
    """Add a weapon, and return whether the sheet holds all of it, which it does not of `blast`."""
    dice = (weapon["dice"] or weapon["bare"]).replace(" ", "")
    remark = (weapon["rest"] or "").strip()
    if weapon["bonus"] and re.fullmatch(rf"[^\W0-9]+(?: \+ {DICE} [^\W0-9]+)*", remark):
        dice, remark = f"{dice} {remark}", ""
    if re.match(r"[x×*/+-] ?\w", remark):
        figures.warn_read_as(weapon[0], dice)
    figures.add_trait(weapon["name"].strip(), f"{weapon['bonus'] or ''} ({dice})".strip())
    return not (remark or weapon["tail"] or weapon["times"])
