"""The entry point for reading paths as a stream of validated documents. A malformed file does not stop the stream."""

import logging
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import TypeAlias, cast, get_args

from eventdb.dates import DateOrder
from eventdb.documents import Document, Problem
from eventdb.errors import InputError, UsageError
from eventdb.formats.compression import CORRUPTION_ERRORS, describe_read_error
from eventdb.formats.detection import FORMAT_REMEDY, detect_format
from eventdb.formats.discovery import STDIN, is_archive, open_sources
from eventdb.formats.document_dates import copy_date_to_metadata, resolve_dates
from eventdb.formats.inventory import Inventory, is_file_location
from eventdb.formats.paths import decode_path, find_path
from eventdb.formats.registry import FORMATS, FORMATS_BY_SUFFIX
from eventdb.formats.source import AnnotationLister, ReadOptions, Source, UnreadableError
from eventdb.formats.validation import validate_document
from eventdb.remedies import Option, Remedy

logger = logging.getLogger(__name__)

Input: TypeAlias = str | Path | Document
"""A path, `-` for standard input, or a document constructed in Python."""
Inputs: TypeAlias = Input | Sequence[Input] | Iterable[Document]

SKIPPED_FILES_NOTE = "non-data files skipped"
READ_ERRORS: tuple[type[Exception], ...] = (UnreadableError, OSError, UnicodeError, RuntimeError, *CORRUPTION_ERRORS)
"""The exceptions for a file that cannot be read."""

_MAX_QUOTED_PATH_LENGTH = 300
_NON_DATA_STEM = re.compile(r"(^|/)(\.|~\$|__MACOSX/|(readme|licen[cs]e|copying)$)", re.IGNORECASE)
_MAX_NAMED_FILE_COUNT = 10
_TEXT_SUFFIXES = (".txt", ".text", ".md", ".tml", ".timeml", ".xml", ".conllu", ".conll", ".bio", ".iob")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".json")
_PREFERRED_SUFFIXES = {
    ".docx": _TEXT_SUFFIXES,
    ".html": (*_TEXT_SUFFIXES, ".docx"),
    ".htm": (*_TEXT_SUFFIXES, ".docx", ".html"),
    ".pdf": (*_TEXT_SUFFIXES, ".docx", ".html", ".htm"),
    ".parquet": _TABLE_SUFFIXES,
    ".xlsx": (*_TABLE_SUFFIXES, ".parquet"),
}
"""A file is skipped if a sibling has one of these suffixes, because it is a copy whose ids would conflict."""


def normalize_inputs(inputs: Inputs) -> Sequence[Input] | Iterable[Document]:
    """Return `inputs` as an iterable, wrapping a single path or document in a list."""
    return [inputs] if isinstance(inputs, str | Path | Document) else inputs


def read_inputs(
    inputs: Sequence[Input] | Iterable[Document],
    options: ReadOptions,
    notes: Counter[str],
    inventory: Inventory | None = None,
) -> Iterator[Document | Problem]:
    """Check the arguments immediately, and return a lazy iterator over the contents of `inputs`.

    Args:
        inputs: Paths and documents.
        options: The options for all inputs.
        notes: A counter of repaired or skipped items, by description. It is updated during iteration.
        inventory: A record of the files that are found, which is updated likewise.

    Returns:
        Each valid document, and a `Problem` for each malformed file or record, in input order.

    Raises:
        UsageError: `options` has an unknown format, encoding or date order.
        InputError: A path does not exist.
    """
    if options.format is not None and options.format not in FORMATS:
        raise UsageError(f"Unknown input format '{options.format}'.", FORMAT_REMEDY)
    if options.date_order not in (None, *get_args(DateOrder)):
        raise UsageError(
            f"Unknown date order '{options.date_order}'.", Remedy("Set ", Option("date_order"), " to dmy or mdy.")
        )
    options.resolve_codec()
    if isinstance(inputs, Sequence):  # Checking an iterator would exhaust it.
        for item in inputs:
            if not isinstance(item, Document):
                _check_path_exists(item)
    return _Reader(options, notes, inventory or Inventory()).read_inputs(inputs)


def _check_path_exists(path: str | Path) -> None:
    # pathlib treats "" as ".", and raises an error if a document's text is passed as a path.
    if str(path) != STDIN and not os.path.exists(path):  # noqa: PTH110
        raise InputError(
            f"No such file or directory: {str(path)[:_MAX_QUOTED_PATH_LENGTH] or repr('')}.",
            Remedy("Check the path, or use - for standard input."),
        )


class _Reader:
    """The state of one call to `read_inputs`."""

    def __init__(self, options: ReadOptions, notes: Counter[str], inventory: Inventory) -> None:
        self._options = options
        self._notes = notes
        self._inventory = inventory
        self._listers_by_directory: dict[Path, AnnotationLister] = {}

    def read_inputs(self, inputs: Iterable[Input]) -> Iterator[Document | Problem]:
        for are_documents, group in groupby(inputs, lambda item: isinstance(item, Document)):
            if are_documents:
                documents = cast(Iterator[Document], group)
                yield from self._validate(copy_date_to_metadata(item, self._options, self._notes) for item in documents)
            else:
                for path in cast(Iterator[str | Path], group):
                    yield from self._read_path(path)

    def _validate(self, items: Iterable[Document | Problem]) -> Iterator[Document | Problem]:
        """Validate and date the `items` of one file, or consecutive documents from Python."""
        options, notes = self._options, self._notes
        results = (validate_document(item, options, notes) if isinstance(item, Document) else item for item in items)
        return resolve_dates(results, options, notes)

    def _read_path(self, path: str | Path) -> Iterator[Document | Problem]:
        try:
            with open_sources(path, self._options, self._notes, self._listers_by_directory) as sources:
                self._inventory.listed_files.update(source.location for source in sources)
                if Path(path).is_dir() or is_archive(str(path)):
                    self._inventory.containers.add(decode_path(os.path.realpath(path)))
                    sources = _select_data_files(sources, self._options, self._notes)
                    if not sources:
                        yield Problem(decode_path(path), None, "no file in it has a known format", FORMAT_REMEDY)
                for source in sources:
                    if source.suffix not in FORMATS_BY_SUFFIX and _is_archive_on_disk(source):
                        yield from self._read_path(find_path(source.location))
                    else:
                        if is_file_location(source.location):
                            self._inventory.read_files.add(source.location)
                        yield from self._validate(_read_source(source))
        except READ_ERRORS as error:
            yield Problem(decode_path(path), None, describe_read_error(error))


def _is_archive_on_disk(source: Source) -> bool:
    return is_archive(source.location) and find_path(source.location).is_file()


def _select_data_files(sources: list[Source], options: ReadOptions, notes: Counter[str]) -> list[Source]:
    """Return the `sources` of a directory or an archive, except non-data files and the companions of `.ann` files."""
    candidates = [source for source in sources if not _NON_DATA_STEM.search(source.stem)]
    if options.format:
        selected = [source for source in candidates if source.suffix in FORMATS[options.format].suffixes] or candidates
    else:
        selected = [
            source
            for source in candidates
            if (source.suffix in FORMATS_BY_SUFFIX or _is_archive_on_disk(source))
            and source.siblings.keys().isdisjoint(_PREFERRED_SUFFIXES.get(source.suffix, ()))
        ]
    # A directory is among the sources only if it is unreadable, which reading it reports.
    selected += [source for source in candidates if Path(source.location).is_dir() and source not in selected]
    used_ids = {id(source) for source in selected} | {id(source) for source in candidates if _is_brat_companion(source)}
    if skipped_sources := [source for source in sources if id(source) not in used_ids]:
        notes[SKIPPED_FILES_NOTE] += len(skipped_sources)
        _log_skipped_files(skipped_sources)
    return [source for source in selected if options.format == "text" or not _is_brat_companion(source)]


def _log_skipped_files(sources: list[Source]) -> None:
    """Log the names of the first `sources`. Hidden files come last, since they are the least likely to be data."""
    first_sources = sorted(sources, key=lambda source: bool(_NON_DATA_STEM.search(source.stem)))[:_MAX_NAMED_FILE_COUNT]
    names = [str(PurePosixPath(source.stem).parent / PurePosixPath(source.location).name) for source in first_sources]
    remainder = f" and {len(sources) - len(names):,} more" if len(sources) > len(names) else ""
    logger.warning("Skipped %s%s.", ", ".join(names), remainder)


def _is_brat_companion(source: Source) -> bool:
    """Return whether `source` is read together with a brat `.ann` file or a BioNLP `.a2` file."""
    if ".ann" in source.siblings:
        return source.suffix in (".txt", ".meta", ".a1", ".a2")
    return source.suffix in (".txt", ".a1") and ".a2" in source.siblings


def _read_source(source: Source) -> Iterator[Document | Problem]:
    try:
        with source.open_stream() as stream:
            file_format = FORMATS[source.options.format] if source.options.format else detect_format(source, stream)
            # The reader reuses the stream, because detection has buffered its start and a pipe cannot be reopened.
            # The canonical suffix identifies the format to a handler that serves several.
            suffix = next(iter(file_format.suffixes), source.suffix)
            open_source = replace(source, open_stream=lambda: nullcontext(stream), suffix=suffix)
            yield from file_format.import_handler().read_documents(open_source)
    except READ_ERRORS as error:
        is_described = isinstance(error, UnreadableError)
        yield source.create_problem(error if is_described else UnreadableError(describe_read_error(error)))
