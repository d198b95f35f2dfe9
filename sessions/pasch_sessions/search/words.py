"""The words that are looked for, in text and in a session's bytes."""

import json
import re
from collections.abc import Iterable

from pasch_sessions.log_view import searchable

# How a save spells the letters that `searchable` changes, in the order in which it does.
_IN_A_SAVE = [
    (json.dumps(letters)[1:-1].encode(), searchable(letters).encode())
    for letters in (*"äÄöÖüÜß", "ae", "oe", "ue")
]


class Words:
    """All must be there, in any order. Quotes make one of several."""

    def __init__(self, typed: str) -> None:
        found = re.findall(r'"([^"]+)"|(\S+)', typed)
        self._words = [searchable(quoted or word) for quoted, word in found]
        # Bytes are searched for the longest piece of each word that a save spells as it is.
        pieces = (re.findall("[a-z0-9]+", word) for word in self._words)
        self.needles = [max(each, key=len).encode() for each in pieces if each]

    def are_in(self, text: str) -> bool:
        text = searchable(text)
        return all(word in text for word in self._words)

    def may_be_in(self, data: bytes) -> bool:
        return all(needle in data for needle in self.needles)


def folded(documents: Iterable[bytes]) -> list[bytes]:
    """Saved JSON, spelled as `Words.needles` are."""
    data = b"\0".join(documents).lower()
    for written, plain in _IN_A_SAVE:
        data = data.replace(written, plain)
    return data.split(b"\0")
