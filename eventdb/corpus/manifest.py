"""The documents that one load has read, and their comparison with the documents of the corpus."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from sqlalchemy import Connection

from eventdb.corpus.revisions import Revision, get_current_revisions
from eventdb.db.queries import execute_sql, fetch_mapping, format_int_array, load_statements
from eventdb.documents import Document
from eventdb.formats.inventory import Inventory, is_file_location

_SQL = load_statements(__package__, "manifest.sql")


class Entry(NamedTuple):
    """The content hash and the file of a document that the load has accepted."""

    digest: str
    source: str


class Manifest:
    """The entries of the load `load_id` into the corpus `corpus_id`, by document id. A connection has one at a time."""

    def __init__(self, connection: Connection, corpus_id: int, load_id: int) -> None:
        self._connection = connection
        self._corpus_id = corpus_id
        self._load_id = load_id
        execute_sql(connection, _SQL["reset_manifest"])

    def get_entries(self, names: Sequence[str]) -> dict[str, Entry]:
        """Return the entries that exist among `names`."""
        rows = execute_sql(self._connection, _SQL["select_entries"], names=list(names))
        return {name: Entry(digest, source) for name, digest, source in rows}

    def add_entries(self, entry_by_name: Mapping[str, Entry]) -> None:
        """Add entries in order. For an existing name, only the source changes."""
        execute_sql(
            self._connection,
            _SQL["upsert_entries"],
            names=list(entry_by_name),
            digests=[entry.digest for entry in entry_by_name.values()],
            sources=[entry.source for entry in entry_by_name.values()],
        )

    def remove_entry(self, name: str) -> None:
        """Remove the entry `name`."""
        execute_sql(self._connection, _SQL["delete_entry"], name=name)

    def list_document_ids(self) -> dict[int, bool]:
        """Return the id of the current revision of each entry, in input order, and whether this load stored it."""
        sql = _SQL["select_document_ids"]
        return fetch_mapping(self._connection, sql, corpus_id=self._corpus_id, load_id=self._load_id)

    def find_unread_revisions(self, documents: Sequence[Document]) -> dict[str, list[Revision]]:
        """Return, by text, the current revisions that have the text of one of `documents` and have no entry."""
        text_by_hash = {
            hashlib.md5(document.text.encode(), usedforsecurity=False).hexdigest(): document.text
            for document in documents
        }
        sql = _SQL["select_unread_with_text"]
        rows = execute_sql(self._connection, sql, corpus_id=self._corpus_id, text_hashes=list(text_by_hash)).all()
        revision_by_name = get_current_revisions(self._connection, self._corpus_id, [name for _, name in rows])
        revisions_by_text = defaultdict(list)
        for text_hash, name in rows:
            if revision := revision_by_name.get(name):
                revisions_by_text[text_by_hash[text_hash]].append(revision)
        return revisions_by_text

    def update_locations(self, inventory: Inventory, *, may_replace: bool) -> None:
        """Assign each document to the file that it was read from, if its recorded file no longer has it."""
        execute_sql(self._connection, _SQL["analyze_manifest"])
        ids_by_location = fetch_mapping(self._connection, _SQL["select_relocated"], corpus_id=self._corpus_id)
        document_ids = format_int_array(
            document_id
            for location, ids in ids_by_location.items()
            if may_replace
            or not is_file_location(location)
            or inventory.is_fully_read(location)
            or inventory.is_missing(location)
            for document_id in ids
        )
        execute_sql(self._connection, _SQL["update_locations"], document_ids=document_ids, may_replace=may_replace)

    def list_missing_names(self, inventory: Inventory) -> list[str]:
        """Return the documents that came from the paths in `inventory`, and are no longer there."""
        if not inventory.containers and not inventory.read_files:
            return []
        containers = inventory.containers
        names_by_location = fetch_mapping(
            self._connection,
            _SQL["select_unread"],
            corpus_id=self._corpus_id,
            load_id=self._load_id,
            files=[file for file in inventory.read_files if containers.isdisjoint(_list_parents(file))],
            prefixes=[f"{path.rstrip('/')}/" for path in containers if containers.isdisjoint(_list_parents(path))],
        )
        return [
            name for location, names in names_by_location.items() if inventory.is_fully_read(location) for name in names
        ]


def _list_parents(location: str) -> list[str]:
    return list(map(str, PurePosixPath(location).parents))
