"""Listing of tar archives, with the integrity checks that `tarfile` omits."""

import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from xopen import xopen

_ZSTANDARD_SIGNATURE = b"\x28\xb5\x2f\xfd"
_CHUNK_SIZE = 1 << 20


@contextmanager
def open_tar(path: Path) -> Iterator[tuple[tarfile.TarFile, list[tarfile.TarInfo]]]:
    """Yield the archive at `path` and its regular files.

    If the archive is truncated or has an invalid header, the files before that offset are yielded, and the error is
    raised when the block exits. A wrong checksum is raised immediately, because any file may be affected.
    """
    with path.open("rb") as raw_stream:
        is_zstandard = raw_stream.peek().startswith(_ZSTANDARD_SIGNATURE)  # tarfile supports it from Python 3.14.
        stream = xopen(raw_stream, "rb", threads=0, format="zst") if is_zstandard else raw_stream
        with tarfile.open(fileobj=stream) as archive:
            members: list[tarfile.TarInfo] = []
            deferred_error = None
            try:
                for member in archive:
                    if member.isfile():
                        members.append(member)
                _check_end(archive)
            except (EOFError, tarfile.ReadError) as error:
                deferred_error = error
            yield archive, members
            if deferred_error:
                raise deferred_error


def open_member(archive: tarfile.TarFile, member: tarfile.TarInfo) -> Any:
    """Return the content of `member` as a binary stream."""
    stream: Any = archive.extractfile(member)
    # The stream has the archive's name by default, and its suffix would make xopen decompress the member again.
    stream.raw.name = member.name
    return stream


def _check_end(archive: tarfile.TarFile) -> None:
    """Raise an error if the listing ended at a damaged header, or if the compressed stream's checksum is wrong."""
    stream: Any = archive.fileobj
    header_size = stream.tell() - archive.offset
    if header_size == tarfile.BLOCKSIZE and stream.read(tarfile.BLOCKSIZE).strip(b"\0"):
        is_complete = False  # The end is marked by blocks of zeros.
    else:
        is_complete = header_size in (0, tarfile.BLOCKSIZE)
    while stream.read(_CHUNK_SIZE):
        pass
    if not is_complete:
        raise tarfile.ReadError(f"invalid header at offset {archive.offset}")
