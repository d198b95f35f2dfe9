"""Finds the games: each is a folder here whose `game` module exports `GAME`."""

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


def game_ids() -> list[str]:
    """The ids of the games that pasch plays, the default first."""
    found = [
        folder.name
        for folder in pkgutil.iter_modules(__path__)
        if folder.ispkg and find_spec(f"{__name__}.{folder.name}.game")
    ]
    return sorted(found, key=lambda name: (name != DEFAULT_GAME, name))


def load_game(game_id: str) -> "Game":
    known = game_ids()
    if game_id not in known:
        raise Refused(
            _("There is no game {game}. Choose {known}.", game=cited(game_id), known=either(known))
        )
    game: Game = import_module(f"{__name__}.{game_id}.game").GAME
    return game
