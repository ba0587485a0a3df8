"""Corpora: listing, description, subsets, renaming, deletion and concordances."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from eventdb import progress
from eventdb.corpus import repository
from eventdb.corpus.repository import ConcordanceLine, CorpusDetails, CorpusRow
from eventdb.errors import NotFoundError, UsageError
from eventdb.names import Names, is_reserved, to_name_list, validate_name
from eventdb.parsing.passages import normalize_text
from eventdb.remedies import Remedy
from eventdb.rows import DeletionRow, Rows
from eventdb.services.context import ServiceContext
from eventdb.services.lookup import resolve_corpus


def list_corpora(context: ServiceContext) -> Rows[CorpusRow]:
    """Return every corpus with its size."""
    return repository.list_corpora(context.connection)


def describe_corpus(context: ServiceContext, name: str) -> CorpusDetails:
    """Return the size, classes, loads and dependent versions of the corpus `name`."""
    return repository.describe_corpus(context.connection, resolve_corpus(context, name))


def create_subset(
    context: ServiceContext,
    name: str,
    parent_name: str,
    *,
    where: Mapping[str, Names],
    ids: Path | Sequence[str] | None,
    fraction: float | None,
    seed: int,
    rest: bool,
) -> Rows[CorpusRow]:
    """Create the subset `name` of the corpus `parent_name`, and return its row. A path or string `ids` is a file."""
    from eventdb.corpus import subsets
    from eventdb.formats.words import read_text_file

    validate_name(name, "corpus")
    if isinstance(ids, Path | str):
        ids = [line.strip() for line in read_text_file(ids).splitlines() if line.strip()]
    document_names = None if ids is None else to_name_list(ids)
    patterns_by_key = {key: to_name_list(patterns) for key, patterns in where.items()}
    parent = resolve_corpus(context, parent_name)
    with context.record_run("corpora subset", name=name, corpus=parent_name):
        subsets.create_subset(context.connection, parent, name, patterns_by_key, document_names, fraction, seed, rest)
        return repository.list_corpora(context.connection, name)


def rename_corpus(context: ServiceContext, name: str, new_name: str) -> Rows[CorpusRow]:
    """Rename the corpus `name`, and return its row."""
    validate_name(new_name, "corpus")
    if is_reserved(name):
        raise UsageError(f"The built-in corpus '{name}' cannot be renamed.")
    corpus = repository.get_corpus(context.connection, name)
    with context.record_run("corpora rename", name=name, new_name=new_name):
        repository.rename_corpus(context.connection, corpus, new_name)
    return repository.list_corpora(context.connection, new_name)


def delete_corpus(context: ServiceContext, name: str) -> Rows[DeletionRow]:
    """Delete the corpus `name` with its documents and mentions."""
    from eventdb.corpus import deletion

    with context.record_run("corpora delete", name=name), progress.start_task(f"Deleting {name}"):
        deletion.delete_corpus(context.connection, repository.get_corpus(context.connection, name))
    return Rows([DeletionRow(deleted=name)])


def list_concordance_lines(context: ServiceContext, term: str, corpus_name: str, limit: int) -> Rows[ConcordanceLine]:
    """Return the first `limit` occurrences of `term` in the corpus `corpus_name`."""
    corpus = resolve_corpus(context, corpus_name)
    lines = repository.list_concordance_lines(context.connection, corpus, normalize_text(term).lower(), limit)
    if limit and not lines:
        raise NotFoundError(f"'{corpus_name}' has no term '{term}'.", Remedy("Specify a common noun, in the singular."))
    return lines
