"""Writes answers: in colour and wrapped on a terminal, and plain into a pipe."""

import json
import os
import shutil
import sys
from collections.abc import Iterable

from pasch_rules.display.elements import Element
from pasch_tui.draw.lines import Line, in_ascii, plain
from pasch_tui.draw.pages import page_lines
from pasch_tui.shell.options import settings

_UNWRAPPED = 100_000


def print_json(data: object) -> None:
    print(json.dumps(data), flush=True)


def print_page(page: Iterable[Element]) -> None:
    terminal = sys.stdout.isatty()
    print_lines(page_lines(page, shutil.get_terminal_size().columns if terminal else _UNWRAPPED))


def print_lines(lines: list[Line]) -> None:
    if settings().ascii or "utf" not in sys.stdout.encoding.lower():
        lines = [in_ascii(line) for line in lines]
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        from rich.console import Console
        from rich.text import Text

        from pasch_tui.themes import style_of

        texts = (Text.assemble(*((t, style_of(tone)) for t, tone in line)) for line in lines)
        if lines:
            Console().print(Text("\n").join(texts), soft_wrap=True)
    else:
        sys.stdout.writelines(plain(line).rstrip() + "\n" for line in lines)
    sys.stdout.flush()
