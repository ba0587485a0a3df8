"""Removal of documents and corpora. No function commits."""

import logging
from collections.abc import Sequence

from sqlalchemy import Connection

from eventdb.corpus.records import CorpusRecord
from eventdb.corpus.repository import delete_unused_snapshots, list_dependent_versions
from eventdb.corpus.segments import erase_from_segments, update_segments
from eventdb.corpus.sweep import delete_unused_vocabulary
from eventdb.db.queries import execute_sql, fetch_column, fetch_mapping, format_int_array, load_statements
from eventdb.db.repository import Lock, acquire_lock, begin_maintenance
from eventdb.errors import InputError, NotFoundError, UsageError
from eventdb.remedies import Command, Option, Remedy

logger = logging.getLogger(__name__)

_SQL = load_statements(__package__, "deletion.sql")
_MAX_LISTED_NAMES = 5


def delete_documents(connection: Connection, corpus: CorpusRecord, names: Sequence[str]) -> None:
    """Remove the documents `names` from `corpus` and its subsets, with their counts and mentions.

    Their revisions remain stored, so the versions that pin them are unaffected.

    Raises:
        NotFoundError: `corpus` has no current document with one of the `names`.
        UsageError: `corpus` is a subset.
    """
    if not names:
        return
    document_ids = format_int_array(_lock_revision_ids(connection, corpus, names, include_deleted=False))
    execute_sql(connection, _SQL["retire_revisions"], document_ids=document_ids)
    execute_sql(connection, _SQL["delete_taggings"], document_ids=document_ids)
    for corpus_id in (corpus.id, *fetch_column(connection, _SQL["delete_subset_members"], document_ids=document_ids)):
        update_segments(connection, corpus_id, ["common"])


def purge_documents(connection: Connection, corpus: CorpusRecord, names: Sequence[str]) -> None:
    """Erase every revision of the documents `names`, deleted or not, and the vocabulary that only they used.

    Raises:
        InputError: A version pins one of the revisions.
        NotFoundError: `corpus` has no revision with one of the `names`.
        UsageError: `corpus` is a subset.
    """
    revision_ids = _lock_revision_ids(connection, corpus, names, include_deleted=True)
    document_ids = format_int_array(revision_ids)
    execute_sql(connection, _SQL["lock_revisions"], document_ids=document_ids)
    delete_unused_snapshots(connection)
    if pins := execute_sql(connection, _SQL["select_pins"], document_ids=document_ids).all():
        pinned_names = _format_names(sorted({name for name, _, _ in pins}))
        if versions := tuple(dict.fromkeys(version for _, version, _ in pins if version)):
            raise InputError(
                f"Nothing was erased, because {', '.join(versions)} {'was' if len(versions) == 1 else 'were'} built "
                f"on {pinned_names}.",
                Remedy("First run ", Command("models delete", versions), ", or omit ", Option("purge"), "."),
            )
        raise InputError(f"A running command is using {pinned_names}.", Remedy("Retry when it has finished."))
    if copies := fetch_column(connection, _SQL["select_copies"], document_ids=document_ids):
        logger.warning("The same text remains in other documents, current or deleted: %s.", _format_names(copies))
    erase_from_segments(connection, revision_ids)
    execute_sql(connection, _SQL["delete_subset_members"], document_ids=document_ids)
    execute_sql(connection, _SQL["delete_revisions"], document_ids=document_ids)
    delete_unused_vocabulary(connection)


def delete_corpus(connection: Connection, corpus: CorpusRecord) -> None:
    """Erase `corpus` with its documents and mentions, and the vocabulary that only it used.

    Raises:
        InputError: A version or a subset depends on it.
    """
    acquire_lock(connection, Lock.WRITE)
    if versions := list_dependent_versions(connection, corpus):
        raise InputError(
            f"The corpus '{corpus.name}' is an input of {', '.join(versions)}.",
            Remedy("Delete those first, with ", Command("models delete", tuple(versions)), "."),
        )
    if subsets := fetch_column(connection, _SQL["select_subset_names"], corpus_id=corpus.id):
        raise InputError(
            f"The corpus '{corpus.name}' has subsets.", Remedy(f"Delete those first: {', '.join(subsets)}.")
        )
    delete_unused_snapshots(connection)
    execute_sql(connection, _SQL["delete_corpus"], corpus_id=corpus.id)
    if corpus.kind != "subset":  # The text of a subset remains in its parent.
        delete_unused_vocabulary(connection)


def _lock_revision_ids(
    connection: Connection, corpus: CorpusRecord, names: Sequence[str], *, include_deleted: bool
) -> list[int]:
    """Begin maintenance, and return the ids of all revisions of the documents `names`."""
    if corpus.kind == "subset":
        raise UsageError(
            f"'{corpus.name}' is a subset, which has no documents of its own.",
            Remedy("Delete them from the corpus that they were loaded into, which also removes them from its subsets."),
        )
    begin_maintenance(connection)
    ids_by_name = fetch_mapping(
        connection, _SQL["select_revision_ids"], corpus_id=corpus.id, names=list(names), include_deleted=include_deleted
    )
    if unknown_names := [name for name in names if name not in ids_by_name]:
        raise NotFoundError(
            f"Nothing was deleted, because '{corpus.name}' has no document {_format_names(unknown_names)}.",
            Remedy("See ", Command("documents list"), "."),
        )
    return [document_id for ids in ids_by_name.values() for document_id in ids]


def _format_names(names: Sequence[str]) -> str:
    remainder = f" and {len(names) - _MAX_LISTED_NAMES:,} more" if len(names) > _MAX_LISTED_NAMES else ""
    return ", ".join(f"'{name}'" for name in names[:_MAX_LISTED_NAMES]) + remainder
