"""What is wrong with a game file, each thing under its key."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.text import either, listing


class Mistakes:
    def __init__(self) -> None:
        self.found: list[str] = []

    def add(self, key: str, message: str) -> None:
        self.found.append(f"{key}: {message}" if key else message)

    @contextmanager
    def under(self, key: str) -> Iterator[None]:
        """A refusal inside is a mistake of this key, and reading goes on."""
        try:
            yield
        except Refused as refusal:
            self.add(key, str(refusal))


def nearest(typed: str, known: Iterable[str], cutoff: float = 0.6) -> list[str]:
    names = {name.casefold(): name for name in known}
    return [names[key] for key in get_close_matches(typed[:100].casefold(), names, 2, cutoff)]


def with_nearest(said: str, typed: str, known: Iterable[str]) -> str:
    """A message, followed by the likely spelling or else by all that would do."""
    names = list(known)
    if close := nearest(typed, names):
        return said + " " + _("Did you mean {names}?", names=either(close))
    return said + " " + _("There is: {names}.", names=listing(names, 12)) if names else said
