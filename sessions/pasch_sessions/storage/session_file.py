"""Keeps a log and its file in step. No process owns the file: any of several may add to it."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from datetime import UTC, datetime
from functools import lru_cache
from itertools import count
from pathlib import Path
from time import time
from typing import TypeVar

from pasch_rules import Refused
from pasch_rules.core.event import Event
from pasch_rules.core.game import Game
from pasch_rules.games import load_game
from pasch_rules.language import _
from pasch_sessions.log import Entry, Log, Undone
from pasch_sessions.storage import files, rename_marker
from pasch_sessions.storage.format import FORMAT, Damaged, Meta, documents_of, meta_of, read_into
from pasch_sessions.storage.store import Store

T = TypeVar("T")


class NotSaved(Refused):
    """An entry could not be written, although the rules allowed it."""


def now() -> datetime:
    """Return the local time, in whole seconds."""
    return _local_time(int(time()))


@lru_cache(maxsize=1)
def _local_time(second: int) -> datetime:
    return datetime.fromtimestamp(second, UTC).astimezone()


def new_id() -> str:
    return os.urandom(6).hex()


def new_meta(game: str | Game, title: str, campaign: str = "") -> Meta:
    game = load_game(game) if isinstance(game, str) else game
    rules = game.default_rules()
    return Meta(FORMAT, game.id, title, now(), campaign, rules, new_id(), game_file=game.source)


def _game_of(path: Path, meta: Meta) -> Game:
    try:
        return load_game(meta.game, meta.game_file)
    except Refused as refusal:
        raise Damaged(path, f"meta: {refusal}") if meta.game_file else refusal from None


def free_path(path: Path, label: str = "") -> Path:
    """Return a path beside this one that no file has."""
    stem = f"{path.stem}-{label}" if label else path.stem
    names = (f"{stem}-{n}{path.suffix}" if n > 1 else stem + path.suffix for n in count(1))
    return next(free for name in names if not os.path.lexists(free := path.with_name(name)))


class SessionFile:
    """A log, and the file that it is saved in."""

    def __init__(self, path: Path, store: Store, read_only: bool = False) -> None:
        self.path = path
        self.read_only = read_only
        self.store = store
        self.meta = meta_of(path, store.tables)
        self.log = Log(_game_of(path, self.meta), self.meta.rules)
        # Messages for whoever has opened it.
        self.notices: list[str] = []
        self._may_join = False
        self._rescued: tuple[int, Path] | None = None
        # A file that was found unreadable, so that screens do not read it again and again.
        self._unreadable: tuple[files.Signature | None, str] = (None, "")
        read_into(self.log, path, documents_of(path, store.tables))

    @classmethod
    def open(cls, path: Path, read_only: bool = False) -> "SessionFile":
        return cls(path, Store.read(path), read_only)

    @classmethod
    def blank(cls, path: Path, meta: Meta, may_join: bool = False) -> "SessionFile":
        """Return a session that has no file until it is first written.

        If another process creates that file first, this one is refused, unless it `may_join`.
        """
        session_file = cls(path, Store.blank(path, meta))
        session_file._may_join = may_join
        return session_file

    @classmethod
    def create(cls, path: Path, meta: Meta, entries: Iterable[Entry[Event]] = ()) -> "SessionFile":
        session_file = cls.blank(path, meta)
        for entry in entries:
            session_file.log.append(entry)
        session_file.save()
        return session_file

    def must_play(self, game: str | None) -> None:
        """Refuse if a game is named, and this session plays another."""
        title, theirs = self.meta.title, self.meta.game
        if game not in (None, theirs):
            raise Refused(
                _("{title} plays {theirs}, not {game}.", title=title, theirs=theirs, game=game)
            )

    def snapshot(self) -> "SessionFile":
        """Return a copy that another thread can read while this one grows."""
        other = copy(self)
        other.log, other.read_only = self.log.snapshot(), True
        return other

    def save(self) -> None:
        """Give a new session its file."""
        self.write(lambda: None)

    def _on_disk(self) -> files.Signature | None:
        try:
            return files.signature(self.path.stat())
        except FileNotFoundError:
            return self._on_disk() if self._follow_rename() else None
        except OSError as error:
            raise self._not_saved(error) from None

    def _follow_rename(self) -> bool:
        known = self.store.signature
        if path := rename_marker.moved_to(self.path, self.meta.key) if known else None:
            self.path, self.store = path, Store(path, self.store.tables, known)
        return path is not None

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Hold the file's lock, and follow the file if it is renamed during the wait."""
        while True:
            with files.locked(path := self.path):
                self._on_disk()
                if self.path == path:
                    yield
                    return

    @property
    def missing(self) -> bool:
        """Whether the file is gone. The next entry writes all of it back."""
        return self._on_disk() is None

    def follow(self) -> bool:
        """Catch up with the file, and say whether the log moved."""
        if (found := self._on_disk()) in (None, self.store.signature):
            return False
        if found == self._unreadable[0]:
            raise NotSaved(self._unreadable[1])
        if self.store.signature is None:
            return self._join_existing()
        try:
            store, known = Store.read(self.path), len(self.log)
            documents = documents_of(self.path, store.tables)
            ours = documents_of(self.path, self.store.tables)
            if documents[:known] == ours and store.tables["meta"] == self.store.tables["meta"]:
                try:
                    read_into(self.log, self.path, documents[known:])
                except Refused:
                    self.log.cut(known)
                    raise
                self.store = store
                return len(self.log) > known
            other = SessionFile(self.path, store)
        except Refused as refusal:
            said = f"{self._rescue()} {refusal}".strip()
            self._unreadable = (found if os.access(self.path, os.R_OK) else None, said)
            raise NotSaved(said) from None
        said = "" if other.log.entries[:known] == self.log.entries else self._rescue()
        self._become(other)
        if said:
            raise NotSaved(said)
        return True

    def _join_existing(self) -> bool:
        """Join a file that another process created first, if this session is empty and may join."""
        other = SessionFile.open(self.path) if self._may_join and not len(self.log) else None
        if other is None or other.log.game is not self.log.game:
            raise Refused(_("{file} exists already.", file=self.path.name))
        self._become(other)
        return True

    def _become(self, other: "SessionFile") -> None:
        self.store, self.meta, self.log, self._rescued = other.store, other.meta, other.log, None

    def _rescue(self) -> str:
        """Save this log beside a file that has lost its entries, and return the notice of that."""
        if self.read_only or not len(self.log):
            return ""
        if not self._rescued or self._rescued[0] != len(self.log):
            copy = SessionFile.create(free_path(self.path, "rescued"), self.meta, self.log.entries)
            self._rescued = (len(self.log), copy.path)
        return _("The file was replaced. This table is kept in {file}.", file=self._rescued[1].name)

    def write(self, play: Callable[[], T]) -> T:
        """Save what `play` adds to the log, or else take it out again.

        It is played without the lock, so that a long script keeps nobody waiting and looking needs
        no right to write. If the file has changed meanwhile, it is played again under the lock.
        """
        known = len(self.log)
        try:
            result = play()
            if len(self.log) == known and self.store.signature:
                return result
            if self.read_only:
                raise Refused(_("This view is read-only."))
            with self._locked():
                if self._on_disk() not in (None, self.store.signature):
                    self.log.cut(known)
                    try:
                        self.follow()
                    finally:
                        known = len(self.log)
                    result = play()
                fresh = self.log.entries[len(self.store) :]
                self.store.append(fresh, all(isinstance(e.events[0], Undone) for e in fresh))
            return result
        except BaseException as error:
            self.log.cut(max(known, len(self.store)))
            if isinstance(error, OSError):
                raise self._not_saved(error) from None
            raise

    def _not_saved(self, error: OSError) -> NotSaved:
        message = _(
            "Not saved: {cause}. Nothing changed in {file}.",
            cause=files.cause(error),
            file=self.path.name,
        )
        return NotSaved(message)
