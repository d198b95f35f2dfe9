"""The Markdown files of an adventure on disk: finding them, reading them, and following links.

A single file is a folder with one note, whose path is empty.
"""

import os
import posixpath
import re
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote, unquote_to_bytes

from pasch_rules import Refused, limits
from pasch_rules.language import _
from pasch_rules.text import clean
from pasch_sessions.decoding import decoded
from pasch_sessions.storage import files

T = TypeVar("T")

MOST_NOTES = 50_000
_MOST_ENTRIES = 10 * MOST_NOTES
# A folder with more entries than this is listed again only after some seconds, unless by a command.
_QUICKLY_LISTED = 500
_LISTING_SECONDS = 5
# A file may be written twice within one tick of its clock, so a newer signature proves nothing.
_SETTLED_SECONDS = 2
_PAUSE_SECONDS = 0.001
_SUFFIX = re.compile(r"\.(?:md|markdown)$", re.IGNORECASE)
_PASSED_OVER = re.compile(
    r"^\.|^node_modules$|\.excalidraw\.md$|(?<![a-z])(?:templates?|templater|vorlagen?)(?![a-z])",
    re.IGNORECASE,
)
_DOCUMENTS = {".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".epub"}
# How PDF, RTF, Word and zipped documents begin, whatever they are called.
_MAGIC = (b"%PDF-", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"PK\x03\x04")


def encode_source(path: Path) -> str:
    """Return a path as a save holds it. Percent-encoding keeps any name exactly."""
    return quote(os.fsencode(files.real_path(path)), safe="/ :\\")


@lru_cache(maxsize=4)
def open_folder(source: str, is_folder: bool) -> "Folder":
    """Return the one `Folder` for a source, so that all callers share its caches."""
    return Folder(Path(os.fsdecode(unquote_to_bytes(source))), is_folder)


def stem_of(file: str) -> str:
    """Return a note's name without its folders and its suffix."""
    return without_suffix(file).rpartition("/")[2]


def without_suffix(file: str) -> str:
    return _SUFFIX.sub("", file)


class Folder:
    """A note is named by its path below `root`. Nothing outside of `root` is ever read."""

    def __init__(self, root: Path, is_folder: bool) -> None:
        self.root, self.is_folder = root, is_folder
        # The path on disk of each note, and the links to files and folders outside.
        self.notes: dict[str, str] = {} if is_folder else {"": str(root)}
        self.outside: list[str] = []
        # Each note's name: that of its file, with its folders if another note has it too.
        self.names: dict[str, str] = {}
        self._by_stem: dict[str, list[str]] = {}
        self._fresh_until = 0.0
        # By function and note: a result, with the signature of the file that it came from.
        self._results: dict[tuple[object, str], tuple[files.Signature | None, Any]] = {}
        # By function: the results of `extract` since the last listing.
        self._extracts: dict[object, dict[str, Any]] = {}

    def refresh(self, force: bool = False) -> None:
        """List the notes again. A folder that has gone has none."""
        if not self.is_folder or (not force and time.monotonic() < self._fresh_until):
            return
        notes, outside, entries = self._list()
        if notes != self.notes:
            by_stem: dict[str, list[str]] = {}
            for file in notes:
                by_stem.setdefault(stem_of(file).casefold(), []).append(file)
            shared = {file for same in by_stem.values() if same[1:] for file in same}
            names = {
                file: without_suffix(file) if file in shared else stem_of(file) for file in notes
            }
            self.notes, self.names, self._by_stem = notes, names, by_stem
        self.outside, self._extracts = outside, {}
        self._fresh_until = time.monotonic() + _LISTING_SECONDS * (entries > _QUICKLY_LISTED)

    def _list(self) -> tuple[dict[str, str], list[str], int]:
        """Return the notes, the links that lead outside, and how many entries were looked at."""
        notes, outside, entries = dict[str, str](), [], 0
        waiting = [("", str(self.root))]
        while waiting:
            prefix, path = waiting.pop()
            for entry in _entries(path):
                entries += 1
                if entries > _MOST_ENTRIES:
                    raise self._too_large()
                if _PASSED_OVER.search(entry.name):
                    continue
                name = prefix + clean(entry.name)
                if entry.is_symlink() and not self._holds(Path(entry.path)):
                    outside.append(name)
                elif entry.is_dir(follow_symlinks=False):
                    waiting.append((f"{name}/", entry.path))
                elif _SUFFIX.search(name):
                    notes[name] = entry.path
                    if len(notes) > MOST_NOTES:
                        raise self._too_large()
        return dict(sorted(notes.items())), sorted(outside), entries

    def _too_large(self) -> Refused:
        message = _(
            "{folder} has more than {notes} notes or {files} files. Name a folder inside it.",
            folder=self.root.name,
            notes=MOST_NOTES,
            files=_MOST_ENTRIES,
        )
        return Refused(message)

    def _holds(self, path: Path) -> bool:
        return files.real_path(path).is_relative_to(self.root)

    def path(self, file: str) -> Path:
        """Return where a note is on disk, or raise `Refused` if that is outside the folder."""
        path = Path(self.notes.get(file) or self.root / file)
        if self.is_folder and not self._holds(path):
            raise _outside(file)
        return path

    def read(self, file: str) -> tuple[str, int]:
        """Return a note's text and checksum, or raise `Refused`."""
        path = self.path(file)
        data = _read_markdown(path)
        return decoded(data, path.name), zlib.crc32(data)

    def _cached(self, key: object, file: str, compute: Callable[[str], T]) -> T:
        """Return what `compute` gives for a note. For an unchanged file it takes a `stat`."""
        signature = _settled_signature(self.notes.get(file) or str(self.root / file))
        known = self._results.get((key, file))
        if not (signature and known and known[0] == signature):
            known = self._results[key, file] = (signature, compute(file))
        result: T = known[1]
        return result

    def checksum(self, file: str) -> int | None:
        """Return a note's checksum, or None if it cannot be read."""
        with suppress(ValueError, Refused):
            return self._cached("crc", file, lambda one: zlib.crc32(_read_markdown(self.path(one))))
        return None

    def listed_text(self, file: str) -> str:
        """Return the text of a listed note, or an empty one if it cannot be read."""
        with suppress(Refused, KeyError):
            # The listing has checked where links lead, which would double the time here.
            path = Path(self.notes[file])
            return decoded(_read_markdown(path), path.name)
        return ""

    def extract(self, function: Callable[[str], T]) -> dict[str, T]:
        """Return what a function makes of each note's text. Only changed notes are read again."""
        extracts = self._extracts
        if function not in extracts:
            extracts[function] = {file: self._extract_one(function, file) for file in self.notes}
        return extracts[function]

    def _extract_one(self, function: Callable[[str], T], file: str) -> T:
        return self._cached(function, file, lambda one: function(self.listed_text(one)))

    def read_ahead(self, *functions: Callable[[str], object]) -> None:
        """Fill the cache of `extract`, with pauses, so that other threads keep their speed."""
        for function, file in product(functions, self.notes):
            self._extract_one(function, file)
            time.sleep(_PAUSE_SECONDS)

    def sizes(self) -> dict[str, int]:
        """Return each note's size in bytes."""
        sizes = dict.fromkeys(self.notes, 0)
        for file, path in self.notes.items():
            with suppress(OSError):
                sizes[file] = os.stat(path).st_size  # noqa: PTH116
        return sizes

    def resolve(self, note: str, near: str) -> list[str]:
        """Return the notes that a link in the note `near` may mean, the nearest first."""
        wanted = _folded_path(note)
        if not self.is_folder:
            return [""] if stem_of(wanted) == self.root.stem.casefold() else []
        found = self._by_stem.get(stem_of(wanted), [])
        if "/" in wanted:
            found = self._fitting_path(note, found, near)
        elif not found:
            aliases = self.extract(aliases_in).items()
            found = [file for file, names in aliases if wanted in map(str.casefold, names)]
        return nearest_first(found, near)

    def _fitting_path(self, written: str, notes: list[str], near: str) -> list[str]:
        """Return those of the notes that a path means, or raise `Refused` if it leads outside."""
        wanted, paths = _folded_path(written), {_folded_path(file): file for file in notes}
        # On a static site, a path starts at the page as if that were a folder.
        starts = (posixpath.dirname(near), "", without_suffix(near))
        tried = [posixpath.normpath(posixpath.join(one.casefold(), wanted)) for one in starts]
        if exact := [paths[path.lstrip("/")] for path in tried if path.lstrip("/") in paths]:
            return exact[:1]
        if tried[0].startswith("../"):
            raise _outside(written)
        # The link may name fewer folders, or start at a vault that holds this folder.
        wanted, root = f"/{wanted.lstrip('/')}", self.root.name.casefold()
        return [
            file
            for path, file in paths.items()
            if f"/{path}".endswith(wanted) or wanted.endswith(f"/{root}/{path}")
        ]


def _folded_path(path: str) -> str:
    return without_suffix(path.replace("\\", "/").rstrip("/")).casefold()


def _outside(name: str) -> Refused:
    return Refused(_("{name} lies outside the folder, and is not read.", name=name))


def nearest_first(notes: list[str], near: str) -> list[str]:
    """Sort notes by how many folders lie between them and the note `near`."""
    here = near.split("/")[:-1]

    def distance(file: str) -> tuple[int, int]:
        there = file.split("/")[:-1]
        shared = sum(here[:n] == there[:n] for n in range(1, len(here) + 1))
        return len(here) - shared, len(there) - shared

    return sorted(notes, key=distance)


def aliases_in(text: str) -> list[str]:
    """Return the aliases in a note's front matter. Parsing all of its YAML would be too slow."""
    end = text.find("\n---") if text.startswith("---") else 0
    found = re.search(r"(?im)^alias(?:es)?:(.*)((?:\n[ \t]*- .*)*)", text[: max(end, 0)])
    if not found:
        return []
    inline = re.findall(r"""\s*("[^"]*"|'[^']*'|[^,]+)""", found[1].strip().strip("[]"))
    names = [*inline, *re.findall(r"- (.*)", found[2])]
    return [name for one in names if (name := clean(one).strip().strip("\"'"))]


def _entries(path: str) -> Iterator[os.DirEntry[str]]:
    with suppress(OSError, ValueError), os.scandir(path) as entries:
        yield from entries


def _settled_signature(path: str) -> files.Signature | None:
    """Return a file's signature, or None if it has gone or has only just been written."""
    with suppress(OSError, ValueError):
        status = os.stat(path)  # noqa: PTH116
        if abs(time.time() - status.st_ctime) > _SETTLED_SECONDS:
            return status.st_ino, status.st_ctime_ns, status.st_size
    return None


def _read_markdown(path: Path) -> bytes:
    is_document = path.suffix.lower() in _DOCUMENTS
    advice = _("Split it into parts, or take out embedded pictures.")
    data = b"" if is_document else files.read_whole(path, limits.ADVENTURE_BYTES, advice)[0]
    if is_document or data.startswith(_MAGIC):
        message = _(
            "{file} is no Markdown. Save it as Markdown or plain text first, "
            "for example with pandoc or pdftotext.",
            file=path.name,
        )
        raise Refused(message)
    return data
