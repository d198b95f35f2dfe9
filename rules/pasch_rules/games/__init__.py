"""Finds the games: each is a folder here, with a `game.toml` or a `game` module that has `GAME`."""

import pkgutil
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, either

if TYPE_CHECKING:
    from pasch_rules.core.game import Game

DEFAULT_GAME = "fudge"
FILE_GAMES = ("open", "fate", "forged", "pbta", "d20", "cairn")


def game_ids() -> list[str]:
    """Return the ids of the games that pasch plays, the default first."""
    found = [
        folder.name
        for folder in pkgutil.iter_modules(__path__)
        if folder.ispkg and find_spec(f"{__name__}.{folder.name}.game")
    ]
    return [*sorted(found, key=lambda name: (name != DEFAULT_GAME, name)), *FILE_GAMES]


def bundled_text(game_id: str, name: str = "game.toml") -> str:
    return (pkgutil.get_data(__name__, f"{game_id}/{name}") or b"").decode()


def load_game(game_id: str, source: tuple[str, ...] = ()) -> "Game":
    """Return a bundled game, or the game whose file a session has stored as `source`."""
    if source or game_id in FILE_GAMES:
        from pasch_rules.gamefiles.loader import load_file, source_lines

        return load_file(game_id, source or source_lines(bundled_text(game_id)), stored=True)
    known = game_ids()
    if game_id not in known:
        raise Refused(
            _("There is no game {game}. Choose {known}.", game=cited(game_id), known=either(known))
        )
    game: Game = import_module(f"{__name__}.{game_id}.game").GAME
    return game
