"""Every game that can be played, for a list to choose from."""

from typing import NamedTuple

from pasch_rules import Refused
from pasch_rules.games import game_ids, load_game
from pasch_rules.language import _
from pasch_rules.text import clean
from pasch_sessions import games


class Listed(NamedTuple):
    name: str
    title: str
    # The user's own file, and why it cannot be played.
    path: str | None = None
    trouble: str = ""


def listed() -> list[Listed]:
    own = games.own_files()
    hidden = {name.casefold() for name in own}
    found = [Listed(name, _(load_game(name).title)) for name in game_ids() if name not in hidden]
    for name, path in own.items():
        try:
            found.append(Listed(name, _(games.find(str(path)).title), str(path)))
        except Refused as refusal:
            found.append(Listed(name, name, str(path), clean(str(refusal))))
    return found
