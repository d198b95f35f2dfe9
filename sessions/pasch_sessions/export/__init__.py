"""A session as a recap, a log table or a roster, for the GM or for the players."""

import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pasch_rules import Refused, limits
from pasch_rules.core.viewer import PLAYERS, Viewer
from pasch_rules.display.elements import Json
from pasch_rules.features.export import RECAP_FORMATS, CopyRecap, Export, ToClipboard
from pasch_rules.language import _
from pasch_sessions.documents.characters.roster_csv import as_csv, character_rows
from pasch_sessions.evenings import real_evenings
from pasch_sessions.export import pages
from pasch_sessions.export.log_rows import campaign_rows, log_rows
from pasch_sessions.export.recap import recap
from pasch_sessions.log_view import LogView
from pasch_sessions.reply import Job, Reply
from pasch_sessions.session import Call, handles
from pasch_sessions.storage import files
from pasch_sessions.storage.session_file import SessionFile, free_path

# xterm and others drop a longer sequence, which holds the text in Base64.
_CLIPBOARD_BYTES = 74_000


def exported(
    session_file: SessionFile,
    kind: str,
    viewer: Viewer,
    short: bool = False,
    campaign: bool = False,
) -> bytes:
    """Return the bytes of an export."""
    if (short and kind == "csv") or (kind == "roster" and (short or campaign)):
        raise Refused(
            _("Only a recap (md, html, txt) can be short, and a roster is of one evening.")
        )
    earlier = real_evenings(session_file).earlier if campaign else []
    session_files = [*(SessionFile.open(path, read_only=True) for path in earlier), session_file]
    evenings = [(each.meta, LogView(each.log, viewer)) for each in session_files]
    if kind == "roster":
        table = evenings[-1][1].table(len(session_file.log))
        return as_csv(character_rows(session_file.log.game, list(table.characters.values())))
    if kind == "csv":
        rows = campaign_rows(evenings) if campaign else log_rows(evenings[-1][1])
        return as_csv(rows)
    blocks = recap(evenings, short)
    if kind == "md":
        from pasch_sessions.export.markdown import markdown

        return markdown(blocks).encode()
    return (pages.html(blocks) if kind == "html" else pages.text(blocks)).encode()


def for_clipboard(session_file: SessionFile) -> str:
    """Return the short recap that the players may read."""
    data = exported(session_file, "txt", PLAYERS, short=True)
    if len(data) > _CLIPBOARD_BYTES:
        raise Refused(_("The recap is too long for a terminal's clipboard. Try export txt short."))
    return data.decode()


def write_export(path: Path, data: bytes, viewer: Viewer) -> None:
    """Write the file whole or not at all. The GM's copy is readable by its owner only."""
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
            files.write_whole(path, data, private=viewer.is_gm)
    except OSError as error:
        raise files.unwritable(path, error) from None


def would_replace(path: Path) -> bool:
    """Return whether an export would replace a file. One onto a session has its own refusal."""
    with suppress(OSError):
        return path.is_file() and not _is_stream(path) and not _is_session(path)
    return False


def _is_stream(path: Path) -> bool:
    """Return whether this is a device, a pipe or /dev/stdout, which must not be replaced."""
    status = files.status_of(path)
    if status is None:
        return False
    return not stat.S_ISREG(status.st_mode) or path.parent in {Path("/dev"), Path("/dev/fd")}


def _is_session(path: Path) -> bool:
    """Return whether the file is a session by its name or by its start, even a damaged one."""
    if ".json" in {path.suffix.lower(), files.real_path(path).suffix.lower()}:
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(limits.LINE).lstrip()
    return start.startswith(b"{") and (b'"meta"' in start or b'"audience"' in start)


def export_from_table(session_file: SessionFile, request: Export) -> Path:
    """Write an export without replacing a file. An unnamed one goes into the current folder."""
    kind, viewer = request.format, request.viewer
    if request.file:
        path = files.typed_path(request.file)
        if would_replace(path):
            raise Refused(_("{file} exists already.", file=path.name))
    else:
        marks = {
            _("roster"): kind == "roster",
            _("campaign"): request.campaign,
            _("short"): request.short,
            _("players"): request.names_players,
            _("gm"): viewer.is_gm and kind in RECAP_FORMATS,
        }
        parts = [session_file.path.stem, *(mark for mark, holds in marks.items() if holds)]
        path = free_path(Path(f"{'-'.join(parts)}.{'csv' if kind == 'roster' else kind}"))
    data = exported(session_file, kind, viewer, request.short, request.campaign)
    write_export(path, data, viewer)
    return path.absolute()


@handles(Export)
def export_to_file(call: Call, request: Export) -> Job:
    session_file = call.session.file.snapshot()

    def write() -> Callable[[], Reply]:
        path = export_from_table(session_file, request)
        warnings = real_evenings(session_file).warnings if request.campaign else []
        result: Json = {"file": str(path)} | ({"warnings": warnings} if warnings else {})
        message = _("Written to {file}", file=path)
        return lambda: Reply(result, message=message, warnings=warnings, exported=path)

    return Job(_("Exporting"), write)


@handles(CopyRecap)
def copy_recap(call: Call, request: CopyRecap) -> Job:
    call.require_screen()
    session_file = call.session.file.snapshot()

    def write() -> Callable[[], Reply]:
        recap = ToClipboard(for_clipboard(session_file))
        message = _(
            "The players' short recap is sent to your terminal's clipboard. "
            "If nothing arrives, use export txt short."
        )
        return lambda: Reply(message=message, request=recap)

    return Job(_("Exporting"), write)
