"""Reads whole files within a limit, and replaces them all at once or not at all."""

import errno
import os
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pasch_rules import Refused
from pasch_rules.language import _

Signature = tuple[int, int, int]
_LOCK_SECONDS = 10
# Whoever takes a lock gives it its file's rights well within this time.
_SHARING_SECONDS = 0.2


def signature(status: os.stat_result) -> Signature:
    return status.st_ino, status.st_mtime_ns, status.st_size


def cause(error: OSError) -> str:
    known = {
        errno.ENOSPC: _("the disk is full"),
        errno.EACCES: _("permission denied"),
        errno.EROFS: _("the disk is read-only"),
        errno.ENOENT: _("no such file or folder"),
        errno.ENOTDIR: _("a part of the path is no folder"),
        errno.EISDIR: _("it is a folder"),
        errno.ELOOP: _("its links lead in a circle"),
    }
    return known.get(error.errno or 0, error.strerror or str(error))


def unreadable(path: Path, error: OSError) -> Refused:
    return Refused(_("Cannot read {file}: {cause}.", file=path, cause=cause(error)))


def unwritable(path: Path, error: OSError) -> Refused:
    return Refused(_("Cannot write {file}: {cause}.", file=path, cause=cause(error)))


def status_of(path: Path) -> os.stat_result | None:
    """Return a file's status, or None only if nothing is there.

    `Path.exists` would also hide a folder without permission, or a loop of links.
    """
    try:
        return path.stat()
    except FileNotFoundError:
        return None


def real_path(path: Path) -> Path:
    # Before Python 3.13, Path.resolve answers a loop of links with a RuntimeError.
    return Path(os.path.realpath(path))


def typed_path(text: str) -> Path:
    """Return the path that the GM typed, or that a terminal pasted for a dropped file."""
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        text = text[1:-1]
    # Unlike Path's own method, this leaves an unknown ~name as it is.
    return Path(os.path.expanduser(text))  # noqa: PTH111


def _without_waiting(name: str, flags: int) -> int:
    """Open a file without blocking, as a named pipe would. Windows lacks the pipes and the flag."""
    return os.open(name, flags | getattr(os, "O_NONBLOCK", 0))


def read_whole(path: Path, most: int, advice: str = "") -> tuple[bytes, Signature]:
    try:
        with open(path, "rb", opener=_without_waiting) as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                raise Refused(_("{file} is no ordinary file.", file=path))
            if status.st_size > most:
                message = _("{file} is larger than {n} MB.", file=path.name, n=most // 1_000_000)
                if most < 1_000_000:
                    message = _("{file} is larger than {n} KB.", file=path.name, n=most // 1_000)
                raise Refused(f"{message} {advice}".strip())
            return file.read(), signature(status)
    except OSError as error:
        raise unreadable(path, error) from None


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(f".{path.name}.{ending}")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold a short lock on a side file. It ends with its process, so none is left behind.

    Whoever may write the file may take its lock.
    """
    from filelock import FileLock, Timeout

    real = real_path(path)
    real.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    side, status = _beside(real, "lock"), status_of(real)
    if status:
        _must_be_writable(real)
    if _is_closed(side):
        # It is from before the file was shared, unless someone is just taking it.
        time.sleep(_SHARING_SECONDS)
        if _is_closed(side):
            side.unlink(missing_ok=True)
    lock = FileLock(side, mode=_lock_mode(status) if status else 0o600)
    try:
        lock.acquire(timeout=_LOCK_SECONDS, poll_interval=0.002)
    except Timeout:
        raise OSError(errno.EAGAIN, _("another pasch is stuck in the middle of saving")) from None
    try:
        if status:
            _share_lock(side, status)
        yield
    finally:
        lock.release()


def _is_closed(side: Path) -> bool:
    return side.exists() and not os.access(side, os.R_OK | os.W_OK)


def _lock_mode(status: os.stat_result) -> int:
    mode = 0o600
    if status.st_mode & stat.S_IWGRP:
        mode |= 0o060
    if status.st_mode & stat.S_IWOTH:
        mode |= 0o006
    return mode


def _share_lock(side: Path, status: os.stat_result) -> None:
    """Give a lock the owner, group and mode that its file calls for, which filelock does not."""
    if not hasattr(os, "fchown"):
        return
    # Only its owner and root can change it, and for anyone else it is open already.
    with suppress(OSError):
        lock = os.open(side, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        try:
            # A second name could be that of somebody's file.
            if os.fstat(lock).st_nlink == 1:
                _take_owners(lock, status)
                os.fchmod(lock, _lock_mode(status))
        finally:
            os.close(lock)


def replace_whole(path: Path, parts: Iterable[bytes | bytearray]) -> Signature:
    """Replace a locked file atomically. A new file is private, and an old one keeps its rights."""
    real = real_path(path)
    temporary = _beside(real, "tmp")
    temporary.unlink(missing_ok=True)
    return _replace(real, temporary, parts, 0o600, keep_rights=True)


def write_whole(path: Path, data: bytes, private: bool) -> None:
    """Replace a file that has no lock. A private one becomes its owner's alone, old or new."""
    real = real_path(path)
    temporary = real.with_name(f".pasch-{os.urandom(6).hex()}.tmp")
    _replace(real, temporary, [data], 0o600 if private else 0o666, keep_rights=not private)


def write_private(path: Path, data: bytes) -> None:
    """Write a file that only its owner can read, with its folder, or refuse with the cause."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(path, data, private=True)
    except OSError as error:
        raise unwritable(path, error) from None


def _replace(
    real: Path, temporary: Path, parts: Iterable[bytes | bytearray], mode: int, keep_rights: bool
) -> Signature:
    """Write beside the file, sync, rename and sync the folder."""
    if old := status_of(real):
        _must_be_writable(real)
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if old and hasattr(os, "fchown"):
                _take_owners(file.fileno(), old)
                if keep_rights:
                    _take_mode(file.fileno(), old)
            file.writelines(parts)
            file.flush()
            _sync(file.fileno())
            written = signature(os.fstat(file.fileno()))
        temporary.replace(real)
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise
    # The data is in the file now. Windows and some file systems cannot sync a folder.
    with suppress(OSError):
        folder = os.open(real.parent, os.O_RDONLY)
        try:
            _sync(folder)
        finally:
            os.close(folder)
    return written


def _sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # There, fsync leaves the data in the drive's cache. Network drives refuse the full sync.
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
        except OSError as error:
            if error.errno not in {errno.ENOTSUP, errno.ENOTTY, errno.EINVAL}:
                raise
    os.fsync(descriptor)


def _must_be_writable(real: Path) -> None:
    # A rename would get round the file's own write protection.
    if not os.access(real, os.W_OK):
        raise OSError(errno.EPERM, _("the file is read-only"))


def _take_owners(new: int, old: os.stat_result) -> None:
    """Copy a file's group and owner where allowed. Only root may give a file to another user."""
    with suppress(OSError):
        os.fchown(new, -1, old.st_gid)
    with suppress(OSError):
        os.fchown(new, old.st_uid, -1)


def _take_mode(new: int, old: os.stat_result) -> None:
    mode = stat.S_IMODE(old.st_mode)
    if os.fstat(new).st_gid != old.st_gid:
        if mode & stat.S_IWGRP and not mode & stat.S_IWOTH:
            raise OSError(errno.EPERM, _("the file is shared with a group that you are not in"))
        # Another group gets no more than everybody has.
        mode = (mode & ~stat.S_IRWXG) | ((mode & stat.S_IRWXO) << 3)
    os.fchmod(new, mode)
