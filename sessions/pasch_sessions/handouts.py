"""Carries out `handout`: reads the file, and keeps a copy of it beside the campaign."""

import hashlib
import os
import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import msgspec

from pasch_rules import Refused, limits
from pasch_rules.core.interpreter import Decision
from pasch_rules.display.elements import Element, Grid, Heading
from pasch_rules.features.handouts import HandedOut, Handout, HandoutKind, ShowHandout
from pasch_rules.language import _
from pasch_rules.parsing.names import checked_name
from pasch_rules.parsing.tokens import unquote
from pasch_rules.text import clean
from pasch_sessions import evenings
from pasch_sessions.decoding import decoded
from pasch_sessions.reply import Job, Reply
from pasch_sessions.session import Call, handles
from pasch_sessions.storage import files
from pasch_sessions.storage.session_file import SessionFile

_PICTURE_BYTES = 10_000_000
_NOTE_BYTES = 100_000
_NOTE_SUFFIXES = (".md", ".markdown", ".txt")
_SIGNATURES: dict[HandoutKind, bytes] = {
    "png": rb"\x89PNG\r\n\x1a\n",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"(?s)RIFF....WEBP",
}


class _Block(msgspec.Struct, omit_defaults=True):
    """A paragraph, heading or table in the copy of a note, which holds only what players see."""

    text: str = ""
    is_heading: bool = False
    rows: list[list[str]] = []

    @classmethod
    def of(cls, element: Element) -> "_Block":
        if isinstance(element, Grid):
            return cls(rows=[list(row) for row in element.rows])
        return cls(element.text, True) if isinstance(element, Heading) else cls(str(element))

    def element(self) -> Element:
        if self.rows:
            return Grid(tuple(tuple(map(clean, row)) for row in self.rows))
        return Heading(clean(self.text)) if self.is_heading else clean(self.text)


def copy_path(session_file: SessionFile, handout: Handout) -> Path:
    return evenings.campaign_path(session_file, "handouts") / f"{handout.digest}.{handout.kind}"


def read_handout_page(session_file: SessionFile, handout: Handout) -> tuple[Element, ...]:
    """Return what a note says. A picture, or a note whose copy is gone, says nothing."""
    try:
        return () if handout.is_picture else _read_copy(copy_path(session_file, handout))
    except (Refused, msgspec.DecodeError):
        return ()


@lru_cache(maxsize=8)
def _read_copy(path: Path) -> tuple[Element, ...]:
    data, _signature = files.read_whole(path, _PICTURE_BYTES)
    return tuple(block.element() for block in msgspec.json.decode(data, type=list[_Block]))


def _split_file_and_title(typed: str) -> tuple[Path, str]:
    """Return the path and the title. A name with spaces needs no quotes if that file exists."""
    if quoted := re.fullmatch(r"""(["'])(.+?)\1(?:[\s:](.*))?""", typed):
        return files.typed_path(quoted[2]), quoted[3] or ""
    ends = [word.end() for word in re.finditer(r"\S*[^\s:]", typed)]
    # Unlike Path.is_file, this takes a name that is too long for one that is not there.
    existing = [end for end in ends if os.path.isfile(files.typed_path(typed[:end]))]  # noqa: PTH113
    with_suffix = [end for end in ends if Path(typed[:end]).suffix]
    end = (existing[-1:] or with_suffix or [len(typed)])[0]
    return files.typed_path(typed[:end]), typed[end:].removeprefix(":")


def _read_handout(path: Path) -> tuple[HandoutKind, bytes]:
    """Return what a file really is, whatever it is called, and the content of its copy."""
    data, _signature = files.read_whole(path, _PICTURE_BYTES)
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, data):
            return kind, data
    if path.suffix.lower() in _NOTE_SUFFIXES:
        return "note", _filter_note(path)
    if b"<svg" in data[:4096]:
        message = _("{file} is SVG, which can hold scripts. Save it as PNG.", file=path.name)
        raise Refused(message)
    raise Refused(_("{file} is no PNG, JPEG, WebP or GIF, and no Markdown note.", file=path.name))


def _filter_note(path: Path) -> bytes:
    from pasch_sessions.documents.handout import handout_page

    data, _signature = files.read_whole(path, _NOTE_BYTES)
    page = handout_page(decoded(data, path.name))
    if not page:
        raise Refused(_("{file} holds nothing that the players may see.", file=path.name))
    return msgspec.json.encode([_Block.of(element) for element in page])


@handles(ShowHandout)
def show_handout(call: Call, request: ShowHandout) -> Job:
    def copy() -> Callable[[], Reply]:
        path, typed_title = _split_file_and_title(request.file_and_title)
        kind, data = _read_handout(path)
        title = checked_name(unquote(typed_title) or clean(path.stem)[: limits.NAME])
        handout = Handout(title, hashlib.sha256(data).hexdigest()[:32], kind)
        files.write_private(copy_path(call.session.file, handout), data)
        return lambda: call.enter(Decision([HandedOut(handout)]))

    return Job(_("Reading the handout"), copy, changes_table=True)
