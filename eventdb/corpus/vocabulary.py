"""Database ids of words, relations, terms and features, which all corpora share."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from sqlalchemy import Connection

from eventdb.arrays import Ints
from eventdb.db.copy import copy_columns
from eventdb.db.queries import execute_sql, fetch_scalar, load_statements

MAX_CACHE_GENERATION_KEYS = 200_000

Key: TypeAlias = str | tuple[str, ...]
"""A string for a table with one key column, and otherwise a tuple with a string for each."""

_SQL = load_statements(__package__, "vocabulary.sql")


class IdCache:
    """The ids of the rows of one table, by key. A row is inserted when its key is first requested.

    Discard the cache after a rollback, because it may hold ids of rows that no longer exist. A caller that may request
    new keys must hold `Lock.WRITE`, or two transactions could insert the same key.

    Args:
        table: The table name.
        key_columns: The columns of its unique key.
    """

    def __init__(self, table: str, *key_columns: str) -> None:
        self._table = table
        self._key_columns = key_columns
        # Two generations bound the memory: a key is evicted if it was not requested during the last one.
        self._current_ids: dict[Key, int] = {}
        self._previous_ids: dict[Key, int] = {}

    def get_ids(self, connection: Connection, *batches: Sequence[Key]) -> list[Ints]:
        """Return an array of ids, with shape `(len(batch),)`, for each of the `batches` of keys."""
        if len(self._current_ids) > MAX_CACHE_GENERATION_KEYS:
            self._current_ids, self._previous_ids = {}, self._current_ids
        current_ids, previous_ids = self._current_ids, self._previous_ids
        missing_keys = {key for batch in batches for key in batch if key not in current_ids}
        current_ids.update({key: previous_ids[key] for key in missing_keys if key in previous_ids})
        if uncached_keys := sorted(key for key in missing_keys if key not in previous_ids):
            current_ids.update(zip(uncached_keys, self._get_or_create_ids(connection, uncached_keys), strict=True))
        return [np.array([current_ids[key] for key in batch], np.int64) for batch in batches]

    def _get_or_create_ids(self, connection: Connection, keys: Sequence[Key]) -> list[int]:
        template_values = {
            "table": self._table,
            "columns": ", ".join(self._key_columns),
            "key_condition": " AND ".join(f"t.{column} = k.{column}" for column in self._key_columns),
        }
        execute_sql(connection, _SQL["reset_keys"].format_map(template_values))
        column_values = zip(*keys, strict=True) if len(self._key_columns) > 1 else [keys]
        columns = {"key_index": range(len(keys)), **dict(zip(self._key_columns, column_values, strict=True))}
        copy_columns(connection, f"{self._table}_keys", columns)
        return list(fetch_scalar(connection, _SQL["get_or_create_ids"].format_map(template_values)))


class Vocabulary:
    """An `IdCache` for each of the tables `words`, `relations`, `terms` and `features`."""

    def __init__(self) -> None:
        self._generation = None
        self._create_caches()

    def discard_stale_ids(self, connection: Connection) -> None:
        """Empty the caches if rows have been deleted. Call this in each transaction, after acquiring `Lock.WRITE`."""
        generation = fetch_scalar(connection, _SQL["select_generation"])
        if generation != self._generation:
            self._generation = generation
            self._create_caches()

    def _create_caches(self) -> None:
        self.words = IdCache("words", "form", "lemma", "pos", "tag")
        self.relations = IdCache("relations", "name")
        self.terms = IdCache("terms", "term")
        self.features = IdCache("features", "role", "relation", "other")
