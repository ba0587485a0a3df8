"""Word lists that are tables: a column of words, with a header or other columns such as notes."""

import csv
import logging
import re

from eventdb.errors import InputError
from eventdb.formats.delimited import normalize_column_name
from eventdb.remedies import Command, Remedy

logger = logging.getLogger(__name__)

_WORD_COLUMN = re.compile(
    r"((seed|positive|negative|event|head)[ _-]?)?(word|term|seed|lemma|noun|keyword|token|trigger)s?([ _-]?list)?"
)
_OTHER_COLUMN = re.compile(
    r"(note|comment|remark|description|definition|gloss|example|source|reason|label|score|count|weight|type|id)s?"
    r"|class|category|frequency|freq|pos|meaning"
)
_NUMBER = re.compile(r"[-+]?\d[\d.,]*%?")
_MAX_TITLE_ROW_COUNT = 5
_MIN_NOTE_WORD_COUNT = 3


def split_rows(lines: list[str]) -> list[list[str]]:
    """Return the cells of each of `lines` that is not a comment, under the delimiter that the most lines have."""
    lines = [line for line in lines if not line.lstrip('" ').startswith("#")]
    delimiter = max("\t;,", key=lambda candidate: sum(candidate in line for line in lines))
    try:
        return list(csv.reader([f"{line}\n" for line in lines], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:  # An unbalanced quote made a cell too long.
        return [line.split(delimiter) for line in lines]


def select_word_cells(rows: list[list[str]], location: str, *, is_table_file: bool) -> list[str] | None:
    """Return the cells of the column of words, or `None` if every cell of `rows` is a word.

    Args:
        rows: The cells of the file.
        location: The file's path, for messages.
        is_table_file: Whether the file's suffix is that of a table. Otherwise a single first word is not a header,
            because `word`, `term` and `seed` are also nouns.

    Raises:
        InputError: The table is an export of seeds, which has both classes.
    """
    rows = [[cell.partition("#")[0].strip() for cell in row] for row in rows]
    rows = [row for row in rows if any(row)]
    for index, row in enumerate(rows[:-1][: _MAX_TITLE_ROW_COUNT + 1]):
        names = list(map(normalize_column_name, row))
        if names[:3] == ["term", "label", "decision"]:
            raise InputError(
                f"{location} is an export of seeds, which has both classes.",
                Remedy("Apply its decisions with ", Command("seeds revise"), ", or list one class's words."),
            )
        column_index = _find_word_column(names, is_table_file)
        if column_index is not None and all(map(_is_title, rows[:index])):
            logger.info("%s has a header, so only its column '%s' was read.", location, row[column_index])
            return _get_column(rows[index + 1 :], column_index)
    if len(rows) > 1 and (is_table_file or all(len(row) == 2 for row in rows)):
        columns = [_get_column(rows, index) for index in range(max(map(len, rows)))]
        word_columns = [column for column in columns if any(column) and not _is_numeric(column)]
        if word_columns and sum(map(any, columns)) > 1:
            if len(word_columns) == 1 or any(map(_has_notes, word_columns[1:])):
                logger.warning("Only the first column of words in %s was read. The others seem to be notes.", location)
                return word_columns[0]
            logger.warning("Every column of %s was read as words. To read one, give it the header 'word'.", location)
    if rows and _WORD_COLUMN.fullmatch(rows[0][0].lower()):
        logger.warning(
            "The first line of %s, '%s', was read as a word. If it is a header, delete it.", location, rows[0][0]
        )
    return None


def _find_word_column(names: list[str], is_table_file: bool) -> int | None:
    """Return the index of the column of words if `names` are a header, and otherwise `None`."""
    word_indexes = [index for index, name in enumerate(names) if _WORD_COLUMN.fullmatch(name)]
    unknown_indexes = [index for index, name in enumerate(names) if name and not _OTHER_COLUMN.fullmatch(name)]
    has_other_column = len(unknown_indexes) < sum(map(bool, names))
    if word_indexes and (is_table_file or has_other_column):
        return word_indexes[0]
    return unknown_indexes[0] if is_table_file and has_other_column and len(unknown_indexes) == 1 else None


def _is_title(row: list[str]) -> bool:
    cells = list(filter(None, row))
    return len(cells) == 1 and (" " in cells[0] or len(row) > 1)


def _get_column(rows: list[list[str]], index: int) -> list[str]:
    return [row[index] if index < len(row) else "" for row in rows]


def _is_numeric(cells: list[str]) -> bool:
    return all(_NUMBER.fullmatch(cell) for cell in cells if cell)


def _has_notes(cells: list[str]) -> bool:
    """Return whether `cells` have a long phrase, or mostly phrases."""
    word_counts = [len(cell.split()) for cell in cells if cell]
    return max(word_counts) >= _MIN_NOTE_WORD_COUNT or 2 * word_counts.count(1) < len(word_counts)
