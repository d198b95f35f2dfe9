"""Makes a game of a game file's lines, or refuses the file with all its mistakes."""

import re
from functools import lru_cache
from typing import Any

from pasch_rules.gamefiles.description import Description
from pasch_rules.gamefiles.game import FileGame
from pasch_rules.gamefiles.sheet import FileSheet
from pasch_rules.gamefiles.toml_file import SchemaReader, parse_toml
from pasch_rules.gamefiles.validation import Validator, must_be_small
from pasch_rules.language import _, ngettext
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, clean

_MOST_SHOWN = 20


class FaultyGame(Refused):
    """The refusal of a game file, with each of its mistakes."""

    def __init__(self, name: str, mistakes: list[str]) -> None:
        self.mistakes = mistakes
        self.heading = ngettext(
            "The game {name} has {n} mistake.",
            "The game {name} has {n} mistakes.",
            len(mistakes),
            name=name,
        )
        super().__init__(" ".join([self.heading, *mistakes[:_MOST_SHOWN]]))


def source_lines(text: str) -> tuple[str, ...]:
    """Return a file's lines as a session stores them."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").rstrip().split("\n")
    return tuple(clean(line).rstrip() for line in lines)


@lru_cache(maxsize=32)
def load_file(name: str, source: tuple[str, ...], stored: bool) -> FileGame:
    """Return the game of a file's lines, or raise `FaultyGame`.

    A game that a session has `stored` opens even if a roll has the name of a newer command.
    """
    # The name also serves for the game's folder in the bestiary.
    if not re.fullmatch(r"[^./\\][^/\\]{0,199}", name):
        raise Refused(_("{name} cannot name a game.", name=cited(name)))
    try:
        data = parse_toml(source)
        reader, description = _describe(name, data, stored, has_natural=True)
        if description.has_name("natural"):
            reader, description = _describe(name, data, stored, has_natural=False)
    except Refused as refusal:
        raise FaultyGame(name, [str(refusal)]) from None
    game = FileGame(name, source, description, reader.findings.warnings)
    Validator(reader, description).check(game)
    if reader.findings.mistakes:
        raise FaultyGame(name, reader.findings.mistakes)
    return game


def _describe(
    name: str, data: dict[str, Any], stored: bool, has_natural: bool
) -> tuple[SchemaReader, Description]:
    if not data:
        raise Refused("title: " + _("This key is missing."))
    usual = {"title": name, "tracks": {"damage": {"boxes": 10}}}
    data = data | {key: value for key, value in usual.items() if data.get(key) in (None, "", {})}
    reader = SchemaReader(data, stored, has_natural)
    if not reader.file.tracks:
        raise Refused(reader.findings.mistakes[0])
    must_be_small(reader.file)
    sheet = FileSheet(reader.file)
    try:
        sheet.take_sample(reader.file.sheet.sample)
    except Refused as refusal:
        sheet.take_sample("")
        if not stored:
            reader.findings.add("sheet.sample", str(refusal))
    return reader, Description(reader.file, sheet)
