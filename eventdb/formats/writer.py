"""The entry point for writing documents to standard output, a file or a directory."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import cast

from eventdb.documents import Document, Event
from eventdb.errors import InputError, UsageError
from eventdb.formats.destination import Destination
from eventdb.formats.discovery import split_suffix
from eventdb.formats.registry import OUTPUT_FORMATS, Format, OutputKind, WritingHandler
from eventdb.remedies import Option, Remedy

logger = logging.getLogger(__name__)

DETAILED_FORMATS = tuple(name for name, entry in OUTPUT_FORMATS.items() if entry.requires_tokens)
"""The names of the formats whose writers need the documents' tokens, or TimeML's attributes."""

_DEFAULT_FORMAT = "text"
_DIRECTORY_KINDS = (OutputKind.DIRECTORY, OutputKind.STREAM_OR_DIRECTORY)
_FORMAT_REMEDY = Remedy("Set ", Option("to"), f" to one of {', '.join(OUTPUT_FORMATS)}.")


def resolve_output_format(
    to: str | None,
    output: Path | None,
    inputs: Iterable[object] = (),
    columns: Sequence[str] = (),
    model_count: int = 1,
) -> str:
    """Validate the output options, and return the name of the format to write.

    Args:
        to: The requested format. If `None`, the suffix of `output` determines it, and the default is `text`.
        output: The file or directory, or `None` for standard output.
        inputs: The inputs of the documents. `output` must not overwrite any that is a path.
        columns: The metadata fields to add as columns.
        model_count: The number of models whose events are written.

    Raises:
        UsageError: The format is unknown or cannot be inferred, or the options conflict.
    """
    if output is not None:
        _check_input_overlap(output, inputs, OUTPUT_FORMATS.get(to or ""))
    if to is None:
        to = _DEFAULT_FORMAT if output is None else _infer_format_name(output)
    if to not in OUTPUT_FORMATS:
        raise UsageError(f"Unknown output format '{to}'.", _FORMAT_REMEDY)
    output_format = OUTPUT_FORMATS[to]
    if output is None and output_format.output_kind in (OutputKind.FILE, OutputKind.DIRECTORY):
        path_kind = f"{output_format.suffixes[0]} file" if output_format.output_kind is OutputKind.FILE else "directory"
        raise UsageError(
            f"The format '{to}' cannot be written to standard output.",
            Remedy(f"Specify a {path_kind} with ", Option("output"), "."),
        )
    if columns and not output_format.supports_columns:
        raise UsageError(
            f"The format '{to}' does not support metadata columns.",
            Remedy("Use ", Option("columns"), " with ", Option("to", "csv"), "."),
        )
    if model_count > 1 and not output_format.supports_overlaps:
        names = ", ".join(name for name, entry in OUTPUT_FORMATS.items() if entry.supports_overlaps)
        raise UsageError(
            f"The format '{to}' cannot hold the overlapping events of several models.",
            Remedy("Specify one ", Option("model"), ", or set ", Option("to"), f" to one of {names}."),
        )
    return to


def write_documents(
    documents: Iterable[Document],
    to: str,
    output: Path | None,
    columns: Sequence[str] = (),
    *,
    is_export: bool = False,
    has_failed: Callable[[], bool] = bool,
) -> None:
    """Write `documents`, with options that `resolve_output_format` has validated.

    Args:
        documents: The documents. They are consumed as they are written.
        to: The name of the format.
        output: The file or directory, or `None` for standard output.
        columns: The metadata fields to add as columns.
        is_export: Whether the documents themselves are the content, and not only their events.
        has_failed: A function that returns whether some input could not be read.

    Raises:
        InputError: There is no text, and either `output` exists or reading failed.
    """
    output_format = OUTPUT_FORMATS[to]
    remaining_documents = iter(documents)
    first_documents = []
    for document in remaining_documents:
        first_documents.append(document)
        if is_export or document.text.strip():
            break
    else:
        if output and (has_failed() or (output.is_file() and output.stat().st_size)):
            raise InputError(f"No text was read, so nothing was written to {output}.")
    documents = chain(first_documents, remaining_documents)
    if not output_format.supports_overlaps:
        documents = _drop_overlapping_events(documents, to)
    destination = Destination(output, _is_directory_output(output, output_format), columns, is_export)
    cast(WritingHandler, output_format.import_handler()).write_documents(documents, destination)


def _drop_overlapping_events(documents: Iterable[Document], format_name: str) -> Iterator[Document]:
    dropped_count = 0
    for document in documents:
        events: list[Event] = []
        for event in document.events or ():
            if events and event.start < events[-1].end:
                dropped_count += 1
            else:
                events.append(event)
        yield replace(document, events=events) if events else document
    if dropped_count:
        logger.warning(
            "%d events were omitted, because they overlap another and %s cannot hold that. JSONL and brat can.",
            *(dropped_count, format_name),
        )


def _check_input_overlap(output: Path, inputs: Iterable[object], requested_format: Format | None) -> None:
    """Reject an `output` that is an input, is inside an input directory, or is a directory that contains an input."""
    may_write_directory = requested_format is not None and requested_format.output_kind in _DIRECTORY_KINDS
    output_path = output.resolve()
    for input_path in (Path(item).resolve() for item in inputs if isinstance(item, str | Path)):
        if output_path.is_relative_to(input_path) or (may_write_directory and output_path == input_path.parent):
            raise UsageError(
                f"Writing to {output} could overwrite the input {input_path}, or add files to it.",
                Remedy("Specify a different path with ", Option("output"), "."),
            )


def _infer_format_name(output: Path) -> str:
    for name, output_format in OUTPUT_FORMATS.items():
        if _has_format_suffix(output, output_format):
            return name
    raise UsageError(f"The output format cannot be inferred from the path {output}.", _FORMAT_REMEDY)


def _is_directory_output(output: Path | None, output_format: Format) -> bool:
    if output_format.output_kind is OutputKind.STREAM_OR_DIRECTORY:
        return output is not None and not _has_format_suffix(output, output_format)
    return output_format.output_kind is OutputKind.DIRECTORY


def _has_format_suffix(path: Path, file_format: Format) -> bool:
    return bool(path.name) and split_suffix(path.name)[1] in file_format.suffixes
