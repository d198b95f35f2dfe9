"""From one session to another: the next evening, a fork, and the demos."""

from datetime import timedelta
from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pasch_rules import Refused
from pasch_rules.language import _, language
from pasch_rules.table.carry import carried
from pasch_rules.text import clean
from pasch_sessions.book import Book, free_path, new_cover, now
from pasch_sessions.library import home
from pasch_sessions.log import Entry
from pasch_sessions.looking import last_chapters
from pasch_sessions.session import Session, is_command


def next_evening(earlier: Book, path: Path, game: str | None = None) -> Book:
    """A session that starts from the end of another. It has no file until it is first written."""
    cover = earlier.cover
    if path.exists():
        raise Refused(_("{file} exists already.", file=path.name))
    earlier.must_play(game)
    book = Book.blank(path, new_cover(cover.game, clean(path.stem), cover.campaign or cover.title))
    event = carried(earlier.log.now.table, cover.title, last_chapters(earlier.log))
    book.log.append(Entry(now(), "--from", "all", (event,)))
    return book


def fork(book: Book, at: int) -> Book:
    """A new session with the first `at` entries, to play "what if"."""
    path, cover = free_path(book.path, _("what-if")), book.cover
    title = _("{title}, what if", title=cover.title)
    fresh = new_cover(cover.game, title, cover.campaign or cover.title)
    return Book.create(path, fresh, book.log.entries[:at])


class Demo(NamedTuple):
    session: Session
    suggestions: list[str]


def demo(game: str) -> Demo:
    """A fresh copy of a game's example evening.

    Its script is table commands. `# title:` names it, and each `# try:` is a line to suggest.
    """
    script = (files(f"pasch_rules.{game}") / f"demo.{language()}.txt").read_text("utf-8")
    lines = script.splitlines()

    def marked(mark: str) -> list[str]:
        return [line.removeprefix(mark).strip() for line in lines if line.startswith(mark)]

    path = free_path(home() / f"demo-{game}.json")
    session = Session(Book.blank(path, new_cover(game, marked("# title:")[0])))
    # The evening began a while ago, so that the log reads as one.
    start, minutes = now(), count(-2 * sum(map(is_command, lines)), 2)
    session.clock = lambda: start + timedelta(minutes=next(minutes))
    session.run_script(script)
    session.clock = now
    return Demo(session, marked("# try:"))
