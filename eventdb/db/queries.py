"""Execution of textual SQL with `:name` parameters, and the loader of `.sql` files."""

import re
from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import Any, TypeVar

import psycopg
from psycopg.types.json import Jsonb
from sqlalchemy import Connection, CursorResult, text

from eventdb.rows import Rows

RecordT = TypeVar("RecordT")


def load_statements(package: str, file_name: str) -> Mapping[str, str]:
    """Return the statements of a package's `.sql` file by name. Each starts with a line `-- name: NAME`.

    Comments are removed, so a parameter that a comment mentions is not bound.
    """
    parts = re.split(r"^-- name: (\w+)\n", files(package).joinpath(file_name).read_text("utf-8"), flags=re.M)
    return {name: re.sub(r"--.*", "", body) for name, body in zip(parts[1::2], parts[2::2], strict=True)}


def get_driver_connection(connection: Connection) -> psycopg.Connection[Any]:
    """Return the psycopg connection that `connection` wraps."""
    driver_connection = connection.connection.driver_connection
    assert isinstance(driver_connection, psycopg.Connection)
    return driver_connection


def execute_sql(connection: Connection, sql: str, /, **parameters: Any) -> "CursorResult[*tuple[Any, ...]]":
    """Execute `sql` with the given `:name` parameters."""
    return connection.execute(text(sql), parameters)


def fetch_scalar(connection: Connection, sql: str, /, **parameters: Any) -> Any:
    """Return the first column of the first row, or `None` if there is no row."""
    return execute_sql(connection, sql, **parameters).scalar()


def fetch_column(connection: Connection, sql: str, /, **parameters: Any) -> list[Any]:
    """Return the first column of every row."""
    return list(execute_sql(connection, sql, **parameters).scalars())


def fetch_mapping(connection: Connection, sql: str, /, **parameters: Any) -> dict[Any, Any]:
    """Return a dictionary from the first column to the second."""
    return {row[0]: row[1] for row in execute_sql(connection, sql, **parameters).all()}


def fetch_record(connection: Connection, record_type: type[RecordT], sql: str, /, **parameters: Any) -> RecordT | None:
    """Return the first row as a `record_type`, which takes the columns by keyword, or `None` if there is no row."""
    row = execute_sql(connection, sql, **parameters).mappings().first()
    return None if row is None else record_type(**row)


def fetch_rows(connection: Connection, sql: str, /, **parameters: Any) -> Rows[Any]:
    """Return every row as a dictionary. The caller's return type declares the keys."""
    result = execute_sql(connection, sql, **parameters)
    return Rows(map(dict, result.mappings()), list(result.keys()))


def fetch_binary_rows(connection: Connection, sql: str, /, **parameters: Any) -> list[tuple[Any, ...]]:
    """Return every row as a tuple, over the binary protocol. The text protocol sends `bytea` as hexadecimal."""
    statement = str(text(sql).compile(connection)).encode()
    return get_driver_connection(connection).execute(statement, parameters, binary=True).fetchall()


def format_int_array(integers: Iterable[int]) -> str:
    """Return an array literal for use as a parameter, which takes the type of the column that it is compared with.

    A Python list may be sent as `smallint[]`, and PostgreSQL hashes `= ANY` only when the types are equal.
    """
    return f"{{{','.join(map(str, integers))}}}"


def to_jsonb(value: object) -> Jsonb | None:
    """Wrap `value` for use as a `jsonb` parameter. `None` becomes SQL's NULL, not JSON's."""
    return None if value is None else Jsonb(value)
