"""Bulk transfer: binary COPY into tables, and conversion between NumPy arrays and PostgreSQL's binary array format."""

import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, repeat
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from psycopg.postgres import types
from sqlalchemy import Connection

from eventdb.arrays import Ints, compute_offsets
from eventdb.db.queries import get_driver_connection
from eventdb.db.repository import get_column_type_oids

ElementType: TypeAlias = Literal["int4", "float8"]
"""The PostgreSQL element types that `encode_arrays` and `decode_arrays` support."""

_DTYPE_BY_OID = {
    types[name].oid: np.dtype(dtype)
    for name, dtype in {"int2": ">i2", "int4": ">i4", "int8": ">i8", "float4": ">f4", "float8": ">f8"}.items()
}
_ENCODED_ARRAY_OIDS = {types["int4"].array_oid, types["float8"].array_oid}
_ARRAY_HEADER = struct.Struct(">5i")  # Dimension count, null flag, element OID, length, lower bound.
_COPY_HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)  # Signature, flags, extension length.
_COPY_TRAILER = b"\xff\xff"


def copy_columns(connection: Connection, table: str, columns: Mapping[str, Any]) -> None:
    """Append rows to `table` from column-oriented data.

    Args:
        connection: The database connection.
        table: The table name. It is interpolated into the statement, so it must not be user input.
        columns: The values by column name: a NumPy array, any other iterable, or an `int` or `str` that is repeated in
            every row. The values of an `integer[]` or `double precision[]` column must come from `encode_arrays`.
    """
    column_list = ", ".join(f'"{name}"' for name in columns)
    type_oids = get_column_type_oids(connection, table, column_list)
    is_fixed_width = all(
        isinstance(values, np.ndarray | int) and oid in _DTYPE_BY_OID
        for values, oid in zip(columns.values(), type_oids, strict=True)
    )
    statement = f"COPY {table} ({column_list}) FROM STDIN (FORMAT BINARY)"
    with get_driver_connection(connection).cursor().copy(statement) as stream:
        if is_fixed_width:
            stream.write(_encode_fixed_width_rows(list(columns.values()), type_oids))
        else:
            # An encoded array is declared as bytea, so that psycopg sends its bytes unchanged.
            stream.set_types([types["bytea"].oid if oid in _ENCODED_ARRAY_OIDS else oid for oid in type_oids])
            for row in zip(*map(_to_iterable, columns.values()), strict=False):
                stream.write_row(row)


def copy_rows(
    connection: Connection, table: str, column_names: Sequence[str], rows: Sequence[Sequence[Any]], **constants: int
) -> None:
    """Append `rows` to `table`. Each has a value for each of `column_names`, and `constants` fill further columns."""
    if rows:
        copy_columns(connection, table, dict(zip(column_names, zip(*rows, strict=True), strict=True)) | constants)


def encode_arrays(values: NDArray[Any], offsets: Ints, element_type: ElementType = "int4") -> Iterator[bytes]:
    """Yield each segment of `values` as a binary PostgreSQL array, without creating a Python object per element.

    Args:
        values: The concatenated elements, with shape `(offsets[-1],)`.
        offsets: The segment offsets, with shape `(n_arrays + 1,)`.
        element_type: The PostgreSQL type of the elements.
    """
    oid = types[element_type].oid
    elements = np.empty(len(values), _get_field_dtype(oid))
    elements["size"] = _DTYPE_BY_OID[oid].itemsize
    elements["value"] = values
    buffer, stride = elements.tobytes(), elements.itemsize
    for start, end in pairwise(offsets.tolist()):
        yield _ARRAY_HEADER.pack(1, 0, oid, end - start, 1) + buffer[start * stride : end * stride]


def decode_arrays(arrays: Iterable[bytes], element_type: ElementType = "int4") -> tuple[NDArray[Any], Ints]:
    """Return the concatenated elements of `arrays`, which are results of `array_send()`, and their segment offsets."""
    payloads = [array[_ARRAY_HEADER.size :] for array in arrays]
    elements = np.frombuffer(b"".join(payloads), _get_field_dtype(types[element_type].oid))
    values = elements["value"]
    return values.astype(values.dtype.newbyteorder("=")), compute_offsets(map(len, payloads)) // elements.itemsize


def _get_field_dtype(oid: int) -> np.dtype[Any]:
    """Return the layout of a length-prefixed number, which is the same in an array and in a COPY row."""
    return np.dtype([("size", ">i4"), ("value", _DTYPE_BY_OID[oid])])


def _encode_fixed_width_rows(columns: Sequence[NDArray[Any] | int], type_oids: Sequence[int]) -> bytes:
    """Return a complete binary COPY stream of numeric `columns`, built as one structured array."""
    fields = [(f"field{index}", _get_field_dtype(oid)) for index, oid in enumerate(type_oids)]
    rows = np.empty(np.broadcast(*columns).size, [("field_count", ">i2"), *fields])
    rows["field_count"] = len(columns)
    for (name, dtype), values in zip(fields, columns, strict=True):
        rows[name]["size"] = dtype["value"].itemsize
        rows[name]["value"] = values
    return _COPY_HEADER + rows.tobytes() + _COPY_TRAILER


def _to_iterable(values: Iterable[Any] | int) -> Iterable[Any]:
    if isinstance(values, int | str):
        return repeat(values)
    return values.tolist() if isinstance(values, np.ndarray) else values
