"""HTML reports on stored versions."""

from collections.abc import Sequence
from pathlib import Path

from eventdb import progress
from eventdb.files import require_replaceable
from eventdb.reports.builder import build_report
from eventdb.reports.page import is_report_file, write_report
from eventdb.services.context import ServiceContext
from eventdb.services.lookup import resolve_corpus
from eventdb.services.tagging import load_tagger


def create_report(context: ServiceContext, references: Sequence[str], corpus_name: str | None, path: Path) -> Path:
    """Write a report on the versions `references` to `path`, and return `path`."""
    require_replaceable(path, "an eventdb report", is_report_file)
    taggers = [load_tagger(context, reference) for reference in references]
    corpus = resolve_corpus(context, corpus_name) if corpus_name else None
    with progress.start_task("Writing the report"):
        write_report(build_report(context.connection, taggers, corpus), path)
    return path
