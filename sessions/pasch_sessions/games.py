"""Finds a game by its name or its path: one that pasch brings, or a file of the user's."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pasch_rules import Refused, limits
from pasch_rules.core.game import Game
from pasch_rules.games import game_ids, load_game
from pasch_rules.language import _
from pasch_rules.text import cited, clean, either
from pasch_sessions.decoding import decoded
from pasch_sessions.library import home
from pasch_sessions.storage import files

_SUFFIX = ".toml"


def folder() -> Path:
    """Return the folder of the user's own game files."""
    return home() / "games"


def own_files() -> dict[str, Path]:
    """Return the user's game files by name. A folder that cannot be read has none."""
    with suppress(OSError):
        paths = (path for path in sorted(folder().iterdir()) if path.suffix.lower() == _SUFFIX)
        return {clean(path.stem): path for path in paths if not path.name.startswith(".")}
    return {}


def names() -> list[str]:
    """Return the names of the bundled games, and then of the user's own."""
    return list(dict.fromkeys([*game_ids(), *own_files()]))


def file_of(game: str) -> Path | None:
    """Return a game's file, or None for a bundled game. The user's goes before a bundled one."""
    own = {name.casefold(): path for name, path in own_files().items()}
    path = files.typed_path(game)
    if path.suffix.lower() == _SUFFIX or path.name != game:
        is_own = path.name == game and not path.exists()
        return own.get(path.stem.casefold(), path) if is_own else path
    if game.casefold() in own or game.casefold() in game_ids():
        return own.get(game.casefold())
    said = _("There is no game {game}. Choose {known}.", game=cited(game), known=either(names()))
    raise Refused(f"{said} " + _("pasch game list shows them all. A path must end in .toml."))


def name_of(game: str) -> str:
    """Return the name that a session of this game stores, without reading its file."""
    path = file_of(game)
    return clean(path.stem) if path else game.casefold()


def text_of(path: Path) -> str:
    """Return a game file's text, or refuse one that is too large or no text."""
    return decoded(files.read_whole(path, limits.GAME_BYTES)[0], path.name)


def find(game: str) -> Game:
    """Return the game of this name or path, and refuse a file that has a mistake."""
    path = file_of(game)
    if path is None:
        return load_game(game.casefold())
    from pasch_rules.gamefiles.loader import load_file, source_lines

    return load_file(clean(path.stem), source_lines(text_of(path)), stored=False)


class ListedGame(NamedTuple):
    """A game in a list to choose from."""

    name: str
    title: str
    # The user's own file, and why it cannot be played.
    path: str | None = None
    trouble: str = ""


def list_games() -> list[ListedGame]:
    """Return the bundled games, and then the user's own."""
    own = own_files()
    replaced = {name.casefold() for name in own}
    bundled = (name for name in game_ids() if name not in replaced)
    found = [ListedGame(name, _(load_game(name).title)) for name in bundled]
    for name, path in own.items():
        try:
            found.append(ListedGame(name, _(find(str(path)).title), str(path)))
        except Refused as refusal:
            found.append(ListedGame(name, name, str(path), clean(str(refusal))))
    return found
