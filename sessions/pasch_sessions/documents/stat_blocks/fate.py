"""Finds Fate sheets that are written as text: aspects, a ladder of skills, stunts, refresh."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from pasch_rules import Refused
from pasch_rules.core.game import Game
from pasch_sessions.documents.characters.traits import TraitReader, is_signed
from pasch_sessions.documents.characters.vocabulary import (
    is_among,
    is_prose,
    side_of_heading,
    words,
)
from pasch_sessions.documents.markdown.blocks import Line
from pasch_sessions.documents.stat_blocks.figures import Figures, StatBlock, fill_block, left_out
from pasch_sessions.documents.stat_blocks.visible_lines import (
    VisibleLines,
    is_creature_name,
    join_paragraphs,
    name_in,
)

_PARTS = {
    "high_concept": words("high concept, concept, konzept, grundkonzept"),
    "trouble": words("trouble, dilemma, ärger"),
    "aspects": words(
        "aspects, aspect, other aspects, other aspect, additional aspects, free aspect,"
        "relationship, aspekte, aspekt, weitere aspekte, beziehung"
    ),
    "skills": words("skills, approaches, skill pyramid, fertigkeiten, methoden"),
    "stunts": words("stunts, stunt"),
    "refresh": words("refresh, erholungsrate, erholung"),
    "other": words(
        "stress, consequences, stress & consequences, stress and consequences, conditions, extras,"
        "physical, mental, physical stress, mental stress, mild, moderate, severe, fate points,"
        "current fate points, health, description, konsequenzen, körperlich, geistig, leicht,"
        "mittel, schwer, beschreibung"
    ),
}
_LABEL = re.compile(r"([^\W0-9][^:(\[\d]{2,28}?)(?: ?\([^()]*\))?(?: ?[:|] ?| (?=[\d\[O☐□])|$)(.*)")
# `Great (+4)`, `Great / +4` and `+4 Great`, before the skills of that rank.
_STEP = re.compile(
    r"(?:[^\W0-9]+ ?[(/]? ?)?([+\-−–]\d)\)?(?: \(?[^\W0-9]+\)?(?= ?[:|]))? ?[:|–—-]? ?(.*)"
)
# Empty boxes, or a word for no entry.
_NOTHING = re.compile(r"[\W_O\d]*|[Nn]one|[Kk]eine")
_REMARK = re.compile(r" ?(?:\[[^\]]*\]|\((?:[^() ]+ ){2}[^()]*\))")
_BETWEEN_ASPECTS = re.compile(r";| [•·|] ")
_MOST_LINES = 150


def find_blocks(game: Game, page: VisibleLines) -> Iterator[StatBlock]:
    """Yield each sheet that has skills, or a High Concept and a Trouble."""
    reader, end = TraitReader(game.sheet), 0
    openers = (
        {"high_concept", "aspects"} if "aspects" in game.sheet.stat_block else {"high_concept"}
    )
    for index, line in enumerate(page.lines):
        is_typed_field = line.text.lower().startswith(("aspect:", "aspekt:"))
        if (
            index < end
            or _part_of(line) not in openers
            or is_typed_field
            or not page.is_free(index)
        ):
            continue
        top = _name_line(page, index)
        end = page.end_of(index, partial(_goes_on, page.lines, index))
        figures = _read(reader, page.lines[top if top == index else top + 1 : end])
        name = page.title if top == index else name_in(page.lines[top])
        block = StatBlock(name, page.lines[top].number, page.lines[end - 1].number, "anyone")
        if figures.doubts and not figures.traits:
            yield left_out(block, Refused(" ".join(figures.doubts)))
        elif figures.traits or (figures.lists["high_concept"] and figures.lists["trouble"]):
            yield fill_block(game, block, partial(replace, figures))


def _split_label(text: str) -> tuple[str | None, str]:
    """Return the part of a sheet that the text begins, and what follows its label."""
    label = _LABEL.fullmatch(text)
    key = next((key for key, known in _PARTS.items() if label and is_among(label[1], known)), None)
    return (key, label[2].strip()) if label and key else (None, text)


def _part_of(line: Line) -> str | None:
    return _split_label(line.text)[0]


def _name_line(page: VisibleLines, start: int) -> int:
    """Return the index of the heading or line that names the sheet, or else `start`."""
    for index in page.above(start):
        line = page.lines[index]
        if _part_of(line) in ("high_concept", "trouble") or side_of_heading(line.text):
            break
        if not _part_of(line) and (line.level or _names_a_sheet(page.lines, index)):
            return index
    return start


def _names_a_sheet(lines: Sequence[Line], index: int) -> bool:
    """Return whether a line that is no heading names a sheet that begins below it."""
    line, above = lines[index], lines[max(index - 1, 0)]
    if line.text.lower().startswith("name:"):
        return True
    if _part_of(line) or line.kind == "item" or is_signed(line.text) or not is_creature_name(line):
        return False
    is_aspect = _split_label(above.text) in (("aspects", ""), ("high_concept", ""))
    is_subtitle = above.level and not (line.bold or line.text.isupper())
    if is_aspect or (is_subtitle and not side_of_heading(above.text)):
        return False
    below = (
        one for one in lines[index + 1 : index + 4] if ":" in one.text or not is_prose(one.text)
    )
    return next(map(_part_of, below), None) in ("high_concept", "aspects", "skills", "refresh")


def _goes_on(lines: Sequence[Line], start: int, index: int) -> bool:
    """Return whether the line still belongs to the sheet, and does not begin the next one."""
    line = lines[index]
    if index - start > _MOST_LINES or side_of_heading(line.text):
        return False
    if line.level:
        titles = [one for one in lines[start:index] if one.level and _part_of(one)]
        return bool(_part_of(line) or (titles and line.level > titles[0].level))
    is_name = _names_a_sheet(lines, index)
    ahead = lines[index + 1 : index + 4] if is_name else [line]
    openers = set(map(_part_of, ahead)) & {"high_concept", "aspects"}
    if not openers:
        return True
    seen = set(map(_part_of, lines[start:index]))
    has_skills = "skills" in seen or any(is_signed(one.text) for one in lines[start:index])
    is_second = has_skills and (is_name or openers & seen)
    return not (is_second or "high_concept" in openers & seen)


def _read(reader: TraitReader, lines: Sequence[Line]) -> Figures:
    """Sort the lines into the parts of a sheet. What fits none stays as text."""
    figures = Figures(lists={key: [] for key in ("high_concept", "trouble", "aspects", "stunts")})
    part: str | None = None
    for text in _with_columns_as_pairs(
        join_paragraphs(_with_titles_joined(lines), _begins_a_paragraph)
    ):
        key, rest = _split_label(text)
        part = key or part
        if _NOTHING.fullmatch(rest) and part != "refresh":
            continue
        skills = [] if part in ("stunts", "other") else _skills_in(reader, rest, part == "skills")
        if part == "refresh" and (number := re.match(r"\d{1,2}\b", rest)):
            figures.numbers["refresh"] = number[0]
        elif skills:
            figures.traits += skills
            figures.paragraphs += [text] if _REMARK.search(rest) else []
            part = "skills"
        elif part in figures.lists and (key or part == "stunts" or not _is_sentence(rest)):
            figures.lists[part] += _aspects_in(rest) if part == "aspects" else [rest]
            if part not in reader.sheet.stat_block:
                figures.paragraphs.append(text)
            part = "aspects" if part in ("high_concept", "trouble") else part
        elif rest and not _is_empty_step(rest):
            figures.paragraphs.append(text)
            if part == "skills" and "+" in rest and (key or not _is_sentence(rest)):
                figures.warn_unread(rest)
    return figures


def _with_titles_joined(lines: Sequence[Line]) -> list[Line]:
    """Return the lines with a heading such as a stunt's name put before the text below it."""
    joined: list[Line] = []
    for line in lines:
        if joined and joined[-1].level and not (_part_of(joined[-1]) or line.level):
            line = line._replace(text=f"{joined.pop().text}: {line.text}")
        joined.append(line)
    return joined


def _begins_a_paragraph(line: Line, before: str) -> bool:
    is_cut = len(before) > 60 and not before.endswith((".", ")"))
    is_step = _STEP.match(line.text) and ":" in line.text
    is_wrapped = is_cut or before.endswith((";", ","))
    return bool(_part_of(line) or is_step or line.bold or not is_wrapped)


def _with_columns_as_pairs(texts: list[str]) -> Iterator[str]:
    """Turn a table with a column for each approach into a line for each."""
    index = 0
    while index < len(texts):
        header, *below = (text.split(" | ") for text in texts[index : index + 2])
        is_turned = (
            below
            and len(header) > 2
            and len(header) == len(below[0])
            and not is_signed(texts[index])
        )
        if is_turned:
            yield from (f"{name}: {value}" for name, value in zip(header, below[0], strict=True))
        else:
            yield texts[index]
        index += 2 if is_turned else 1


def _is_sentence(text: str) -> bool:
    return len(_BETWEEN_ASPECTS.split(text)[0].split()) > 14 or (
        text.endswith(".") and is_prose(text)
    )


def _is_empty_step(text: str) -> bool:
    step = _STEP.fullmatch(text)
    return bool(step and not step[2].strip("-–— "))


def _aspects_in(text: str) -> list[str]:
    """Split a line of aspects at semicolons. Commas part them only where each is a phrase."""
    parts = [part.strip() for part in _BETWEEN_ASPECTS.split(text)]
    by_comma = [part.strip() for part in text.split(",")]
    if len(parts) == 1 and all(part[:1].isupper() and " " in part for part in by_comma):
        parts = by_comma
    return [part for part in parts if part]


def _skills_in(reader: TraitReader, text: str, is_expected: bool) -> list[str]:
    """Return the line's skills as parts of a sheet, if it has nothing else but remarks."""
    if _is_empty_step(text) or (not is_expected and not is_signed(text) and ":" not in text):
        return []
    text = re.sub(r",? (?:and|und) (?=[A-ZÄÖÜ])", ", ", _REMARK.sub("", text))
    spellings = [text.replace(" | ", ": ")]
    step = _STEP.fullmatch(text)
    if step and reader.rank(re.split(r" ?[:|]", text)[0].replace(" / ", " ")) is not None:
        spellings.insert(0, f"{step[1]}: {step[2]}".replace(" | ", ", "))
    traits = next(filter(None, map(reader.maybe, spellings)), ())
    names = [trait.name for trait in traits]
    # A comma may stand within a name, as in `Tag, you are it`.
    is_cut = len({name[0].islower() for name in names}) > 1
    if is_cut or any(len(name.split()) > 6 or re.search(":| or ", name) for name in names):
        return []
    return [reader.sheet.write_trait(trait, trait.rank) for trait in traits]
