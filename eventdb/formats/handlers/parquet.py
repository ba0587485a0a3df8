"""Parquet. A row is a record, as in JSONL, or a row of one of the layouts of CSV."""

import json
import pickle
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from eventdb.documents import Document, Problem
from eventdb.files import create_spool_file
from eventdb.formats.binary import MEGABYTE, check_size, convert_library_errors, open_seekable
from eventdb.formats.destination import Destination
from eventdb.formats.handlers.table import tabulate_documents
from eventdb.formats.handlers.typed_tables import NumberedRecords, convert_to_json, format_text_cell, parse_table
from eventdb.formats.sink import open_output
from eventdb.formats.source import Source, UnreadableError
from eventdb.formats.tools import token_lists
from eventdb.remedies import Option, Remedy

MAX_FILE_SIZE = 100_000 * MEGABYTE
MAX_ROW_GROUP_SIZE = 4000 * MEGABYTE

_READ_BATCH_ROW_COUNT = 256
_WRITE_BATCH_ROW_COUNT = 1000
_ROW_GROUP_SIZE = 32 * MEGABYTE
_INT64_LIMIT = 2**63
_ARROW_TYPES = {bool: pa.bool_(), float: pa.float64(), str: pa.string(), bytes: pa.binary(), date: pa.date32()}
_EVENT_COLUMN_TYPES = {
    **dict.fromkeys(("mention_id", "version", "start_char", "end_char"), pa.int64()),
    **dict.fromkeys(("score", "factuality_score"), pa.float64()),
    **dict.fromkeys(("document_date", "date_start", "date_end"), pa.date32()),
}


def read_documents(source: Source) -> Iterator[Document | Problem]:
    """Yield the documents of `source`, which is read in batches of rows."""
    with open_seekable(source, MAX_FILE_SIZE) as stream:
        with convert_library_errors(source):
            file = parquet.ParquetFile(stream, buffer_size=MEGABYTE, pre_buffer=False, page_checksum_verification=True)
            columns = file.schema_arrow.names
            for index in range(file.num_row_groups):
                check_size(file.metadata.row_group(index).total_byte_size, MAX_ROW_GROUP_SIZE, "a row group")
        text_field = source.options.text_field
        text_columns = {text_field, text_field.partition(".")[0], *(token_lists.KEYS if text_field == "text" else ())}
        if text_columns.isdisjoint(columns):
            raise UnreadableError(
                f"the file has no column '{text_field}' (its columns are {', '.join(columns)})",
                remedy=Remedy("Specify the column with ", Option("text_field"), "."),
            )
        yield from parse_table(source, columns, _read_records(source, file))


def write_documents(documents: Iterable[Document], destination: Destination) -> None:
    """Write a file with the rows and columns of CSV."""
    write_rows(*tabulate_documents(documents, destination), destination.get_path(), _EVENT_COLUMN_TYPES)


def write_rows(
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    output: Path,
    default_types: Mapping[str, Any] | None = None,
) -> None:
    """Write `rows`, with the type for each column that fits all its values.

    The schema precedes the data, and the last row can change it, so the rows are spooled to disk first.

    Args:
        columns: The column names.
        rows: The values of each row.
        output: The file.
        default_types: The Arrow types of columns that have only nulls, by name. The default is a string.
    """
    remaining_rows, batch_count = iter(rows), 0
    value_types: list[set[Any]] = [set() for _ in columns]
    with open_output(output) as stream, create_spool_file(output) as spool:
        while batch := list(islice(remaining_rows, _WRITE_BATCH_ROW_COUNT)):
            batch_columns = list(zip(*batch, strict=True))
            for types, values in zip(value_types, batch_columns, strict=True):
                types.update(_get_arrow_type(value) for value in values if value is not None)
            pickle.dump(batch_columns, spool)
            batch_count += 1
        schema = pa.schema(
            (name, _unify_types(types) if types else (default_types or {}).get(name, pa.string()))
            for name, types in zip(columns, value_types, strict=True)
        )
        spool.seek(0)
        with parquet.ParquetWriter(stream, schema, compression="zstd", write_page_checksum=True) as writer:
            batches = []
            for batch_number in range(1, batch_count + 1):
                batches.append(
                    pa.record_batch(list(map(_create_array, pickle.load(spool), schema.types)), schema=schema)
                )
                if batch_number == batch_count or sum(batch.nbytes for batch in batches) >= _ROW_GROUP_SIZE:
                    writer.write_table(pa.Table.from_batches(batches))
                    batches = []


def _read_records(source: Source, file: Any) -> NumberedRecords:
    row_number, text_field = 0, source.options.text_field
    with convert_library_errors(source):
        tag_names_by_column = _read_tag_names(file.schema_arrow)
        for batch in file.iter_batches(_READ_BATCH_ROW_COUNT, use_threads=False):
            # Python has no nanoseconds, which pandas writes by default.
            schema = pa.schema(field.with_type(_remove_nanoseconds(field.type)) for field in batch.schema)
            for record in batch.cast(schema, safe=False).to_pylist(maps_as_pydicts="lossy"):
                row_number += 1
                if isinstance(text := record.get(text_field, ""), bytes | None):  # Some writers omit the UTF-8 type.
                    record[text_field] = (text or b"").decode(source.options.resolve_codec())
                for column, names in tag_names_by_column.items():
                    record[column] = [names.get(tag, tag) for tag in record[column] or ()]
                yield row_number, convert_to_json(record)


def _read_tag_names(schema: Any) -> dict[str, dict[int, str]]:
    """Return the name of each integer tag, by column, from the metadata that Hugging Face datasets write."""
    names_by_column = {}
    with suppress(ValueError, LookupError, TypeError, AttributeError):  # The metadata is absent or malformed.
        for column, feature in json.loads(schema.metadata[b"huggingface"])["info"]["features"].items():
            match feature:
                case {"feature": {"names": list(names)}} | [{"names": list(names)}] if column in schema.names:
                    names_by_column[column] = dict(enumerate(names))
    return names_by_column


def _remove_nanoseconds(arrow_type: Any) -> Any:
    if pa.types.is_timestamp(arrow_type):
        return pa.timestamp("us", arrow_type.tz)
    if pa.types.is_struct(arrow_type):
        return pa.struct([field.with_type(_remove_nanoseconds(field.type)) for field in arrow_type])
    return pa.list_(_remove_nanoseconds(arrow_type.value_type)) if pa.types.is_list(arrow_type) else arrow_type


def _get_arrow_type(value: Any) -> Any:
    """Return the type that holds `value`. A string stands for any value that has no better type."""
    if type(value) in _ARROW_TYPES:
        return _ARROW_TYPES[type(value)]
    if isinstance(value, Decimal) and not (value.is_finite() and int(value.as_tuple().exponent) >= 0):
        return pa.float64()
    if isinstance(value, int | Decimal):
        return pa.int64() if abs(int(value)) < _INT64_LIMIT else pa.string()
    if isinstance(value, datetime):
        return pa.timestamp("us", "UTC" if value.tzinfo else None)
    if isinstance(value, list) and set(map(type, value)) in ({str}, {float}, {int}):
        item_types = set(map(_get_arrow_type, value))
        if item_types == {pa.int64() if isinstance(value[0], int) else _ARROW_TYPES[type(value[0])]}:
            return pa.list_(item_types.pop())
    return pa.null() if value == [] else pa.string()


def _unify_types(types: set[Any]) -> Any:
    if pa.null() in types and len(types) == 2 and any(map(pa.types.is_list, types)):  # An empty list fits any list.
        return next(filter(pa.types.is_list, types))
    if types == {pa.int64(), pa.float64()}:
        return pa.float64()
    return next(iter(types)) if len(types) == 1 and pa.null() not in types else pa.string()


def _create_array(values: Sequence[Any], arrow_type: Any) -> Any:
    converters: dict[Any, Any] = {pa.string(): format_text_cell, pa.int64(): int, pa.float64(): float}
    if convert := converters.get(arrow_type):
        values = [None if value is None else convert(value) for value in values]
    return pa.array(values, arrow_type)
