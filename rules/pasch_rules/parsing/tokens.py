"""Cuts a line into words, quoted names and the marks `: , =`."""

import re

from pasch_rules.frozen import Frozen

_TOKEN = re.compile(r'"(?P<quoted>(?:[^"]|"")*)"(?=$|[\s:,=()])|(?P<mark>[:,=])|[^\s:,=]+')

KEYWORDS = frozenset(
    {"vs", "vs.", "versus", "against", "gegen", "all", "alle", "with", "mit", "through", "durch"}
)


class Token(Frozen, frozen=True):
    text: str
    start: int
    end: int
    quoted: bool
    mark: bool

    def is_word(self, *words: str) -> bool:
        return not self.quoted and self.text.casefold() in words


def tokenize(line: str) -> list[Token]:
    return [
        Token(
            match[0] if match["quoted"] is None else match["quoted"].replace('""', '"'),
            *match.span(),
            quoted=match["quoted"] is not None,
            mark=match["mark"] is not None,
        )
        for match in _TOKEN.finditer(line)
    ]


def unquote(text: str) -> str:
    """Return a name without the quotes that protected it, and without stray spaces."""
    text = text.strip()
    if text.startswith('"') and len(tokens := tokenize(text)) == 1:
        text = tokens[0].text
    return " ".join(text.split())


def quote(name: str, also: str = "") -> str:
    """Return a name as it must be typed. `also` holds further characters that need quotes."""
    if set(name) & set(':,="' + also) or KEYWORDS & set(name.casefold().split()):
        return literal(name)
    return name


def literal(name: str) -> str:
    """Put a name in quotes, so that no word of it is read as anything else."""
    return '"' + name.replace('"', '""') + '"'


def without_faces(line: str) -> str:
    """Return a roll's line without its real dice, to roll it again."""
    for token in tokenize(line):
        if token.is_word("=") and not line[: token.start].endswith((">", "<")):
            return line[: token.start].rstrip()
    return line
