"""Text tables and workbooks as rows of cells."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from pasch_rules import Refused, limits
from pasch_rules.language import _
from pasch_rules.text import clean, must_fit_a_line
from pasch_sessions.export.sheets import FORMULA
from pasch_sessions.importing.roster import naming, words

Rows = Iterable[tuple[int, list[str]]]

NAME_HEADERS = "name, names, namen, character, character name, charakter, charaktername, figur"
NAME = words(NAME_HEADERS)
_HEADER = re.compile(
    rf"""(?:^|[,;\t|])[ "'*]*(?:{NAME_HEADERS.replace(", ", "|")})[ "'*:]*(?:[,;\t|]|$)""",
    re.IGNORECASE,
)
_DATA = re.compile(
    r"""[+\-−][0-9]|(?:^|[,;\t|])[ "]*(?:[0-9]+|party|opponents|helden|gegner)[ "]*(?:[,;\t|]|$)""",
    re.IGNORECASE,
)
_MOST_LINES = 20_000
_MOST_COLUMNS = 1_000
_UNPACKED_BYTES = 4 * limits.IMPORT_BYTES


def _too_long() -> Refused:
    return Refused(_("An import has at most {most} lines.", most=_MOST_LINES))


def lines_of(text: str) -> list[str]:
    lines = re.split(r"\r\n|\r|\n", text.lstrip("\ufeff"), maxsplit=_MOST_LINES)
    if len(lines) > _MOST_LINES and lines[-1].strip(",;\t\r\n "):
        raise _too_long()
    for number, line in enumerate(lines[:_MOST_LINES], 1):
        with naming(_("Line {n}: {cause}", n=number, cause="")):
            must_fit_a_line(len(line))
    return ["" if line.startswith("```") else line for line in lines[:_MOST_LINES]]


def _cell(value: object) -> str:
    text = " ".join(clean("" if value is None else str(value)).split())
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def delimited(lines: list[str]) -> list[tuple[str, Rows]]:
    """Each table from its header on, with the line of text above it. None in mere notes."""
    starts = [i for i, line in enumerate(lines) if _HEADER.search(line.replace("\xa0", " "))]
    # Further down, a row with a side or a rank is a character who happens to be called Name.
    starts[1:] = [i for i in starts[1:] if not _DATA.search(lines[i])]
    tables: list[tuple[str, Rows]] = []
    for start, end in pairwise([*starts, len(lines)]):
        try:
            delimiter = (
                csv.Sniffer().sniff(re.sub(r'"[^"]*"', "x", lines[start]), ",;\t|").delimiter
            )
        except csv.Error:
            delimiter = "\t"
        above = next(
            (line for line in reversed(lines[max(start - 5, 0) : start]) if line.strip(",;\t| ")),
            "",
        )
        tables.append((_cell(above.strip(',;\t|#*" ')), _rows(lines[start:end], start, delimiter)))
    return tables


def _rows(lines: list[str], before: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            cells = [_cell(cell.strip("* ") if delimiter == "|" else cell) for cell in row]
            if delimiter != "|" or "".join(cells).strip(":-"):
                yield before + reader.line_num, cells
    except csv.Error as error:
        raise Refused(_("Line {n}: {cause}", n=before + reader.line_num, cause=error)) from None


def workbook(data: bytes, name: str) -> list[tuple[str, Rows]]:
    import openpyxl

    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            > _UNPACKED_BYTES
        ):
            raise Refused(
                _("{file} unpacks to more than {n} MB.", file=name, n=_UNPACKED_BYTES // 10**6)
            )
        with warnings.catch_warnings(action="ignore"):
            session_file = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return [(_cell(sheet.title), _sheet_rows(sheet)) for sheet in session_file.worksheets]
    except Refused:
        raise
    # openpyxl lets through whatever its zip and XML readers raise.
    except Exception:
        raise Refused(_("{file} is no readable xlsx workbook.", file=name)) from None


def _sheet_rows(sheet: Any) -> Rows:
    # Other programs write a wrong size, or the whole sheet's.
    sheet.reset_dimensions()
    rows = []
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        if any(cell is not None for cell in row[_MOST_COLUMNS:]):
            raise Refused(_("An import has at most {most} columns.", most=_MOST_COLUMNS))
        if any(cells := [_cell(cell) for cell in row[:_MOST_COLUMNS]]):
            rows.append((number, cells))
        if len(rows) > 2 * limits.CHARACTERS:
            raise Refused(_("A table seats at most {most} characters.", most=limits.CHARACTERS))
        if number > _MOST_LINES:
            raise _too_long()
    return rows
