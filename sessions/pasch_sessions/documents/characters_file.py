"""Reads the characters of a file or a paste: notes, stat blocks, CSV, JSON or a workbook."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from pasch_rules import Refused, limits
from pasch_rules.core.character import Side
from pasch_rules.features.roster.copies import split_count
from pasch_rules.language import _
from pasch_rules.parsing.names import is_one_of
from pasch_rules.parsing.tokens import quote
from pasch_rules.text import cited, must_fit_a_line
from pasch_sessions.decoding import decoded
from pasch_sessions.documents.characters import columns, grids
from pasch_sessions.documents.characters.candidates import labelled
from pasch_sessions.documents.characters.notes import read_notes, sides_by_line
from pasch_sessions.documents.characters.roster import FileRoster, LeftOut, at_line, refusing_at
from pasch_sessions.documents.characters.traits import TraitReader, is_signed
from pasch_sessions.documents.characters.vocabulary import side_of_heading
from pasch_sessions.documents.sections import parse_document
from pasch_sessions.documents.stat_blocks import StatBlock, find_stat_blocks
from pasch_sessions.documents.stat_blocks.records import read_json
from pasch_sessions.storage import files

_JSON = re.compile(r'\s*(?:```\w*\s*)?(?:(?:\[\s*)?\{\s*["}]|\[\s*(?:\[\s*)?")')
_FENCE = re.compile(r"\s*(?:```|~~~)+ *([\w-]*)\s*")
# Such a fence only keeps a chat from mangling the text.
_PLAIN_FENCES = {"", "csv", "tsv", "text", "txt", "plain", "plaintext", "md", "markdown", "yaml"}
_LINES_A_CHARACTER = grids.MOST_LINES // limits.CHARACTERS
_OTHER_FORMATS = {".xls", ".ods", ".numbers", ".doc", ".docx", ".odt", ".pages", ".rtf", ".pdf"}


def read_file(roster: FileRoster, path: Path) -> None:
    """Add the file's characters to the roster. A wrong line in notes is left out with a cause."""
    data, suffix = files.read_whole(path, limits.IMPORT_BYTES)[0], path.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise Refused(_("Save {file} as xlsx, CSV or text first.", file=path.name))
    if suffix in {".xlsx", ".xlsm"}:
        _read_workbook(roster, data, path.name)
    else:
        read_text(roster, decoded(data, path.name), path.name)


def read_text(roster: FileRoster, text: str, file: str = "") -> None:
    """Add the characters of a text, as `read_file` does. A paste has no `file`."""
    text = text.lstrip("\ufeff")
    if _JSON.match(text[:1000]):
        unfenced = text.strip().strip("`").removeprefix("json")
        for block in read_json(roster.game, unfenced, roster.most):
            _add_block(roster, block, "opponents")
        return
    lines = list(_without_plain_fences(grids.lines_of(text, _LINES_A_CHARACTER * roster.most)))
    if file.lower().endswith((".csv", ".tsv")) or _is_delimited(roster.traits, lines):
        for rows in grids.delimited(lines):
            columns.add_table(roster, rows, None)
    else:
        _read_markdown(roster, lines, file)


def _without_plain_fences(lines: list[str]) -> Iterator[str]:
    """Yield the lines, with an empty one for each mark of a fence around plain text."""
    in_a_kept_fence = False
    for line in lines:
        fence = _FENCE.fullmatch(line)
        is_kept = fence is not None and (in_a_kept_fence or fence[1] not in _PLAIN_FENCES)
        in_a_kept_fence ^= is_kept
        yield "" if fence and not is_kept else line


def _is_delimited(traits: TraitReader, lines: list[str]) -> bool:
    """Return whether a header of cells comes first, after at most a title and a side."""
    said = [line for line in lines[:50] if line.strip(",;\t ")]
    for index, line in enumerate(said[:4]):
        if _is_a_sheet(traits, line) or line.lstrip().startswith(("|", "- ", "* ")):
            return False
        if grids.header_delimiter(line):
            below = "".join(said[index + 1 : index + 2])
            is_markdown = re.fullmatch(r"[-:| ]+", below)
            return not is_markdown and (grids.is_header(line) or not is_signed("".join(said)))
    return False


def _is_a_sheet(traits: TraitReader, line: str) -> bool:
    name, sheet = labelled(line) or (line, line)
    return not re.search(r"[,;\t|]", name) and traits.has_a_trait(sheet)


def _without_rules_below_sheets(traits: TraitReader, lines: list[str]) -> Iterator[str]:
    """Yield the lines without a rule that would make a heading or front matter of a sheet."""
    in_front_matter = lines[0] == "---" and not any(
        is_signed(line) and _is_a_sheet(traits, line) for line in lines[1:2]
    )
    yield lines[0]
    for above, line in pairwise(lines):
        is_rule = re.fullmatch(r"(?:-{3,}|={3,})\s*", line)
        is_sheet = is_rule and traits.has_a_trait(above.rpartition(": ")[2] or above)
        yield "" if is_sheet and not in_front_matter else line
        in_front_matter &= not is_rule


def _read_markdown(roster: FileRoster, lines: list[str], file: str) -> None:
    """Add the stat blocks, and then the characters in the lines that remain."""
    for number, line in enumerate(lines, 1):
        with refusing_at(at_line(number)):
            must_fit_a_line(len(line))
    document = parse_document("\n".join(_without_rules_below_sheets(roster.traits, lines)), file)
    blocks = find_stat_blocks(roster.game, document, roster.kept)
    covered = {number for block in blocks for number in range(block.first, block.last + 1)}
    sides, read = sides_by_line(document.root), [block.name for block in blocks if block.draft]
    for block in blocks:
        if block.draft or block.cause or not is_one_of(block.name, ["", *read]):
            _add_block(roster, block, sides.get(block.first))
    front_matter = (line for line in document.lines if line.kind == "front matter")
    roster.left_out += [
        LeftOut(line.number, line.text, shown=False)
        for line in front_matter
        if line.number not in covered
    ]
    read_notes(roster, document.root, covered)


def _add_block(roster: FileRoster, block: StatBlock, side: Side | None) -> None:
    """Add a stat block's character, or name the block."""
    roster.has_stat_blocks = True
    if block.role == "monster" or (block.role == "likely a foe" and not (side or roster.side)):
        side = "opponents"
    place, name = at_line(block.first), block.name or "?"
    if block.draft:
        # Its quotes keep a name such as "Guard (3)" from being a count.
        written = quote(name, name) if split_count(name) else name
        roster.add(block.draft._replace(name=written, source=place), side)
        roster.doubts += [place + block.cause] if block.cause else []
    elif block.cause:
        roster.left_out.append(LeftOut(block.first, name, block.cause, owner=name))
    else:
        roster.references.append(LeftOut(block.first, name))


def _read_workbook(roster: FileRoster, data: bytes, name: str) -> None:
    from pasch_sessions.documents.characters import workbook

    for sheet in workbook.read_sheets(data, name):
        title = cited(sheet.title)
        if sheet.hidden:
            roster.notices.append(_("The sheet {name} is hidden, and left out.", name=title))
        if sheet.hidden_rows:
            roster.notices.append(_("The hidden rows of {name} are left out.", name=title))
        columns.leave_out(roster, sheet.hidden_rows, sheet.title)
        columns.add_table(roster, sheet.rows, side_of_heading(sheet.title), sheet.title)
