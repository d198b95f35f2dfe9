"""Opens the session that `play` and `run` name, or prepares a new one."""

from pasch_rules.games import DEFAULT_GAME
from pasch_rules.text import clean
from pasch_sessions import library
from pasch_sessions.storage.session_file import SessionFile, new_meta


def book_for(session: str, game: str | None, earlier: str | None) -> SessionFile:
    """A new session has no file until it is first written."""
    path = library.locate(session)
    if earlier is not None:
        from pasch_sessions.campaign import next_evening

        return next_evening(library.existing(earlier, read_only=True), path, game)
    if not library.is_there(path):
        meta = new_meta(game or DEFAULT_GAME, clean(path.stem))
        return SessionFile.blank(path, meta, may_join=True)
    session_file = SessionFile.open(path)
    session_file.must_play(game)
    return session_file
