"""What several pasted lines are: commands, or characters as they stand in notes and sheets."""

import re

from pasch_rules.core.game import Game
from pasch_sessions.scripts import is_command

_NAME_FIRST = re.compile(r"[^ ]*[:,;\t]")
_SHEET_MARK = re.compile(r"[:,;\t|]|(?:^|[ (])[+\-−][0-9]|^[-*] .* [0-9]+$")


def pasted_lines(text: str) -> list[str]:
    return re.split(r"\r\n|\r|\n", text)


def is_roster(game: Game, lines: list[str]) -> bool:
    said = [line.strip() for line in lines[:200] if is_command(line)]
    commands = sum(
        not _NAME_FIRST.match(line) and bool(line.isdigit() or game.command(line.split()[0]))
        for line in said
        if line
    )
    return 2 * commands < len(said) and any(_SHEET_MARK.search(line) for line in said)
