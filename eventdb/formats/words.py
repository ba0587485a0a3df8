"""Word lists: seed lists and baseline lexicons."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from eventdb.errors import InputError
from eventdb.formats.compression import describe_read_error
from eventdb.formats.discovery import open_sources, split_suffix
from eventdb.formats.reader import READ_ERRORS
from eventdb.formats.source import ReadOptions, Source, UnreadableError
from eventdb.formats.word_table import select_word_cells, split_rows
from eventdb.parsing.passages import normalize_text
from eventdb.remedies import Remedy

WordList: TypeAlias = str | Path | Iterable[str]
"""The path of a file with one word on each line, or the lines themselves."""

_WORD_SEPARATOR = re.compile("[,;\t]")
_NOMLEX_ENTRY = re.compile(r':ORTH\s+"([^"]+)"((?:(?!:ORTH).)*)', re.DOTALL)
_NOMLEX_ACTION_TYPE = re.compile(r":NOM-TYPE[^:]*VERB-NOM")


def read_words(words: WordList, encoding: str | None = None) -> tuple[str, ...]:
    """Return the distinct words of a list, lower-cased and sorted.

    Args:
        words: The list. Commas, semicolons and tabs also separate words, and `#` starts a comment. If the file is a
            table with a header or notes, only its column of words is read.
        encoding: The file's encoding, or `None` for UTF-8.

    Raises:
        InputError: The list is empty, or its file is missing or unreadable.
    """
    lines = _read_word_lines(words, encoding) if isinstance(words, str | Path) else words
    cells = (cell for line in lines for cell in _WORD_SEPARATOR.split(line.partition("#")[0]))
    distinct_words = {normalize_text(cell).strip("\"' ").lower() for cell in cells} - {""}
    if not distinct_words:
        description = f"The word list {words}" if isinstance(words, str | Path) else "The word list"
        raise InputError(f"{description} is empty.", Remedy("Write one word on each line."))
    return tuple(sorted(distinct_words))


def read_text_file(path: str | Path, encoding: str | None = None) -> str:
    """Return the decompressed content of the file at `path`, decoded with `encoding` (by default UTF-8).

    Raises:
        InputError: The file is missing, undecodable or too long.
    """
    with _open_file(path, encoding) as source:
        return source.read_text()


def read_baseline(path: str | Path) -> Sequence[str]:
    """Return the sorted words of the word list at `path` or, if it is NOMLEX, the nouns that denote a verb's action."""
    content = read_text_file(path)
    if ":NOM-TYPE" not in content:
        return read_words(content.splitlines())
    entries = _NOMLEX_ENTRY.findall(content)
    return sorted({noun.lower() for noun, properties in entries if _NOMLEX_ACTION_TYPE.search(properties)})


def read_table_rows(path: str | Path, encoding: str | None) -> list[list[str]]:
    """Return the cells of a delimited file, or of a workbook's first sheet. Raises `InputError` if it is unreadable."""
    if _get_suffix(path) != ".xlsx":
        return split_rows(read_text_file(path, encoding).splitlines())
    from eventdb.formats.handlers.xlsx import read_sheets

    with _open_file(path, encoding) as source:
        first_sheet = next(read_sheets(source), None)
        return [list(map(str, row)) for row in first_sheet.rows] if first_sheet else []


def _read_word_lines(path: str | Path, encoding: str | None) -> list[str]:
    suffix = _get_suffix(path)
    if suffix == ".xlsx":
        rows = read_table_rows(path, encoding)
        lines = ["\t".join(row) for row in rows]
    else:
        lines = read_text_file(path, encoding).splitlines()
        rows = split_rows(lines)
    cells = select_word_cells(rows, str(path), is_table_file=suffix in (".csv", ".tsv", ".tab", ".xlsx"))
    return lines if cells is None else cells


def _get_suffix(path: str | Path) -> str:
    return split_suffix(Path(path).name or "file")[1]


@contextmanager
def _open_file(path: str | Path, encoding: str | None) -> Iterator[Source]:
    """Yield the source at `path`, and convert each error in reading it to `InputError`."""
    if not Path(path).exists() or Path(path).is_dir():
        raise InputError(f"No such file: {path}.", Remedy("Check the path."))
    try:
        with open_sources(path, ReadOptions(encoding=encoding), Counter()) as sources:
            try:
                yield sources[0]
            except UnreadableError as error:
                raise sources[0].create_problem(error).to_error() from None
    except READ_ERRORS as error:
        raise InputError(f"{path}: {describe_read_error(error)}.") from None
