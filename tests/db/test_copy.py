"""Binary COPY, and the binary array format."""

import numpy as np
import pytest

from eventdb.db.copy import copy_columns, decode_arrays, encode_arrays
from eventdb.db.queries import execute_sql, fetch_column


@pytest.fixture
def connection(empty_db):
    with empty_db.connection() as connection:
        yield connection


def test_fixed_width_columns_round_trip(connection):
    execute_sql(connection, "CREATE TEMP TABLE target (a smallint, b integer, c bigint, d real, e float8)")
    halves = np.array([0.5, -1.5])
    copy_columns(connection, "target", {"a": 7, "b": np.array([1, -2]), "c": 2**40, "d": halves, "e": halves})
    assert execute_sql(connection, "TABLE target").all() == [(7, 1, 2**40, 0.5, 0.5), (7, -2, 2**40, -1.5, -1.5)]


@pytest.mark.parametrize("element_type", ["int4", "float8"])
def test_arrays_round_trip(connection, element_type):
    execute_sql(connection, f"CREATE TEMP TABLE target (name text, elements {element_type}[])")
    arrays = encode_arrays(np.array([1, -2, 3]), np.array([0, 2, 2, 3]), element_type)
    copy_columns(connection, "target", {"name": "a", "elements": arrays})
    assert execute_sql(connection, "TABLE target").all() == [("a", [1, -2]), ("a", []), ("a", [3])]
    values, offsets = decode_arrays(fetch_column(connection, "SELECT array_send(elements) FROM target"), element_type)
    assert values.tolist() == [1, -2, 3]
    assert offsets.tolist() == [0, 2, 2, 3]
