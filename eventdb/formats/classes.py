"""The seeds of several classes: a TOML file of lists, or a table of labels and seeds."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from eventdb.errors import InputError
from eventdb.formats.delimited import normalize_column_name
from eventdb.formats.discovery import split_suffix
from eventdb.formats.words import read_table_rows, read_text_file, read_words
from eventdb.parsing.passages import normalize_text
from eventdb.remedies import Remedy

ClassSeeds: TypeAlias = str | Path | Mapping[str, Iterable[str]]
"""The path of a file of classes, or the seeds by the name of their class."""

_LABEL_COLUMN = re.compile(r"(event[ _-]?)?(label|class|type|category)(e?s)?")
_SEED_COLUMN = re.compile(r"(seed[ _-]?)?(seed|word|term|lemma|keyword|trigger)s?[ _-]?\d*")
_TOML_LINE = re.compile(r"""^\s*(?:"[^"\n]*"|[^\n,;\t#=]+)\s*=""", re.MULTILINE)
_TOML_REMEDY = Remedy('Write each class as NAME = ["seed", "another seed"].')


def read_classes(
    classes: ClassSeeds | Iterable[tuple[str, Iterable[str]]], encoding: str | None = None
) -> list[tuple[str, tuple[str, ...]]]:
    """Return the name and the distinct lower-case seeds of each class, sorted. Names that differ in case are one class.

    Raises:
        InputError: The file is missing or malformed, or a class has no seeds.
    """
    pairs: Iterable[tuple[str, Any]]
    if isinstance(classes, str | Path):
        pairs = _read_file(classes, encoding)
    else:
        pairs = classes.items() if isinstance(classes, Mapping) else classes
    label_by_key: dict[str, str] = {}
    cells_by_label: dict[str, list[str]] = {}
    for name, words in pairs:
        cells = [words] if isinstance(words, str) else words
        if not isinstance(cells, Iterable) or isinstance(cells, Mapping):
            raise InputError(f"The seeds of the class {name} are not a list of words.", _TOML_REMEDY)
        label = normalize_text(name)
        cells_by_label.setdefault(label_by_key.setdefault(label.upper(), label), []).extend(map(str, cells))
    if not cells_by_label:
        raise InputError("There are no classes.", _TOML_REMEDY)
    if empty_labels := [label for label, cells in cells_by_label.items() if not "".join(cells).strip()]:
        raise InputError(f"The class {', '.join(empty_labels)} has no seeds.", Remedy("Add some, or remove the class."))
    return sorted((label, read_words(cells)) for label, cells in cells_by_label.items())


def _read_file(path: str | Path, encoding: str | None) -> list[tuple[str, Any]]:
    suffix = split_suffix(Path(path).name or "file")[1]
    if suffix not in (".xlsx", ".csv", ".tsv", ".tab"):
        content = read_text_file(path, encoding)
        if suffix == ".toml" or _TOML_LINE.search(content):
            return _parse_toml(content, path)
    return _parse_table(read_table_rows(path, encoding), path)


def _parse_toml(content: str, path: str | Path) -> list[tuple[str, Any]]:
    try:
        values = tomllib.loads(content)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.", _TOML_REMEDY) from None
    first_value = next(iter(values.values()), None)
    is_one_table = len(values) == 1 and isinstance(first_value, dict) and "classes" in values
    return list((values["classes"] if is_one_table else values).items())


def _parse_table(all_rows: list[list[str]], path: str | Path) -> list[tuple[str, list[str]]]:
    """Read a label and seeds from each row. Without a header, the label comes first and every other cell is a seed."""
    rows = [row for row in all_rows if any(map(str.strip, row))]
    label_index, seed_columns = 0, slice(1, None)
    for header_index, row in enumerate(rows[:5]):
        names = list(map(normalize_column_name, row))
        label_indices, seed_indices = (
            [index for index, name in enumerate(names) if pattern.fullmatch(name)]
            for pattern in (_LABEL_COLUMN, _SEED_COLUMN)
        )
        if label_indices and seed_indices:
            # In "label,seeds", a row may continue with further seeds.
            last_index = seed_indices[0]
            while last_index + 1 in seed_indices:  # "seed 1,seed 2"
                last_index += 1
            end = None if last_index == len(names) - 1 else last_index + 1
            label_index, seed_columns, rows = label_indices[0], slice(seed_indices[0], end), rows[header_index + 1 :]
            break
    else:
        _require_label_column_first(rows, path)
    pairs: list[tuple[str, list[str]]] = []
    for row in rows:
        # A spreadsheet with merged cells has the label only in the first row of its class.
        label = "".join(row[label_index : label_index + 1]).strip() or (pairs[-1][0] if pairs else "")
        if not label:
            raise InputError(f"{path}: the first seed has no label.", Remedy("Fill in its class."))
        pairs.append((label, row[seed_columns]))
    return pairs


def _require_label_column_first(rows: list[list[str]], path: str | Path) -> None:
    remedy = Remedy("Write a table with the header label,seed and a row for each seed.")
    if rows and all(len(row) < 2 for row in rows):
        raise InputError(f"{path} has one column, but a table of classes needs a label and a seed.", remedy)
    if len(rows) < 2:
        return
    first_cell, first_name = rows[0][0], normalize_column_name(rows[0][0])
    has_header_name = _LABEL_COLUMN.fullmatch(first_name) or (
        not first_cell.isupper() and any(_SEED_COLUMN.fullmatch(normalize_column_name(cell)) for cell in rows[0])
    )
    if has_header_name and rows[1][0].strip() not in ("", first_cell.strip()):
        raise InputError(f"{path} appears to have a header, but it does not name both columns.", remedy)
    for is_heading in (str.isupper, str.istitle):
        if all(map(is_heading, filter(None, rows[0]))) and rows[1][0] and not any(map(is_heading, rows[1])):
            raise InputError(f"{path} appears to have a column for each class.", remedy)
    if all(len(row) == 2 for row in rows):
        first_counts, second_counts = (Counter(row[index].strip() for row in rows) for index in (0, 1))
        if len(second_counts) < len(first_counts) == len(rows):
            raise InputError(f"{path} has no header, and its labels appear to be in the second column.", remedy)
