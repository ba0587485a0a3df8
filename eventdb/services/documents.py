"""The stored documents of a corpus: listing, description, export and deletion."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from eventdb import progress
from eventdb.corpus import catalog, deletion
from eventdb.corpus.catalog import DocumentDetails, DocumentRow
from eventdb.corpus.parses import batch_document_ids, read_parse
from eventdb.corpus.repository import list_document_ids, list_source_files
from eventdb.corpus.revisions import read_stored_documents
from eventdb.documents import Document
from eventdb.errors import UsageError
from eventdb.formats.writer import DETAILED_FORMATS, resolve_output_format, write_documents
from eventdb.remedies import Command, Remedy
from eventdb.rows import DeletionRow, Rows
from eventdb.services.context import ServiceContext
from eventdb.services.lookup import resolve_corpus


def list_documents(
    context: ServiceContext, corpus_name: str, names: Sequence[str], *, deleted: bool
) -> Rows[DocumentRow]:
    """Return the documents `names` of a corpus, or all if it is empty. `deleted` selects the deleted ones instead."""
    return catalog.list_documents(context.connection, resolve_corpus(context, corpus_name), names, deleted=deleted)


def describe_document(context: ServiceContext, corpus_name: str, name: str) -> DocumentDetails:
    """Return the content and the revisions of the document `name`."""
    return catalog.describe_document(context.connection, resolve_corpus(context, corpus_name), name)


def export_documents(
    context: ServiceContext, corpus_name: str, names: Sequence[str], to: str | None, output: Path | None
) -> int:
    """Write the documents `names`, or all if it is empty, with their loaded labels. Returns their number."""
    connection, corpus = context.connection, resolve_corpus(context, corpus_name)
    document_ids = (
        catalog.get_document_ids(connection, corpus, names) if names else list_document_ids(connection, corpus)
    )
    sources = list_source_files(connection, corpus) if output else []
    format_name = resolve_output_format(to or (None if output else "jsonl"), output, sources)

    def read_documents() -> Iterator[Document]:
        for batch_ids in progress.track_items("Writing batches", list(batch_document_ids(connection, document_ids))):
            documents = read_stored_documents(connection, batch_ids)
            if format_name in DETAILED_FORMATS:
                parse = read_parse(connection, batch_ids)
                documents = [
                    replace(item, sentences=parse.get_sentences(index)) for index, item in enumerate(documents)
                ]
            yield from documents

    write_documents(read_documents(), format_name, output, is_export=True)
    return len(document_ids)


def delete_documents(
    context: ServiceContext, corpus_name: str, names: Sequence[str], *, purge: bool
) -> Rows[DeletionRow]:
    """Remove the documents `names` from a corpus and its subsets. `purge` also erases their revisions."""
    if not names:
        raise UsageError(
            "No document was specified.",
            Remedy("Specify ids, or delete them all with ", Command("corpora delete"), "."),
        )
    corpus = resolve_corpus(context, corpus_name)
    with context.record_run("documents delete", corpus=corpus_name, documents=names, purge=purge):
        (deletion.purge_documents if purge else deletion.delete_documents)(context.connection, corpus, names)
    return Rows(DeletionRow(deleted=name) for name in names)
