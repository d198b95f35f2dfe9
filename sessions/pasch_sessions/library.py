"""The sessions in the user's data folder."""

import os
from contextlib import suppress
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from platformdirs import user_data_path

from pasch_rules import Refused, limits
from pasch_rules.language import _, ngettext
from pasch_rules.parsing.names import checked_name, numbered
from pasch_rules.text import cited, clean, dotted, either, listing
from pasch_sessions.storage import files
from pasch_sessions.storage.format import UNREADABLE, Damaged, Meta, meta_of, split
from pasch_sessions.storage.session_file import SessionFile

_LONGEST_FILE_NAME = 200


def home() -> Path:
    return Path(os.environ.get("PASCH_HOME") or user_data_path("pasch")).expanduser()


def locate(session: str) -> Path:
    """A path if it ends in .json, else a name in the data folder."""
    if session.lower().endswith(".json"):
        return files.typed_path(session)
    name = checked_name(clean(session).strip())
    # On Windows, a backslash or a drive's colon makes a path too.
    is_path = "/" in name or Path(name).name != name
    if is_path or name.startswith(".") or len(name.encode()) > _LONGEST_FILE_NAME:
        raise Refused(
            _("{name} cannot name a session. A path must end in .json.", name=cited(name))
        )
    return home() / f"{name}.json"


def _paths(folder: Path) -> list[Path]:
    # Path.glob would take a folder that it cannot read for an empty one.
    try:
        paths = sorted(folder.iterdir())
    except FileNotFoundError:
        return []
    except OSError as error:
        raise files.unreadable(folder, error) from None
    return [path for path in paths if path.suffix == ".json" and not path.name.startswith(".")]


def names(folder: Path | None = None) -> list[str]:
    """To complete and to suggest, so a folder that cannot be read has none."""
    with suppress(Refused):
        return [clean(path.stem) for path in _paths(folder or home())]
    return []


def is_there(path: Path) -> bool:
    """Refuses if that cannot be told."""
    try:
        return files.status_of(path) is not None
    except OSError as error:
        raise files.unreadable(path, error) from None


def did_you_mean(path: Path) -> str:
    known = {name.casefold(): name for name in names(path.parent)}
    close = get_close_matches(path.stem.casefold(), known)
    return _("Did you mean {names}?", names=either(known[key] for key in close)) if close else ""


def located(session: str) -> Path:
    """The path of a session that is there."""
    path = locate(session)
    if not is_there(path):
        there = [clean(other.stem) for other in _paths(path.parent)]
        others = (
            _("There is: {names}.", names=listing(there)) if there else _("There are none yet.")
        )
        said = _("There is no session {name}.", name=clean(session))
        raise Refused(f"{said} {did_you_mean(path) or others}")
    return path


def existing(session: str, read_only: bool = False) -> SessionFile:
    return SessionFile.open(located(session), read_only)


def following_name(path: Path) -> str:
    """`Keksdieb 3` after `Keksdieb 2`."""
    stem, number = numbered(clean(path.stem))
    gap = "" if stem[-1:] in "-_" else " "
    number = (number or 1) + 1
    while os.path.lexists(path.with_name(f"{stem}{gap}{number}.json")):
        number += 1
    return f"{stem}{gap}{number}"


class Evening(NamedTuple):
    path: Path
    meta: Meta
    entries: int
    played: datetime

    @property
    def name(self) -> str:
        return clean(self.path.stem)

    @property
    def about(self) -> str:
        entries = ngettext("{n} entry", "{n} entries", self.entries)
        return dotted(self.played.strftime(_("%Y-%m-%d") + " %H:%M"), self.meta.game, entries)


class Overview(NamedTuple):
    """Campaigns by title, and their evenings, the newest first; and what could not be read."""

    campaigns: dict[str, list[Evening]]
    unreadable: dict[str, str]


class _Time(msgspec.Struct):
    time: Annotated[datetime, msgspec.Meta(tz=True)]


def _evening(path: Path) -> Evening:
    """Reads the meta table and the last entry's time, and plays nothing."""
    tables = split(path, files.read_whole(path, limits.SESSION_BYTES)[0])
    meta, log = meta_of(path, tables), tables.get("log", {})
    try:
        played = msgspec.json.decode(log[str(len(log))], type=_Time).time if log else meta.created
    except UNREADABLE as error:
        raise Damaged(path, str(error)) from None
    return Evening(path, meta, len(log), played)


def overview() -> Overview:
    evenings, unreadable = [], {}
    for path in _paths(home()):
        try:
            evenings.append((_evening(path), path.stat().st_mtime_ns))
        except (Refused, OSError) as refusal:
            unreadable[clean(path.stem)] = clean(str(refusal))
    campaigns: dict[str, list[Evening]] = {}
    # The log's times are in seconds, so the file's own time settles a draw.
    for evening, _written in sorted(evenings, key=lambda e: (e[0].played, e[1]), reverse=True):
        campaigns.setdefault(evening.meta.campaign or evening.meta.title, []).append(evening)
    return Overview(campaigns, unreadable)
