"""Subsets: corpora that pin some revisions of a parent corpus. A subset has separate counts, and copies no text."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection

from eventdb.corpus.conditions import Condition
from eventdb.corpus.records import CorpusRecord
from eventdb.corpus.repository import create_corpus, get_corpus, require_sentences
from eventdb.corpus.segments import update_segments
from eventdb.dates import is_ambiguous
from eventdb.db.copy import copy_columns
from eventdb.db.queries import fetch_mapping, load_statements
from eventdb.db.repository import Lock, acquire_lock
from eventdb.digests import compute_digest
from eventdb.errors import InputError, UsageError
from eventdb.formats.document_dates import DATE_KEY
from eventdb.remedies import Option, Remedy

_SQL = load_statements(__package__, "subsets.sql")


def create_subset(
    connection: Connection,
    parent: CorpusRecord,
    name: str,
    where: Mapping[str, Sequence[str]],
    ids: Sequence[str] | None,
    fraction: float | None,
    seed: int,
    rest: bool,
) -> None:
    """Create the subset `name` from the documents of `parent` that satisfy all of `where`, `ids` and `fraction`.

    Args:
        connection: The database connection.
        parent: The corpus to select from.
        name: The name of the new corpus.
        where: The arguments of each `Condition`, all of which a document must satisfy.
        ids: The user-visible ids of the documents to select, or `None` for all.
        fraction: The proportion of the matching documents to sample, in (0, 1], or `None` for all.
        seed: The seed of the sample.
        rest: Whether to take the complement of the selection.

    Raises:
        UsageError: There is no condition, `fraction` is out of range, or the corpus `name` exists.
        InputError: `parent` has only counts, an id or a key occurs in no document, or the subset would be empty.
    """
    if not where and ids is None and fraction is None:
        raise UsageError(
            "A subset needs at least one condition.",
            Remedy(
                *("Select documents by metadata with ", Option("where"), ", by a list of ids with ", Option("ids")),
                *(", or at random with ", Option("fraction"), "."),
            ),
        )
    if fraction is not None and not 0 < fraction <= 1:
        raise UsageError(f"The fraction is {fraction}; it must be above 0 and at most 1.")

    acquire_lock(connection, Lock.WRITE)  # No document may be deleted until the subset is committed.
    id_by_name = fetch_mapping(connection, _SQL["select_document_ids"], corpus_id=require_sentences(parent).id)
    selected_names = set(id_by_name if ids is None else ids)
    if unknown_names := sorted(selected_names - id_by_name.keys()):
        raise InputError(
            f"'{parent.name}' has no document with the id {', '.join(unknown_names[:5])}.",
            Remedy("Check ", Option("ids"), "."),
        )
    for key, operands in where.items():
        selected_names &= _match_metadata(connection, parent, Condition(key, operands))
    if fraction is not None:
        selected_names = _sample_names(selected_names, fraction, seed)
    if rest:
        selected_names = id_by_name.keys() - selected_names
    if not selected_names:
        raise InputError(f"No document of '{parent.name}' satisfies the conditions.", Remedy("Relax the conditions."))

    definition = {
        "of": parent.name,
        "where": dict(where),
        "ids": ids and len(ids),
        "fraction": fraction,
        "seed": seed,
        "rest": rest,
    }
    if not create_corpus(
        connection, name, kind="subset", parser=parent.parser, parent_id=parent.id, definition=definition
    ):
        raise UsageError(f"There is already a corpus '{name}'.", Remedy("Choose another name, or delete it first."))
    subset = get_corpus(connection, name)
    document_ids = sorted(id_by_name[document_name] for document_name in selected_names)
    copy_columns(connection, "subset_documents", {"corpus_id": subset.id, "document_id": document_ids})
    update_segments(connection, subset.id, ["common"])


def _match_metadata(connection: Connection, corpus: CorpusRecord, condition: Condition) -> set[str]:
    """Return the names of the documents in `corpus` whose metadata satisfies `condition`."""
    value_by_name = fetch_mapping(connection, _SQL["select_field"], corpus_id=corpus.id, key=condition.field)
    if not value_by_name:
        raise InputError(
            f"No document of '{corpus.name}' has the field '{condition.field}'.", Remedy("Check the spelling.")
        )
    if condition.field.lower() == DATE_KEY and condition.has_range:
        # The load resolved an ambiguous date by its own file, whose order may differ from that of the other values.
        for name, day in fetch_mapping(connection, _SQL["select_dates"], corpus_id=corpus.id).items():
            if is_ambiguous(value := value_by_name.get(name, "")) and not condition.matches_pattern(value):
                value_by_name[name] = day.isoformat()
    matching_values = condition.filter_values(set(value_by_name.values()))
    return {name for name, value in value_by_name.items() if value in matching_values}


def _sample_names(names: set[str], fraction: float, seed: int) -> set[str]:
    """Return a pseudorandom `fraction` of `names`. It is ordered by hash, so it does not depend on the load order."""
    shuffled_names = sorted(names, key=lambda name: compute_digest(seed, name))
    return set(shuffled_names[: round(fraction * len(shuffled_names))])
