"""Decompression of input streams, and the exceptions that damaged input raises."""

import io
import lzma
import struct
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from xopen import xopen

if sys.version_info >= (3, 14):
    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError


def _list_gzip_errors() -> Iterator[Any]:
    """Yield the exception of each gzip implementation that xopen may choose. Only zlib exists on every processor."""
    yield zlib.error
    with suppress(ImportError):
        from isal import isal_zlib

        yield isal_zlib.error
    with suppress(ImportError):
        from zlib_ng import zlib_ng

        yield zlib_ng.error


CORRUPTION_ERRORS: tuple[type[Exception], ...] = (
    EOFError,
    lzma.LZMAError,
    ZstdError,
    struct.error,
    tarfile.TarError,
    zipfile.BadZipFile,
    *_list_gzip_errors(),
)
"""The exceptions, other than `OSError`, for a damaged compressed file or archive."""


def describe_read_error(error: Exception) -> str:
    """Return the message of a `Problem` for `error`."""
    detail = str(error).partition("\n")[0].rstrip(":") or type(error).__name__
    # gzip and bz2 report invalid data as an OSError that has no errno.
    is_corrupt = isinstance(error, CORRUPTION_ERRORS) or (isinstance(error, OSError) and error.errno is None)
    return f"the file is damaged or incomplete ({detail})" if is_corrupt else detail


@contextmanager
def open_decompressed(open_raw: Callable[[], Any]) -> Iterator[IO[bytes]]:
    """Yield the decompressed content of the stream that `open_raw` opens."""
    with open_raw() as raw_stream:
        buffered_stream = raw_stream if isinstance(raw_stream, io.BufferedReader) else io.BufferedReader(raw_stream)
        # xopen detects compression by the name or the magic number, and returns an uncompressed stream unchanged.
        yield xopen(buffered_stream, "rb", threads=0)
