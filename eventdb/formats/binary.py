"""Support for the readers of binary formats, whose libraries need random access."""

import io
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from eventdb.formats.source import Source, UnreadableError
from eventdb.remedies import Remedy

MEGABYTE = 1_000_000

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def check_size(size: int, max_size: int, description: str = "the file") -> None:
    """Raise `UnreadableError` if `size` exceeds `max_size`. Both are in bytes."""
    if size > max_size:
        raise UnreadableError(f"{description} exceeds {max_size // MEGABYTE:,} MB", remedy=Remedy("Split it."))


@contextmanager
def open_seekable(source: Source, max_size: int) -> Iterator[IO[bytes]]:
    """Yield the content of `source`, of at most `max_size` bytes. Only an uncompressed file on disk is not copied."""
    with source.open_stream() as stream:
        if isinstance(getattr(stream, "raw", None), io.FileIO) and stream.seekable():
            check_size(stream.seek(0, io.SEEK_END), max_size)
            stream.seek(0)
            yield stream
            return
        with tempfile.TemporaryFile() as spool:
            while chunk := stream.read(MEGABYTE):
                spool.write(chunk)
                check_size(spool.tell(), max_size)
            spool.seek(0)
            yield spool


@contextmanager
def open_office_package(source: Source, max_size: int) -> Iterator[IO[bytes]]:
    """Yield the content of an Office Open XML file whose members total at most `max_size` bytes."""
    with open_seekable(source, max_size) as stream:
        if stream.read(len(_OLE_SIGNATURE)) == _OLE_SIGNATURE:
            raise UnreadableError(
                "the file has a password, or is in the binary format of Office 97",
                remedy=Remedy(f"Save it as {source.suffix} without a password."),
            )
        with convert_library_errors(source), zipfile.ZipFile(stream) as archive:
            check_size(sum(member.file_size for member in archive.infolist()), max_size, "the unpacked content")
            if damaged_name := archive.testzip():  # This also verifies the declared sizes.
                raise zipfile.BadZipFile(f"wrong checksum of {damaged_name}")
        stream.seek(0)
        yield stream


@contextmanager
def convert_library_errors(source: Source) -> Iterator[None]:
    """Convert the exceptions of a parsing library, which has no fixed set for damaged input, to `UnreadableError`."""
    try:
        yield
    except (UnreadableError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # A panic in a Rust extension is not an `Exception`.
        detail = str(error).partition("\n")[0].rstrip(".")[:200] or type(error).__name__
        raise UnreadableError(f"the file is damaged, or is not a {source.suffix} file ({detail})") from None
