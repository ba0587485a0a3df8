"""Output to a file or to standard output."""

import codecs
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO

from eventdb import progress
from eventdb.formats.values import escape_control_characters

COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")


@contextmanager
def open_output(path: Path) -> Iterator[IO[bytes]]:
    """Yield a stream that replaces the file `path` atomically, and compresses if its suffix names a compression."""
    from eventdb.files import write_atomically

    with write_atomically(path) as stream:
        if path.suffix.lower() not in COMPRESSION_SUFFIXES:
            yield stream
            return
        from xopen import xopen

        with xopen(stream, "wb", threads=0, format=path.suffix.lower()[1:]) as compressed_stream:
            yield compressed_stream


def write_csv(lines: Iterable[str], output: Path | None) -> None:
    """Write `lines` as `write_text` does, after a byte-order mark if `output` is a `.csv` file that is not ASCII.

    Without the mark, Excel reads UTF-8 in the system's code page. ASCII does not need it, and some programs do not
    expect it.
    """
    if output is None or output.suffix.lower() != ".csv":
        write_text(lines, output)
        return
    from eventdb.files import create_spool_file

    with open_output(output) as stream, create_spool_file(output) as spool:
        is_ascii = True
        for line in lines:
            is_ascii = is_ascii and line.isascii()
            spool.write(line.encode())
        spool.seek(0)
        stream.write(b"" if is_ascii else codecs.BOM_UTF8)
        shutil.copyfileobj(spool, stream)


def write_text(chunks: Iterable[str], output: Path | None = None, is_escaped: bool = False) -> None:
    """Write the concatenation of `chunks`. On a terminal, control characters are escaped.

    Args:
        chunks: The text. It is consumed as it is written.
        output: The file to replace atomically, or `None` for standard output. Its suffix may select compression.
        is_escaped: Whether the caller has escaped control characters, so that those in `chunks` are ANSI color codes.
    """
    if output is not None:
        with open_output(output) as stream:
            stream.writelines(chunk.encode() for chunk in chunks)
    elif sys.stdout.isatty():
        escaped_chunks = iter(chunks if is_escaped else map(escape_control_characters, chunks))
        # Progress is displayed until the first chunk is ready. After that, a progress bar would corrupt the output.
        first_chunk = next(escaped_chunks, "")
        with progress.pause_display():
            sys.stdout.writelines(chain([first_chunk], escaped_chunks))
    else:
        sys.stdout.writelines(chunks)
