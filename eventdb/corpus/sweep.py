"""Garbage collection of the vocabulary. Packed parses and count vectors have no foreign keys, so they are scanned."""

from collections.abc import Iterable, Iterator

import numpy as np
from sqlalchemy import Connection

from eventdb import progress
from eventdb.arrays import Ints
from eventdb.corpus.parses import batch_document_ids, read_word_ids
from eventdb.db.copy import decode_arrays
from eventdb.db.queries import (
    execute_sql,
    fetch_binary_rows,
    fetch_column,
    fetch_scalar,
    format_int_array,
    load_statements,
)
from eventdb.db.repository import begin_maintenance

_SQL = load_statements(__package__, "sweep.sql")
_SCAN_TOKEN_COUNT = 2_000_000


def delete_unused_vocabulary(connection: Connection) -> None:
    """Delete the words, terms and features that no document, count or version uses. This reads every stored parse."""
    begin_maintenance(connection)
    with progress.start_task("Erasing unused words"):
        document_ids = fetch_column(connection, _SQL["select_document_ids"])
        batches = batch_document_ids(connection, document_ids, _SCAN_TOKEN_COUNT)
        _delete_other_rows(connection, "words", (read_word_ids(connection, batch)[0] for batch in batches))
        _delete_other_rows(connection, "features", _scan_feature_ids(connection))
        execute_sql(connection, _SQL["delete_unused_terms"])
        execute_sql(connection, _SQL["finish_sweep"])


def _scan_feature_ids(connection: Connection) -> Iterator[Ints]:
    """Yield the ids of the features in use. A snapshot that was not imported has only those of its segments."""
    for table, column, group_id in execute_sql(connection, _SQL["select_vector_groups"]).all():
        rows = fetch_binary_rows(connection, _SQL["select_feature_ids"].format(table=table, column=column), id=group_id)
        yield decode_arrays(encoded_ids for (encoded_ids,) in rows)[0]
    yield np.array(fetch_column(connection, _SQL["select_weighted_feature_ids"]), np.int64)


def _delete_other_rows(connection: Connection, table: str, used_id_batches: Iterable[Ints]) -> None:
    is_used = np.zeros(fetch_scalar(connection, _SQL["select_max_id"].format(table=table)) + 1, bool)
    for used_ids in used_id_batches:
        is_used[used_ids] = True
    unused_ids = format_int_array(np.flatnonzero(~is_used).tolist())
    execute_sql(connection, _SQL["delete_ids"].format(table=table), ids=unused_ids)
