"""Whole files: read within a limit, and replaced all at once or not at all."""

import errno
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pasch_rules import Refused
from pasch_rules.language import _

Signature = tuple[int, int, int]
_LOCK_SECONDS = 10


def signature(status: os.stat_result) -> Signature:
    return status.st_ino, status.st_mtime_ns, status.st_size


def cause(error: OSError) -> str:
    known = {
        errno.ENOSPC: _("the disk is full"),
        errno.EACCES: _("permission denied"),
        errno.EROFS: _("the disk is read-only"),
        errno.ENOENT: _("no such file or folder"),
    }
    return known.get(error.errno or 0, error.strerror or str(error))


def typed_path(text: str) -> Path:
    """A path as typed at the table, or as a terminal pastes a file that is dropped on it."""
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        text = text[1:-1]
    # Unlike Path's own method, this leaves an unknown ~name as it is.
    return Path(os.path.expanduser(text))  # noqa: PTH111


def read_whole(path: Path, most: int, advice: str = "") -> tuple[bytes, Signature]:
    try:
        # Without O_NONBLOCK, opening a named pipe would wait for a writer.
        with open(
            path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)
        ) as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                raise Refused(_("{file} is no ordinary file.", file=path))
            if status.st_size > most:
                message = _("{file} is larger than {n} MB.", file=path.name, n=most // 1_000_000)
                raise Refused(f"{message} {advice}".strip())
            return file.read(), signature(status)
    except OSError as error:
        raise Refused(_("Cannot read {file}: {cause}.", file=path, cause=cause(error))) from None


def decoded(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if match is None:
        raise Refused(_("{file} is no text in UTF-8, UTF-16 or Windows-1252.", file=name))
    return str(match)


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(f".{path.name}.{ending}")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """A short lock on a side file. It ends with its process, so none is ever left behind."""
    from filelock import FileLock, Timeout

    real = path.resolve()
    real.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    mode = stat.S_IMODE(real.stat().st_mode) | 0o600 if real.exists() else 0o600
    lock = FileLock(_beside(real, "lock"), mode=mode)
    try:
        lock.acquire(timeout=_LOCK_SECONDS, poll_interval=0.002)
    except Timeout:
        raise OSError(errno.EAGAIN, _("another pasch is stuck in the middle of saving")) from None
    try:
        yield
    finally:
        lock.release()


def replace_whole(path: Path, parts: Iterable[bytes | bytearray]) -> Signature:
    """Write beside the file, sync, rename and sync the folder. The caller holds the lock."""
    real = path.resolve()
    temporary = _beside(real, "tmp")
    temporary.unlink(missing_ok=True)
    try:
        with os.fdopen(
            os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb"
        ) as file:
            if real.exists():
                _inherit(real, file.fileno())
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
            written = signature(os.fstat(file.fileno()))
        temporary.replace(real)
    except OSError:
        temporary.unlink(missing_ok=True)
        raise
    # The entry is in the file now. Some file systems cannot sync a folder.
    with suppress(OSError):
        folder = os.open(real.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    return written


def _inherit(old: Path, new: int) -> None:
    # A rename would get round the file's own write protection.
    if not os.access(old, os.W_OK):
        raise OSError(errno.EPERM, _("the file is read-only"))
    status = old.stat()
    with suppress(PermissionError):
        os.fchown(new, -1, status.st_gid)
        os.fchown(new, status.st_uid, -1)
    os.fchmod(new, stat.S_IMODE(status.st_mode))
