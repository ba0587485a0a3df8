"""The supported file formats.

To add a format, write a module in `handlers` that implements `Handler`, and add its import function and its entry in
`FORMATS` here. Handlers are imported on first use, because some depend on slow imports such as spaCy.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

from eventdb.documents import Document, Problem
from eventdb.formats.destination import Destination
from eventdb.formats.source import Source


class Handler(Protocol):
    """The reader that a format's module defines."""

    def read_documents(self, source: Source) -> Iterator[Document | Problem]:
        """Yield the documents of `source`, and a `Problem` for each malformed record.

        Raises:
            UnreadableError: The remainder of the file cannot be read.
        """


class WritingHandler(Handler, Protocol):
    """The module of a format that has an `output_kind`."""

    def write_documents(self, documents: Iterable[Document], destination: Destination) -> None:
        """Write `documents` to `destination`."""


class OutputKind(Enum):
    """The destinations that a format's writer accepts."""

    STREAM = auto()
    """A file or standard output."""
    FILE = auto()
    DIRECTORY = auto()
    STREAM_OR_DIRECTORY = auto()
    """Standard output, or a file if the path has one of the format's suffixes, or else a directory."""


@dataclass(frozen=True)
class Format:
    """A registry entry.

    Attributes:
        name: The value that selects the format in the `format` and `to` parameters.
        suffixes: The lower-case file suffixes that imply the format. The first is the canonical one.
        import_handler: A function that imports and returns the format's reader and writer.
        output_kind: The destinations that the writer accepts, or `None` for an input-only format.
        requires_tokens: Whether the writer needs the documents' tokens, or attributes that are derived from them.
        supports_columns: Whether the writer can add columns for metadata fields.
        supports_overlaps: Whether two events may have a character in common.
    """

    name: str
    suffixes: tuple[str, ...]
    import_handler: Callable[[], Handler]
    output_kind: OutputKind | None = None
    requires_tokens: bool = False
    supports_columns: bool = False
    supports_overlaps: bool = True


def _import_text() -> Handler:
    from eventdb.formats.handlers import text

    return text


def _import_nexis() -> Handler:
    from eventdb.formats.handlers import nexis

    return nexis


def _import_docx() -> Handler:
    from eventdb.formats.handlers import docx

    return docx


def _import_pdf() -> Handler:
    from eventdb.formats.handlers import pdf

    return pdf


def _import_html() -> Handler:
    from eventdb.formats.handlers import html

    return html


def _import_xlsx() -> Handler:
    from eventdb.formats.handlers import xlsx

    return xlsx


def _import_parquet() -> Handler:
    from eventdb.formats.handlers import parquet

    return parquet


def _import_jsonl() -> Handler:
    from eventdb.formats.handlers import jsonl

    return jsonl


def _import_table() -> Handler:
    from eventdb.formats.handlers import table

    return table


def _import_timeml() -> Handler:
    from eventdb.formats.handlers import timeml

    return timeml


def _import_brat() -> Handler:
    from eventdb.formats.handlers import brat

    return brat


def _import_bionlp() -> Handler:
    from eventdb.formats.handlers import bionlp

    return bionlp


def _import_webanno() -> Handler:
    from eventdb.formats.handlers import webanno

    return webanno


def _import_conllu() -> Handler:
    from eventdb.formats.handlers import conllu

    return conllu


def _import_bio() -> Handler:
    from eventdb.formats.handlers import bio

    return bio


def _import_docbin() -> Handler:
    from eventdb.formats.handlers import docbin

    return docbin


FORMATS = {
    entry.name: entry
    for entry in (
        Format("text", (".txt", ".text", ".md"), _import_text, OutputKind.STREAM),
        Format("jsonl", (".jsonl", ".ndjson"), _import_jsonl, OutputKind.STREAM),
        Format("json", (".json",), _import_jsonl),
        Format("csv", (".csv",), _import_table, OutputKind.STREAM, supports_columns=True),
        Format("tsv", (".tsv", ".tab"), _import_table),
        Format("xlsx", (".xlsx",), _import_xlsx, OutputKind.FILE, supports_columns=True),
        Format("parquet", (".parquet",), _import_parquet, OutputKind.FILE, supports_columns=True),
        Format("docx", (".docx",), _import_docx),
        Format("pdf", (".pdf",), _import_pdf),
        Format("html", (".html", ".htm"), _import_html),
        Format("nexis", (), _import_nexis),
        Format(
            "timeml",
            (".tml", ".xml", ".timeml"),
            _import_timeml,
            OutputKind.STREAM_OR_DIRECTORY,
            requires_tokens=True,
            supports_overlaps=False,
        ),
        Format("brat", (".ann",), _import_brat, OutputKind.DIRECTORY),
        Format("bionlp", (".a2",), _import_bionlp),
        Format("webanno", (".webanno",), _import_webanno),  # A `.tsv` file is detected by its first line.
        Format(
            "conllu", (".conllu",), _import_conllu, OutputKind.STREAM, requires_tokens=True, supports_overlaps=False
        ),
        Format(
            "bio",
            (".bio", ".iob", ".conll"),
            _import_bio,
            OutputKind.STREAM,
            requires_tokens=True,
            supports_overlaps=False,
        ),
        Format("spacy", (".spacy",), _import_docbin, OutputKind.FILE, requires_tokens=True),
    )
}
FORMATS_BY_SUFFIX = {suffix: entry for entry in FORMATS.values() for suffix in entry.suffixes}
OUTPUT_FORMATS = {name: entry for name, entry in FORMATS.items() if entry.output_kind}
