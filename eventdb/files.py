"""Atomic file writes, which preserve the permissions of a replaced file and leave nothing behind if interrupted."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from eventdb.errors import UsageError
from eventdb.remedies import Remedy

_DEFAULT_MODE = 0o666


@contextmanager
def write_atomically(path: Path, new_file_mode: int = _DEFAULT_MODE) -> Iterator[IO[bytes]]:
    """Yield a binary stream whose content replaces `path` if the block raises no exception.

    The stream is a file with no name, so the operating system removes it even if the process is killed. A device or a
    pipe cannot be replaced and has no content to lose, so it is written directly.

    Args:
        path: The file to write. Missing directories are created, and a symbolic link is followed.
        new_file_mode: The permissions, before the umask, if `path` does not exist. Otherwise they are preserved.
    """
    if path.exists() and not path.is_file():
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    if path.exists():
        path.open("ab").close()  # A rename would replace even a read-only file.
    with create_spool_file(path) as spool:
        # The caller gets a duplicate, which it may close.
        with os.fdopen(os.dup(spool.fileno()), "wb") as stream:
            yield stream
        spool.seek(0)
        _replace_file(path, spool, new_file_mode)


def create_spool_file(output_path: Path) -> IO[bytes]:
    """Return a temporary file with no name, in the nearest existing ancestor directory of `output_path`."""
    directory = next(parent for parent in output_path.resolve().parents if parent.exists())
    try:
        return tempfile.TemporaryFile(dir=directory)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(output_path)) from None


def require_replaceable(path: Path, description: str, has_expected_content: Callable[[Path], bool]) -> None:
    """Raise `UsageError` if `path` is a non-empty file that is not `description`, such as "an eventdb bundle"."""
    if path.is_file() and path.stat().st_size and not has_expected_content(path):
        raise UsageError(
            f"{path} exists and is not {description}, so it was not overwritten.",
            Remedy("Specify another path, or delete the file."),
        )


def _replace_file(path: Path, content: IO[bytes], new_file_mode: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    previous_status = path.stat() if path.exists() else None
    temporary_path = path.with_name(f".eventdb-{os.urandom(8).hex()}")
    mode = 0o600 if previous_status else new_file_mode
    try:
        with os.fdopen(os.open(temporary_path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as stream:
            shutil.copyfileobj(content, stream)
            if previous_status:
                with suppress(PermissionError):  # Only root may change the owner, and only a member the group.
                    os.fchown(stream.fileno(), -1, previous_status.st_gid)
                    os.fchown(stream.fileno(), previous_status.st_uid, -1)
                os.fchmod(stream.fileno(), previous_status.st_mode & 0o777)
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)
