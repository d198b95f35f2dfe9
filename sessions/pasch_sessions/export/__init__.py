"""A session as a recap, a log table or a roster, for the GM or for the players."""

import os
import stat
from pathlib import Path

from pasch_rules import Refused, limits
from pasch_rules.language import _
from pasch_sessions.export import recap, sheets
from pasch_sessions.log_view import LogView
from pasch_sessions.storage import files
from pasch_sessions.storage.session_file import SessionFile, free_path


def exported(session_file: SessionFile, kind: str, players: bool) -> bytes:
    log_view = LogView(session_file.log, players)
    if kind in {"csv", "roster"}:
        return sheets.as_csv(
            sheets.log_rows(log_view) if kind == "csv" else sheets.roster_rows(log_view)
        )
    return (recap.html if kind == "html" else recap.markdown)(session_file.meta, log_view).encode()


def write_export(path: Path, data: bytes, players: bool) -> None:
    """All at once or not at all. The GM's copy is readable by its owner only."""
    try:
        if _is_session(path):
            raise Refused(
                _(
                    "{file} is a session, or is named like one. Export to another file.",
                    file=path.name,
                )
            )
        if _is_stream(path):
            path.write_bytes(data)
        else:
            files.write_whole(path, data, private=not players)
    except OSError as error:
        raise Refused(
            _("Cannot write {file}: {cause}.", file=path, cause=files.cause(error))
        ) from None


def _is_stream(path: Path) -> bool:
    """A device, a pipe or /dev/stdout must be written to, and not replaced."""
    status = files.status_of(path)
    if status is None:
        return False
    return not stat.S_ISREG(status.st_mode) or path.parent in {Path("/dev"), Path("/dev/fd")}


def _is_session(path: Path) -> bool:
    """By its name, also behind a link, or by its start: a damaged session is still precious."""
    if ".json" in {path.suffix.lower(), files.real_path(path).suffix.lower()}:
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(limits.LINE).lstrip()
    return start.startswith(b"{") and (b'"meta"' in start or b'"audience"' in start)


def export_from_table(
    session_file: SessionFile, kind: str, players: bool, file: str | None
) -> Path:
    """It overwrites nothing. Without a name, the file goes into the current folder."""
    if file:
        path = files.typed_path(file)
        if os.path.isfile(path) and not _is_session(path):  # noqa: PTH113 - Path.is_file can raise
            raise Refused(_("{file} exists already.", file=path.name))
    else:
        parts = [session_file.path.stem]
        if kind == "roster":
            parts.append(_("roster"))
        if players:
            parts.append(_("players"))
        path = free_path(Path(f"{'-'.join(parts)}.{'csv' if kind == 'roster' else kind}"))
    write_export(path, exported(session_file, kind, players), players)
    return path.absolute()
