"""The interface through which writers access their output: standard output, a file or a directory."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from urllib.parse import quote

from eventdb.digests import compute_digest
from eventdb.documents import Document
from eventdb.files import create_spool_file, write_atomically
from eventdb.formats.sink import open_output

_MAX_STEM_LENGTH = 200
_TRUNCATED_STEM_LENGTH = 180
_STEM_DIGEST_LENGTH = 12


@dataclass(frozen=True)
class Destination:
    """The output of one call to a writer.

    Attributes:
        path: The file or directory, or `None` for standard output.
        is_directory: Whether `path` is a directory that receives separate files for each document.
        columns: The metadata fields to add as columns, in formats that support them.
        is_export: Whether the documents themselves are the content, and not only their events.
    """

    path: Path | None
    is_directory: bool = False
    columns: Sequence[str] = ()
    is_export: bool = False

    def open_binary(self) -> AbstractContextManager[IO[bytes]]:
        """Return the file as a stream. See `eventdb.formats.sink.open_output`."""
        return open_output(self.get_path())

    def write_files(self, documents: Iterable[Document], format_files: Callable[[Document], dict[str, str]]) -> None:
        """Write each document to files that are named after its id. Nothing is written until all are formatted.

        Args:
            documents: The documents to write.
            format_files: A function that returns the contents of one document's files, by suffix.
        """
        directory = self.get_path()
        used_stems: set[str] = set()  # Lower-cased, because some file systems are case-insensitive.
        file_sizes: dict[str, int] = {}
        with create_spool_file(directory / "file") as spool:
            for document in documents:
                # An id is user input. Percent-encoding prevents path traversal.
                stem = quote(document.id, safe=" ").lstrip(".") or "document"
                if len(stem) > _MAX_STEM_LENGTH or stem.lower() in used_stems:
                    digest = compute_digest(document.id, len(used_stems))
                    stem = f"{stem[:_TRUNCATED_STEM_LENGTH]}-{digest[:_STEM_DIGEST_LENGTH]}"
                used_stems.add(stem.lower())
                for suffix, content in format_files(document).items():
                    file_sizes[f"{stem}{suffix}"] = spool.write(content.encode())
            spool.seek(0)
            directory.mkdir(parents=True, exist_ok=True)
            for name, size in file_sizes.items():
                with write_atomically(directory / name) as stream:
                    stream.write(spool.read(size))

    def get_path(self) -> Path:
        """Return `path`, for a format that cannot be written to standard output."""
        if self.path is None:
            raise ValueError("path is None, but this format cannot be written to standard output.")
        return self.path
