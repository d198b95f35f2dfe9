"""Which files are a campaign's real evenings, and in which of them the players are.

A folder can hold several files for one evening, such as a sync tool's conflict copy, and several
evenings that were started from the same one. `begin` records which the GM means.
"""

import hashlib
import os
from collections import defaultdict
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import msgspec

from pasch_rules import Refused
from pasch_rules.frozen import Frozen, replace
from pasch_rules.language import _, ngettext
from pasch_rules.text import clean
from pasch_sessions import library
from pasch_sessions.library import Evening
from pasch_sessions.storage import files
from pasch_sessions.storage.format import UNREADABLE, Meta
from pasch_sessions.storage.session_file import SessionFile

_MARKS_BYTES = 1_000_000
_RETRY_SECONDS = 0.5


class _Mark(Frozen, frozen=True):
    """One evening, by its key and by its file's name, which tells it from its copies."""

    key: str
    # A file's name need not be UTF-8, which JSON is.
    file: bytes

    @classmethod
    def of(cls, session_file: SessionFile) -> "_Mark":
        return cls(session_file.meta.key, os.fsencode(session_file.path.name))


class _Marks(Frozen, frozen=True):
    """The content of a campaign's `.begun` file."""

    # Each evening that was begun, the latest last.
    begun: tuple[_Mark, ...] = ()
    # How often `begin` was typed. The seats move whenever this changes.
    count: int = 0
    # Where `pasch serve` started, unless an evening was begun since.
    served: _Mark | None = None


def campaign_path(session_file: SessionFile, suffix: str) -> Path:
    """Return the path of a hidden file that all evenings of the campaign share."""
    campaign = hashlib.sha256(session_file.meta.campaign_key.encode()).hexdigest()[:12]
    return files.real_path(session_file.path).with_name(f".{campaign}.{suffix}")


def _read_marks(session_file: SessionFile) -> _Marks:
    """Return the campaign's marks. A file that is missing or damaged holds none."""
    try:
        data, _signature = files.read_whole(campaign_path(session_file, "begun"), _MARKS_BYTES)
        return msgspec.json.decode(data, type=_Marks)
    except (Refused, *UNREADABLE):
        return _Marks()


def _write_mark(session_file: SessionFile, is_begun: bool) -> None:
    path, own = campaign_path(session_file, "begun"), _Mark.of(session_file)
    try:
        with files.locked(path):
            marks = _read_marks(session_file)
            others = (mark for mark in marks.begun if mark.key != own.key)
            begun = _Marks((*others, own), marks.count + 1)
            data = msgspec.json.encode(begun if is_begun else replace(marks, served=own))
            files.write_whole(path, data, private=True)
            # A co-GM who shares the folder's group may begin an evening too.
            with suppress(OSError):
                path.chmod(0o660)
    except OSError as error:
        raise files.unwritable(path, error) from None


def begin(session_file: SessionFile) -> None:
    """Move the campaign's seats and watchers to this evening."""
    _write_mark(session_file, is_begun=True)


def note_served(session_file: SessionFile) -> None:
    """Record that a server has started here, so that other tables can say so. Nobody moves."""
    _write_mark(session_file, is_begun=False)


class _Campaign:
    """The evenings in a session's folder that belong to its campaign, with one file for each."""

    def __init__(self, session_file: SessionFile) -> None:
        meta = library.linked_meta(session_file)
        self.own = Evening(session_file.path, meta, len(session_file.log), meta.created)
        self._begun = _read_marks(session_file).begun
        others = [
            evening
            for evening in library.readable_beside(session_file.path)
            if evening.meta.campaign_key == meta.campaign_key
        ]
        self.by_key: dict[str, Evening] = {}
        self.copies: list[Evening] = []
        for evening in (self.own, *sorted(others, key=self._copy_rank)):
            if self.by_key.setdefault(evening.meta.key, evening) is not evening:
                self.copies.append(evening)
        self.started_from: dict[str | None, list[Evening]] = defaultdict(list)
        for evening in self.by_key.values():
            if not evening.meta.what_if:
                self.started_from[self._previous(evening.meta)].append(evening)

    def _copy_rank(self, evening: Evening) -> tuple[bool, bool, int]:
        """Sort the original first. Whatever makes a copy adds to the name, and keeps the title."""
        mark = _Mark(evening.meta.key, os.fsencode(evening.path.name))
        return mark not in self._begun, evening.name != evening.meta.title, len(evening.name)

    def _previous(self, meta: Meta) -> str | None:
        """Return the key of the evening before this one, passing over those that are gone."""
        if not meta.earlier:
            return None
        if meta.earlier[-1] in self.by_key:
            return meta.earlier[-1]
        known = [self.by_key[key].meta for key in meta.earlier if key in self.by_key]
        # Evenings of format 1 are not all in the list, so they go by their dates.
        known += [
            other
            for other in (evening.meta for evening in self.by_key.values())
            if not other.id and not other.what_if
            if other.created < meta.created and other.key not in meta.earlier
        ]
        return max(reversed(known), key=lambda other: other.created).key if known else None

    def up_to(self, evening: Evening) -> list[Evening]:
        """Return the evenings that led to this one, from the first, and itself."""
        line = {evening.meta.key: evening}
        while (key := self._previous(evening.meta)) and key not in line:
            evening = line[key] = self.by_key[key]
        return list(line.values())[::-1]

    def whole_line(self) -> list[Evening]:
        """Return the evenings through the own one, to the end of the likeliest branch."""
        lines = map(self.up_to, self.by_key.values())
        through_own = [line for line in lines if self._goes_on_from_own(line)]
        return max(through_own, key=self._branch_rank)

    def _goes_on_from_own(self, line: list[Evening]) -> bool:
        if self.own not in line:
            return False
        return not any(evening.meta.what_if for evening in line[line.index(self.own) + 1 :])

    def _branch_rank(self, line: list[Evening]) -> tuple[int, int, bool, float, int]:
        """Rank a line: begun last, else the longest, else played at all, else started first."""
        keys, last = {evening.meta.key for evening in line[line.index(self.own) + 1 :]}, line[-1]
        begun = max((n for n, mark in enumerate(self._begun) if mark.key in keys), default=-1)
        return begun, len(line), last.entries > 1, -last.meta.created.timestamp(), last.entries

    def find(self, mark: _Mark) -> Evening | None:
        """Return the marked evening, also after a rename. No copy stands in for a damaged one."""
        path = self.own.path.with_name(os.fsdecode(mark.file))
        for evening in (*self.by_key.values(), *self.copies):
            if (evening.path, evening.meta.key) == (path, mark.key):
                return evening
        is_damaged = path.exists() and library.readable_at(path) is None
        return None if is_damaged else self.by_key.get(mark.key)

    def last_begun_from_own(self) -> Evening:
        """Return the evening last begun among the own one and those after it, else the own one."""
        begun = filter(None, map(self.find, reversed(self._begun)))
        key = self.own.meta.key
        from_own = (e for e in begun if any(x.meta.key == key for x in self.up_to(e)))
        return next(from_own, self.own)


class RealEvenings(NamedTuple):
    """A campaign's evenings as seen from one of them, in the order in which they were played."""

    earlier: list[Path]
    own: Path
    later: list[Path]
    # A sentence for each file that is passed over.
    passed_over: list[str]
    # How many earlier evenings are not to be found.
    missing: int

    @property
    def paths(self) -> list[Path]:
        return [*self.earlier, self.own, *self.later]

    @property
    def warnings(self) -> list[str]:
        missing = ngettext(
            "{n} earlier evening is left out: deleted, damaged or in another folder.",
            "{n} earlier evenings are left out: deleted, damaged or in another folder.",
            self.missing,
        )
        return [*self.passed_over, missing] if self.missing else self.passed_over


def real_evenings(session_file: SessionFile) -> RealEvenings:
    """Return the evenings in this session's folder that led to it, and those that follow it."""
    campaign = _Campaign(session_file)
    line = campaign.whole_line()
    passed_over = [
        _("{file} is another copy of {name}, and is passed over.", file=copy.name, name=real.name)
        for copy in campaign.copies
        if (real := campaign.by_key[copy.meta.key]) in line
    ]
    passed_over += [
        _(
            "{other} is passed over: like {name}, it was started from {earlier}.",
            other=other.name,
            name=evening.name,
            earlier=before.name,
        )
        for before, evening in pairwise(line)
        for other in campaign.started_from[before.meta.key]
        if other is not evening and not evening.meta.what_if
    ]
    paths, at = [evening.path for evening in line], line.index(campaign.own)
    missing = set(campaign.own.meta.earlier) - campaign.by_key.keys()
    return RealEvenings(paths[:at], paths[at], paths[at + 1 :], passed_over, len(missing))


def players_elsewhere(session_file: SessionFile) -> str:
    """Return what to tell the GM if the players are in another evening, else nothing."""
    marks = _read_marks(session_file)
    mark = marks.served or (marks.begun[-1] if marks.begun else None)
    if mark is None or mark == _Mark.of(session_file):
        return ""
    name = clean(Path(os.fsdecode(mark.file)).stem)
    with suppress(Refused):
        if evening := _Campaign(session_file).find(mark):
            if evening.path == session_file.path:
                return ""
            name = evening.name
    return _("The players are in {name}. Type begin to bring them here.", name=name)


class BeginWatcher:
    """Tells a seat or a watcher which evening to show. It is cheap to poll."""

    def __init__(self, named: SessionFile) -> None:
        self._count = _read_marks(named).count
        self._retry_at = 0.0
        self.first = named.path
        with suppress(Refused):
            self.first = _Campaign(named).last_begun_from_own().path

    def newly_begun(self, shown: SessionFile) -> Path | None:
        """Return the evening that was begun since the last call, if there is one."""
        marks = _read_marks(shown)
        if marks.count == self._count or not marks.begun or monotonic() < self._retry_at:
            return None
        with suppress(Refused):
            if evening := _Campaign(shown).find(marks.begun[-1]):
                self._count = marks.count
                return evening.path
        # The file of a new evening may be written a moment after its mark.
        self._retry_at = monotonic() + _RETRY_SECONDS
        return None
