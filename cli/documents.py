"""The `documents` commands."""

import logging
from typing import Annotated, TypeAlias

from typer import Argument, Option

from eventdb.formats.sink import write_text
from eventdb.formats.values import escape_control_characters

from . import options
from .registration import Invocation, create_group, register_command

logger = logging.getLogger(__name__)
app = create_group("List, show, export and delete the documents of a corpus.")
OptionalIds: TypeAlias = Annotated[list[str] | None, Argument(help="Document ids. Default: all documents.")]
Ids: TypeAlias = Annotated[list[str], Argument(help="Document ids.")]


@register_command(app, "list")
def list_documents(
    invocation: Invocation,
    corpus: options.Corpus,
    ids: OptionalIds = None,
    deleted: Annotated[bool, Option("--deleted", help="List those that are deleted but not yet purged.")] = False,
) -> None:
    """List documents with their sizes, event counts and files."""
    invocation.print_result(invocation.db.documents.list(ids or (), corpus=corpus, deleted=deleted))


@register_command(app, "show")
def show_documents(invocation: Invocation, corpus: options.Corpus, ids: Ids) -> None:
    """Show a document's text, metadata, labels and revisions."""
    records = [invocation.db.documents.show(document_id, corpus=corpus) for document_id in ids]
    if invocation.output_format == "text":
        for record in records:
            invocation.print_result({name: value for name, value in record.items() if name != "text"})
            write_text([f"\n{escape_control_characters(record['text']).strip()}\n\n"])
    else:
        invocation.print_result(records[0] if len(records) == 1 else records)


@register_command(app, "export", prints_result=False)
def export_documents(
    invocation: Invocation,
    corpus: options.Corpus,
    ids: OptionalIds = None,
    to: options.OutputFormatName = None,
    output: options.Output = None,
) -> None:
    """Write documents with their text, metadata and gold labels. The default format is JSONL."""
    document_count = invocation.db.documents.export(ids or (), corpus=corpus, to=to, output=output)
    if output:
        logger.info("Wrote %s documents to %s", f"{document_count:,}", output)


@register_command(app, "delete")
def delete_documents(
    invocation: Invocation,
    corpus: options.Corpus,
    ids: Ids,
    purge: Annotated[
        bool, Option("--purge", help="Also erase every revision, and the words that only they had.")
    ] = False,
) -> None:
    """Remove documents from a corpus, its subsets, counts and views. Versions that were built on them keep them."""
    invocation.print_result(invocation.db.documents.delete(ids, corpus=corpus, purge=purge))
