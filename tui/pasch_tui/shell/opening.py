"""Opens the session that `play` and `run` name, or prepares a new one."""

from pasch_rules.games import DEFAULT_GAME
from pasch_rules.text import clean
from pasch_sessions import library
from pasch_sessions.book import Book, new_cover


def book_for(session: str, game: str | None, earlier: str | None) -> Book:
    """A new book has no file until it is first written."""
    path = library.locate(session)
    if earlier is not None:
        from pasch_sessions.campaign import next_evening

        return next_evening(library.existing(earlier, read_only=True), path, game)
    if not path.exists():
        return Book.blank(path, new_cover(game or DEFAULT_GAME, clean(path.stem)))
    book = Book.open(path)
    book.must_play(game)
    return book
