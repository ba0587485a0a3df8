"""BIO: one token on each line, with its label in the last column and a blank line after each sentence."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, groupby
from typing import NamedTuple

from eventdb.documents import Document, Event, Problem
from eventdb.formats.blocks import NEWDOC_MARKER, NumberedLines, format_header_comment, read_blocks
from eventdb.formats.destination import Destination
from eventdb.formats.labels import (
    NO_LABELS,
    OUTSIDE_LABEL,
    LabelEncoder,
    LabelledSpan,
    decode_labels,
    has_entity_class,
    is_unprefixed_class,
    list_label_classes,
)
from eventdb.formats.notes import create_unread_note
from eventdb.formats.sink import write_text
from eventdb.formats.source import Source, UnreadableError
from eventdb.parsing.spans import DEFAULT_CLASS
from eventdb.remedies import Option, Remedy

WEBANNO_SIGNATURE = "#FORMAT=WebAnno"
BRACKETS_NOTE = "documents read as unlabelled because their label column has coreference or parse brackets"

_DOCUMENT_MARKERS = ("-DOCSTART-", NEWDOC_MARKER)
_TEXT_COMMENT_PREFIX = "# document_text = "
_LABEL = re.compile(r"O|[BI]-\S+|[A-Z_]+")
_TOKEN_LINE = re.compile(rf"\S+(\t.*| (.* )?({_LABEL.pattern}) *)")
_KEY_VALUE_COMMENT = re.compile(r"# ?[\w.:-]+ ?=(?!\S*\t)")
_BRACKETS = re.compile(r"\(\S*|\S*\d\)(\|\S*)?|\*\)*")
_TOKEN_INDEX = re.compile(r"\d+([-.]\d+)?")
_TOKEN_COLUMN_NAMES = ("token", "tokens", "word", "words", "form", "text")
_LABEL_COLUMN_NAMES = ("label", "labels", "tag", "tags", "class", "ner", "bio", "event", "events")
# Up to this many tokens may plausibly all be events, or all be the same word. More imply that a column is misread.
_MAX_UNIFORM_TOKENS = 10


class _Row(NamedTuple):
    """A line that is not a comment. A blank line has no cells."""

    line_number: int
    cells: list[str]


def read_documents(source: Source) -> Iterator[Document | Problem]:
    """Yield a document or a `Problem` for each block of `source` that a document marker starts."""
    return read_blocks(source, _DOCUMENT_MARKERS, partial(_parse_block, source))


def write_documents(documents: Iterable[Document], destination: Destination) -> None:
    """Write the tokens and labels of `documents` to `destination`, with each document's text in a comment."""
    write_text(chain.from_iterable(map(_format_document, documents)), destination.path)


def is_token_table(sample: str) -> bool:
    """Return whether the tab-separated file that starts with `sample` has a token, not a document, in each row."""
    lines = re.split("[\r\n]", sample)[:-1]  # The last line may be truncated.
    data_lines = [line.strip() for line in lines if line.strip() and not line.startswith("#")]
    if data_lines and _has_column_names(_split_cells(data_lines[0])):
        del data_lines[0]
    labels = []
    for line in data_lines:
        cells = _split_cells(line)
        if "\t" not in line or cells != line.split() or not _LABEL.fullmatch(cells[-1]):
            return False
        labels.append(cells[-1])
    return OUTSIDE_LABEL in labels


def _parse_block(source: Source, block: NumberedLines) -> Document:
    """Return the document in `block`. Its text is the tokens joined by spaces, unless a comment contains the text."""
    if block[0][1].startswith(WEBANNO_SIGNATURE):
        raise UnreadableError("the file is WebAnno TSV", 1, Remedy("Use ", Option("format", "webanno"), "."))
    rows = [_Row(line_number, _split_cells(line)) for line_number, line in block if not _is_comment(line)]
    column_names = [cell.lower() for cell in rows.pop(0).cells] if _has_header_row(rows) else []
    column_count = _count_columns(rows)
    is_conll_2012 = block[0][1].startswith("#begin document")
    has_brackets = _has_bracket_column(rows, is_conll_2012)
    if has_brackets and all(len(cells) > 4 and (cells[1] + cells[2]).isdecimal() for _, cells in rows if cells):
        rows = [_Row(line_number, cells[3:]) for line_number, cells in rows]  # The document, part and token index.
    while _has_index_column(rows):
        rows = _remove_index_column(rows)
    label_index, removed_column_count = None, column_count - _count_columns(rows)
    with source.suppress_optional_label_errors():
        label_index = _select_label_column(source, rows, column_names, removed_column_count, has_brackets)
    if label_index is None:
        rows = [_Row(line_number, cells and [cells[0], OUTSIDE_LABEL]) for line_number, cells in rows]
    elif label_index >= 0:
        rows = [_Row(line_number, cells[:1] + cells[label_index : label_index + 1]) for line_number, cells in rows]
    _check_label_column(rows)
    sentences = [list(group) for has_cells, group in groupby(rows, lambda row: bool(row.cells)) if has_cells]
    text = _parse_text_comment(block)
    if text is None:
        text = "\n\n".join(" ".join(row.cells[0] for row in sentence) for sentence in sentences)
    return Document("", text, None if label_index is None else _align_events(sentences, text))


def _count_columns(rows: Sequence[_Row]) -> int:
    return min((len(row.cells) for row in rows if row.cells), default=0)


def _has_bracket_column(rows: Sequence[_Row], is_conll_2012: bool = False) -> bool:
    """Return whether the last column has the brackets of coreference or of a parse, as opposed to labels."""
    values = {row.cells[-1] for row in rows if len(row.cells) > 1}
    if is_conll_2012 and values <= {"-", "_"}:
        return True
    classes = set(filter(is_unprefixed_class, values))
    return bool(classes) and all(map(_BRACKETS.fullmatch, classes))


def _select_label_column(
    source: Source, rows: Sequence[_Row], column_names: list[str], removed_column_count: int, has_brackets: bool
) -> int | None:
    """Return the index of the events' column in `rows`, -1 for the last, or `None` if the document is unlabelled.

    Raises:
        UnreadableError: `label_field` matches no column, or is unset and a column other than the last may have events.
    """
    label_field = (source.options.label_field or "").strip().lower()
    column_count = _count_columns(rows)
    if label_field == NO_LABELS:
        return None
    if label_field and column_count:
        number = column_names.index(label_field) + 1 if label_field in column_names else 0
        index = (int(label_field) if label_field.isdecimal() else number) - removed_column_count - 1
        if not 0 < index < column_count:
            raise UnreadableError(
                f"the document has no label column '{label_field}'",
                rows[0].line_number,
                Remedy(
                    "Set ", Option("label_field"), f" to a column number up to {column_count + removed_column_count}."
                ),
            )
        has_brackets = _has_bracket_column([_Row(0, cells[: index + 1]) for _, cells in rows])
        if not has_brackets:
            return index
    else:
        for index in range(1, column_count - 1):
            classes = list_label_classes([cells[index] for _, cells in rows if cells])
            number = index + removed_column_count + 1
            if classes and (has_brackets or has_entity_class(classes)):
                source.notes[create_unread_note("column", str(number))] += 1
            elif classes:
                last_number = column_count + removed_column_count
                raise UnreadableError(
                    f"there are several label columns: column {number}, which has {min(classes)}, and {last_number}",
                    rows[0].line_number,
                    Remedy(
                        *("Select the events' column with ", Option("label_field", str(number))),
                        *(" or ", Option("label_field", str(last_number)), "."),
                    ),
                )
    if has_brackets:
        source.notes[BRACKETS_NOTE] += 1
        return None
    return -1


def _split_cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().split("\t")] if "\t" in line.strip() else line.split()


def _is_comment(line: str) -> bool:
    """Return whether `line` is a marker or a comment. A line that starts with `#` may instead be a token."""
    if line.startswith(_DOCUMENT_MARKERS) or _KEY_VALUE_COMMENT.match(line):
        return True
    return line.startswith("#") and not _TOKEN_LINE.fullmatch(line)


def _has_column_names(cells: list[str]) -> bool:
    """Return whether `cells` name a token column and a label column."""
    *leading_cells, last_cell = cells or [""]
    return (
        any(cell.lower() in _TOKEN_COLUMN_NAMES for cell in leading_cells)
        and any(cell.lower().endswith(_LABEL_COLUMN_NAMES) for cell in cells[1:])
        and is_unprefixed_class(last_cell)
        and last_cell != DEFAULT_CLASS
    )


def _has_header_row(rows: Sequence[_Row]) -> bool:
    """Return whether line 1 names the columns, and is not a token such as "text" with a label that recurs."""
    if not rows or rows[0].line_number != 1:
        return False
    first_row, *data_rows = rows
    return _has_column_names(first_row.cells) and all(row.cells[-1:] != first_row.cells[-1:] for row in data_rows)


def _has_index_column(rows: Sequence[_Row]) -> bool:
    """Return whether the first column contains numbers or a constant document name, rather than tokens."""
    token_rows = [row for row in rows if row.cells]
    if len(token_rows) < 2 or any(len(row.cells) < 3 for row in token_rows):
        return False
    values = {row.cells[0] for row in token_rows}
    return all(map(_TOKEN_INDEX.fullmatch, values)) or (len(values) == 1 and len(token_rows) > _MAX_UNIFORM_TOKENS)


def _remove_index_column(rows: Sequence[_Row]) -> list[_Row]:
    """Remove the first column. If it has integers, also remove multiword tokens (2-3) and empty nodes (4.1)."""
    if any(row.cells[0].isdecimal() for row in rows if row.cells):
        rows = [row for row in rows if not row.cells or row.cells[0].isdecimal()]
    return [_Row(row.line_number, row.cells[1:]) for row in rows]


def _check_label_column(rows: Sequence[_Row]) -> None:
    """Reject a last column that has other values than labels, such as part-of-speech tags."""
    labels = [row.cells[-1] for row in rows if len(row.cells) > 1]
    if len(labels) > _MAX_UNIFORM_TOKENS and all(map(is_unprefixed_class, labels)):
        raise UnreadableError(
            "the last column labels every token as an event",
            rows[0].line_number,
            Remedy("Label the tokens that are not events O in the last column."),
        )


def _parse_text_comment(block: NumberedLines) -> str | None:
    """Return the text in the last `document_text` comment of `block`, or `None` if there is no such comment."""
    text = None
    for line_number, line in block:
        if line.startswith(_TEXT_COMMENT_PREFIX):
            try:
                text = str(json.loads(line.removeprefix(_TEXT_COMMENT_PREFIX)))
            except ValueError:
                raise UnreadableError("the value of document_text is not a JSON string", line_number) from None
    return text


def _align_events(sentences: list[list[_Row]], text: str) -> list[Event]:
    """Locate each token of `sentences` in `text`, and return the events that their labels encode."""
    events = []
    end = 0
    for sentence in sentences:
        spans = []
        for line_number, cells in sentence:
            start = text.find(cells[0], end)
            if len(cells) < 2 or start < 0:
                raise UnreadableError(
                    "a line must have a token that occurs in the text, a tab, and a label such as O", line_number
                )
            end = start + len(cells[0])
            spans.append(LabelledSpan(start, end, cells[-1]))
        events += decode_labels(spans)
    return events


def _format_document(document: Document) -> Iterator[str]:
    header = format_header_comment(replace(document, time_expressions=None))  # The format cannot hold them.
    yield f"{NEWDOC_MARKER}\n{header}{_TEXT_COMMENT_PREFIX}{json.dumps(document.text)}\n"
    encoder = LabelEncoder(document.events or ())
    for sentence in document.sentences or ():
        for token in sentence:
            label, _ = encoder.encode_token(token)
            yield f"{document.text[token.start : token.end]}\t{label}\n"
        yield "\n"
