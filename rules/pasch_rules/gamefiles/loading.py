"""From the lines of a game file to a game, or to all of its mistakes."""

import re
from collections.abc import Iterator
from functools import lru_cache

from pasch_rules.gamefiles.game import FileGame
from pasch_rules.gamefiles.reading.file import read_description
from pasch_rules.gamefiles.reading.mistakes import Mistakes
from pasch_rules.language import _, ngettext
from pasch_rules.parsing.names import is_one_of, spellings
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, clean

_MOST_SHOWN = 20
# `set` and `add` take these besides the fields.
_OTHER_FIELDS = ("trait", "side", "eigenschaft", "seite")


class Faulty(Refused):
    def __init__(self, name: str, mistakes: list[str]) -> None:
        self.mistakes = mistakes
        self.heading = ngettext(
            "The game {name} has {n} mistake.",
            "The game {name} has {n} mistakes.",
            len(mistakes),
            name=name,
        )
        super().__init__(" ".join([self.heading, *mistakes[:_MOST_SHOWN]]))


def source_of(text: str) -> tuple[str, ...]:
    """The lines as a session stores them."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").rstrip().split("\n")
    return tuple(clean(line).rstrip() for line in lines)


@lru_cache(maxsize=32)
def stored_game(name: str, source: tuple[str, ...]) -> FileGame:
    """A session's own. It still opens once pasch has a command named like one of its rolls."""
    return _read(name, source, Mistakes(), check_names=False)


def checked_game(name: str, source: tuple[str, ...]) -> FileGame:
    return _read(name, source, Mistakes(), check_names=True)


def _read(name: str, source: tuple[str, ...], mistakes: Mistakes, check_names: bool) -> FileGame:
    # It also names the game's folder in the bestiary.
    if not re.fullmatch(r"[^./\\][^/\\]{0,199}", name):
        raise Refused(_("{name} cannot name a game.", name=cited(name)))
    description = read_description(name, source, mistakes)
    game = FileGame(name, source, description) if description else None
    for key, taken in _taken_names(game) if game and check_names else ():
        mistakes.add(key, taken)
    if game is None or mistakes.found:
        raise Faulty(name, mistakes.found)
    return game


def _taken_names(game: FileGame) -> Iterator[tuple[str, str]]:
    shared = game.features[1:]
    words = {spellings(n)[0]: c.word for f in shared for c in f.commands for n in c.names}
    named = {roll.name: f"rolls.{name}" for name, roll in game.description.rolls.items()}
    commands = list(named.items())
    for roll in game.description.rolls.values():
        fresh = [o.name for o in roll.after.values() if "after" not in named.get(o.name, "")]
        named |= {name: f"rolls.{roll.name}.after.{name}" for name in fresh}
        commands += [(name, named[name]) for name in fresh]
    for name, key in commands:
        own = {spellings(word)[0]: word for word in (name.german, name)}
        for clash in sorted(own.keys() & words.keys()):
            message = _(
                "{name} is a name of the command {command}. Choose another, such as {other}.",
                name=cited(own[clash]),
                command=words[clash],
                other=own[clash] + "-2",
            )
            yield key if own[clash] == name else f"german.{name}", message
        words |= dict.fromkeys(own, name)
    fields = [
        *_OTHER_FIELDS,
        *(n for f in shared for field in f.fields for n in field.option().names),
    ]
    for name in game.description.lists:
        if is_one_of(name, fields) or is_one_of(name.german, fields):
            yield "sheet.lists", _("Every sheet has {name} already.", name=cited(name))
        fields += [name, name.german]
