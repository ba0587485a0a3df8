"""The interface through which readers access one input: a file, an archive member or standard input."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import IO, Any, TypeAlias

from eventdb.dates import DateOrder
from eventdb.documents import MAX_CHARACTERS, Document, Problem
from eventdb.errors import UsageError
from eventdb.remedies import Option, Remedy

MAX_RECORD_LENGTH = 5 * MAX_CHARACTERS
"""The maximum length of a line, or of a file that cannot be streamed. The factor allows for markup."""

STANDOFF_SUFFIXES = (".ann", ".a1", ".a2")

AnnotationLister: TypeAlias = Callable[[], Iterable["Source"]]
"""Lists a directory's standoff and TimeML files. All its sources share one lister, so that it can be a cache key."""

# The `surrogateescape` error handler maps each undecodable byte to this range.
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_CODECS_BY_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",  # First, because its mark starts with that of UTF-16.
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
}


class UnreadableError(Exception):
    """A file or a record is malformed. It is reported as a `Problem`, and reading continues.

    Args:
        message: The cause, as a lower-case clause with no final full stop.
        line: The line number, if it is known.
        remedy: How to correct it, or `None` if the message suffices.
    """

    def __init__(self, message: str, line: int | None = None, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.line = line
        self.remedy = remedy


@dataclass(frozen=True)
class ReadOptions:
    """The options that apply to all inputs of one call.

    Attributes:
        format: The name of the format, or `None` to detect it for each file.
        encoding: The character encoding, or `None` for UTF-8 or the encoding that an XML file declares.
        text_field: The field or column that contains a record's text.
        id_field: The field or column that contains a record's id. If `None`, the id is the field `id` if the record
            has one, and otherwise a hash of the content.
        as_gold: Whether to treat a model's predictions as gold labels.
        label_field: The field, column or layer that contains a record's labels, or `None` for the format's default.
        date_field: The field or column that contains a record's date, or `None` for `date`.
        requires_labels: Whether invalid labels are an error. If not, the document is read without them.
        date_order: The order of day and month in a file whose dates do not determine it.
    """

    format: str | None = None
    encoding: str | None = None
    text_field: str = "text"
    id_field: str | None = None
    as_gold: bool = False
    label_field: str | None = None
    date_field: str | None = None
    requires_labels: bool = True
    date_order: DateOrder | None = None

    def resolve_codec(self) -> str:
        """Return the name of the Python codec for `encoding`. The UTF-8 codec skips a byte-order mark.

        Raises:
            UsageError: `encoding` is unknown.
        """
        try:
            codec_name = codecs.lookup(self.encoding or "utf-8").name
        except LookupError:
            raise UsageError(
                f"Unknown encoding '{self.encoding}'.",
                Remedy("Set ", Option("encoding"), " to an encoding such as cp1252 or utf-16."),
            ) from None
        return "utf-8-sig" if codec_name == "utf-8" else codec_name


@dataclass(frozen=True)
class Source:
    """One input file.

    Attributes:
        location: The absolute path or a description, for messages and provenance.
        stem: The path relative to the input directory or archive, without suffixes. It is empty for standard input.
        suffix: The lower-case suffix that indicates the format.
        open_stream: A function that opens the decompressed content.
        options: The caller's options.
        notes: Counts of repaired or skipped items, by description. All sources of one call share it.
        siblings: The files with the same stem, including this one, by suffix.
        list_annotation_files: A function that lists the standoff files and the TimeML files in the same directory.
    """

    location: str
    stem: str
    suffix: str
    open_stream: Callable[[], AbstractContextManager[IO[bytes]]]
    options: ReadOptions
    notes: Counter[str]
    siblings: dict[str, "Source"] = field(default_factory=dict)
    list_annotation_files: AnnotationLister = tuple

    def read_bytes(self) -> bytes:
        """Return the content. Raise `UnreadableError` if it exceeds `MAX_RECORD_LENGTH`."""
        with self.open_stream() as stream:
            content = stream.read(MAX_RECORD_LENGTH + 1)
        _check_record_length(content)
        return content

    def read_text(self) -> str:
        """Return the decoded content. Raise `UnreadableError` if it is undecodable or exceeds `MAX_RECORD_LENGTH`."""
        with self._open_text() as stream:
            text = stream.read(MAX_RECORD_LENGTH + 1)
        _check_record_length(text)
        self.check_encoding(text)
        return text

    def read_lines(self) -> Iterator[str]:
        """Yield the lines, with their terminators.

        Undecodable bytes raise no error here, so that each invalidates only its own record. Callers must pass each
        record to `check_encoding`.
        """
        with self._open_text() as stream:
            for line_number, line in enumerate(iter(lambda: stream.readline(MAX_RECORD_LENGTH + 1), ""), 1):
                _check_record_length(line, line_number)
                yield line

    def select_codec(self, first_bytes: bytes) -> str:
        """Return the codec of the caller's encoding or, without one, of the byte-order mark in `first_bytes`."""
        if not self.options.encoding:
            for marks, codec_name in _CODECS_BY_MARKS.items():
                if first_bytes.startswith(marks):
                    return codec_name
        return self.options.resolve_codec()

    def check_encoding(self, text: str, first_line: int = 1) -> None:
        """Raise `UnreadableError` if `text`, which starts at line `first_line`, contains undecodable bytes."""
        if not text.isascii() and (match := _UNDECODED_BYTE.search(text)):
            raise UnreadableError(
                f"the content is not valid {self.options.encoding or 'UTF-8'}",
                first_line + text.count("\n", 0, match.start()),
                Remedy("Specify its encoding, such as cp1252 or utf-16, with ", Option("encoding"), "."),
            )

    @contextmanager
    def suppress_optional_label_errors(self) -> Iterator[None]:
        """Suppress an `UnreadableError` of the block, which reads labels, unless `options.requires_labels` is set."""
        try:
            yield
        except UnreadableError:
            if self.options.requires_labels:
                raise

    def create_document(self, text: str, **fields: Any) -> Document:
        """Return a document with `text` and any other `fields`, whose id is the file's stem."""
        return Document(self.stem, text, source=self.location, named_by_path=bool(self.stem), **fields)

    def create_problem(self, error: Exception, default_line: int | None = None) -> Problem:
        """Convert `error` to a problem in this file, at the error's line number or else at `default_line`."""
        if isinstance(error, UnreadableError):
            return Problem(self.location, error.line or default_line, str(error), error.remedy)
        return Problem(self.location, default_line, str(error))

    @contextmanager
    def _open_text(self) -> Iterator[IO[str]]:
        with self.open_stream() as stream:
            first_bytes = stream.peek(4) if hasattr(stream, "peek") else b""
            yield io.TextIOWrapper(stream, self.select_codec(first_bytes), "surrogateescape", newline="")


def _check_record_length(content: str | bytes, line_number: int | None = None) -> None:
    if len(content) > MAX_RECORD_LENGTH:
        raise UnreadableError(
            f"the {'line' if line_number else 'file'} exceeds {MAX_RECORD_LENGTH:,} characters",
            line_number,
            Remedy("Split it, or use JSONL."),
        )
