"""Makes new sessions: the next evening, a what-if, and the demos."""

from datetime import timedelta
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pasch_rules import Refused
from pasch_rules.core.carry import carried
from pasch_rules.features.narration import Noted
from pasch_rules.frozen import replace
from pasch_rules.games import bundled_text
from pasch_rules.language import _, language
from pasch_rules.text import clean
from pasch_sessions import games
from pasch_sessions.library import home, linked_meta
from pasch_sessions.log import Entry
from pasch_sessions.scripts import is_command, run_script
from pasch_sessions.session import Session
from pasch_sessions.storage import files
from pasch_sessions.storage.session_file import SessionFile, free_path, new_id, new_meta, now


def next_evening(earlier: SessionFile, path: Path, game: str | None = None) -> SessionFile:
    """Return a session that starts from the end of another. It has no file until it is written.

    `game` may be a newer version of its game file.
    """
    meta = earlier.meta
    if path.exists():
        raise Refused(_("{file} exists already.", file=path.name))
    old = new = earlier.log.game
    event, losses = carried(old, earlier.log.now.table, meta.title), list[str]()
    if game and old.source and (games.file_of(game) or games.name_of(game) == old.id):
        from pasch_rules.gamefiles.upgrade import upgrade_game

        new = games.find(game)
        event, losses = upgrade_game(event, old, new)
    elif game:
        earlier.must_play(game if games.file_of(game) else games.name_of(game))
    fresh = new_meta(new, clean(path.stem), meta.campaign or meta.title)
    led_here = tuple(dict.fromkeys((meta.campaign_key, *meta.earlier, meta.key)))
    session_file = SessionFile.blank(path, replace(fresh, earlier=led_here))
    session_file.log.append(Entry(now(), "--from", "all", (event, *map(Noted, losses))))
    session_file.notices += losses
    return session_file


def fork(session_file: SessionFile, at: int) -> SessionFile:
    """Create a session with the first `at` entries, to play "what if"."""
    path, meta = free_path(session_file.path, _("what-if")), session_file.meta
    title = _("{title}, what if", title=meta.title)
    fresh = replace(meta, title=title, created=now(), campaign=meta.campaign or meta.title)
    fresh = replace(fresh, id=new_id(), earlier=linked_meta(session_file).earlier, what_if=True)
    return SessionFile.create(path, fresh, session_file.log.up_to(at))


class Demo(NamedTuple):
    """An example evening, with lines for the GM to try."""

    session: Session
    suggestions: list[str]


def _demo_notes(game: str) -> Path:
    """Copy a demo's notes into the data folder, and return the path. A changed copy is kept."""
    data = bundled_text(game, f"demo.{language()}.md").encode()
    path = home() / f"demo-{game}.{language()}.md"
    try:
        if path.exists() and path.read_bytes() != data:
            path = free_path(path)
    except OSError as error:
        raise files.unwritable(path, error) from None
    files.write_private(path, data)
    return path


def demo(game: str) -> Demo:
    """Play a game's example evening in a new session.

    Its script is table commands. `# title:` names it, and each `# try:` is a line to suggest.
    `{notes}` is a copy of the Markdown beside it.
    """
    script = bundled_text(game, f"demo.{language()}.txt")
    if "{notes}" in script:
        script = script.replace("{notes}", str(_demo_notes(game)))
    lines = script.splitlines()

    def marked(mark: str) -> list[str]:
        return [line.removeprefix(mark).strip() for line in lines if line.startswith(mark)]

    path = free_path(home() / f"demo-{game}.json")
    session = Session(SessionFile.blank(path, new_meta(game, marked("# title:")[0])))
    # The evening began a while ago, so that the log reads as one.
    start, minutes = now(), count(-2 * sum(map(is_command, lines)), 2)
    session.clock = lambda: start + timedelta(minutes=next(minutes))
    run_script(session, script)
    session.clock = now
    return Demo(session, marked("# try:"))
