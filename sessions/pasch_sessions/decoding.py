"""Bytes to text."""

from pasch_rules import Refused
from pasch_rules.language import _

# It takes any bytes, so that no detector that happens to be installed gets to guess.
_ANYTHING = "latin-1"


def decoded(data: bytes, name: str) -> str:
    from bs4 import UnicodeDammit

    # UnicodeDammit logs a warning about an empty file.
    if not data:
        return ""
    read = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", _ANYTHING])
    if read.unicode_markup is None or read.original_encoding == _ANYTHING:
        raise Refused(_("{file} is no text in UTF-8, UTF-16 or Windows-1252.", file=name))
    return read.unicode_markup
