"""The shape that docs/architecture.md describes."""

import subprocess
import sys
from collections import Counter

from tests.tools import ROOT

SOURCES = [path for top in ("rules", "sessions", "tui") for path in (ROOT / top).rglob("*.py")]

MISTAKES = """
from typing import assert_never

from pasch_rules.core import requests
from pasch_rules.core.command import command
from pasch_rules.core.event import Event
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.features.chapters.state import ChapterState
from pasch_rules.features.roster.who import WHO, Characters
from pasch_rules.frozen import replace
from pasch_rules.parsing.parser import Args


class Greeting(Args):
    who = WHO


@command("greet", Greeting, summary="", examples=[])
def misnamed(context: CommandContext, args: Greeting) -> list[Event]:
    print(args.who.name)
    print(args.whom.name)  # wrong
    print(args.who + 1)  # wrong
    return []


@command("greet", Greeting, summary="", examples=[])  # wrong
def of_another_record(context: CommandContext, args: Characters) -> list[Event]:
    return []


class Unheard:
    pass


@command("greet", Greeting, summary="", examples=[])  # wrong
def no_request(context: CommandContext, args: Greeting) -> Unheard:
    return Unheard()


def handle(request: requests.ScreenRequest) -> None:
    match request:
        case requests.Quit():
            pass
        case _:
            assert_never(request)  # wrong


def spoil(table: Table) -> None:
    replace(ChapterState.of(table), chips=1)
    replace(ChapterState.of(table), chips="one")  # wrong
    replace(ChapterState.of(table), chops=1)  # wrong
"""


def test_mypy_sees_the_seams(tmp_path):
    (tmp_path / "mistakes.py").write_text(MISTAKES)
    words = [sys.executable, "-m", "mypy", "--cache-dir", tmp_path, tmp_path / "mistakes.py"]
    found = subprocess.run(words, cwd=ROOT, capture_output=True, text=True).stdout
    failing = {int(line.split(":")[1]) for line in found.splitlines() if ": error:" in line}
    assert failing == {n for n, line in enumerate(MISTAKES.split("\n"), 1) if "# wrong" in line}


def test_no_folder_has_more_than_14_source_files():
    sizes = Counter(path.parent for path in SOURCES)
    assert len(sizes) > 20
    assert [folder.name for folder, size in sizes.items() if size > 14] == []
