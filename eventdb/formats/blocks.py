"""Line-based files in which a marker line starts each document's block of lines, as in BIO and CoNLL-U."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import TypeAlias

from eventdb.documents import Document, Problem
from eventdb.formats.header import apply_header, format_header
from eventdb.formats.source import MAX_RECORD_LENGTH, Source, UnreadableError
from eventdb.remedies import Remedy

NumberedLines: TypeAlias = list[tuple[int, str]]
"""Pairs of a line number and a line without its terminator."""

NEWDOC_MARKER = "# newdoc"

_HEADER_PREFIX = "# eventdb = "
_PREAMBLE_LINE_COUNT = 3  # The id and the header are recognized only within this many lines of a block's start.
_ID_COMMENT = re.compile(r"# newdoc id\s*=\s*(.*\S)")


def read_blocks(
    source: Source, markers: tuple[str, ...], parse_block: Callable[[NumberedLines], Document]
) -> Iterator[Document | Problem]:
    """Yield a document or a `Problem` for each block of `source`.

    A document with no id comment or header is named after the file, with a number if the file has several blocks.

    Args:
        source: The file.
        markers: The prefixes of the lines that start a block.
        parse_block: A function that converts a block to a document, or raises `UnreadableError`.
    """
    blocks = _split_blocks(source, markers)
    leading_blocks = list(islice(blocks, 2))
    for block_number, block in enumerate(chain(leading_blocks, blocks), 1):
        first_line_number, _ = block[0]
        try:
            source.check_encoding("\n".join(line for _, line in block), first_line_number)
            document = parse_block(block)
            document.source = source.location
            document.line = first_line_number
            if source.stem:
                document.id = f"{source.stem}#{block_number}" if len(leading_blocks) > 1 else source.stem
                document.named_by_path = True
            _apply_preamble(document, block)
            yield document
        except UnreadableError as error:
            yield source.create_problem(error)


def format_header_comment(document: Document) -> str:
    """Return the comment line that contains the eventdb header of `document`."""
    return f"{_HEADER_PREFIX}{format_header(document)}\n"


def has_header_comment(block: NumberedLines) -> bool:
    """Return whether `block` has an eventdb header, which means that eventdb wrote it."""
    return any(line.startswith(_HEADER_PREFIX) for _, line in block[:_PREAMBLE_LINE_COUNT])


def _apply_preamble(document: Document, block: NumberedLines) -> None:
    for _, line in block[:_PREAMBLE_LINE_COUNT]:
        if match := _ID_COMMENT.match(line):
            document.id = match[1]
            document.named_by_path = False
        elif line.startswith(_HEADER_PREFIX):
            apply_header(document, line.removeprefix(_HEADER_PREFIX))


def _split_blocks(source: Source, markers: tuple[str, ...]) -> Iterator[NumberedLines]:
    block: NumberedLines = []
    block_length = 0
    for line_number, line in enumerate(source.read_lines(), 1):
        if line.startswith(markers):
            if _has_document(block, markers):
                yield block
            block = []
            block_length = 0
        block.append((line_number, line.rstrip("\r\n")))
        block_length += len(line)
        if block_length > MAX_RECORD_LENGTH:
            raise UnreadableError(
                f"the document exceeds {MAX_RECORD_LENGTH:,} characters",
                line_number,
                Remedy(f"Start each document with a '{markers[0]}' line."),
            )
    if block:
        yield block


def _has_document(block: NumberedLines, markers: tuple[str, ...]) -> bool:
    """Return whether `block` has a marker or data, unlike the comments and blank lines before the first marker."""
    return any(line.strip() and (line.startswith(markers) or not line.startswith("#")) for _, line in block)
