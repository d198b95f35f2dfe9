"""Finds a game by its name or its path: one that pasch brings, or a file of the user's."""

from contextlib import suppress
from pathlib import Path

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
    return home() / "games"


def own_files() -> dict[str, Path]:
    """By name. A folder that cannot be read has none."""
    with suppress(OSError):
        paths = (path for path in sorted(folder().iterdir()) if path.suffix.lower() == _SUFFIX)
        return {clean(path.stem): path for path in paths if not path.name.startswith(".")}
    return {}


def names() -> list[str]:
    return list(dict.fromkeys([*game_ids(), *own_files()]))


def file_of(game: str) -> Path | None:
    """None for a game that pasch brings. A file of the user's goes before one of the same name."""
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
    """What a session of it is said to play. The file itself is not read."""
    path = file_of(game)
    return clean(path.stem) if path else game.casefold()


def text_of(path: Path) -> str:
    return decoded(files.read_whole(path, limits.GAME_BYTES)[0], path.name)


def find(game: str) -> Game:
    """Refuses a file that has a mistake."""
    path = file_of(game)
    if path is None:
        return load_game(game.casefold())
    from pasch_rules.gamefiles.loading import checked_game, source_of

    return checked_game(clean(path.stem), source_of(text_of(path)))
