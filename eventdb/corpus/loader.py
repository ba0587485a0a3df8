"""The load pipeline: skip unchanged documents, parse the others in parallel, and commit them in batches."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from sqlalchemy import Connection

from eventdb import progress
from eventdb.corpus import repository
from eventdb.corpus.changes import Change, ChangeDetector
from eventdb.corpus.deletion import delete_documents
from eventdb.corpus.identity import IdentityRules
from eventdb.corpus.manifest import Manifest
from eventdb.corpus.parses import read_parse
from eventdb.corpus.records import CorpusRecord
from eventdb.corpus.report import LoadReport
from eventdb.corpus.revisions import ParsedBatch, Revision, get_current_revisions, write_revisions
from eventdb.corpus.segments import SEGMENT_TOKENS
from eventdb.corpus.vocabulary import Vocabulary
from eventdb.db.repository import Lock, acquire_lock
from eventdb.documents import Document, Problem
from eventdb.formats.inventory import Inventory
from eventdb.parsing.batches import BatchAnalyzer, batch_documents
from eventdb.parsing.triples import count_triples
from eventdb.remedies import Option, Remedy
from eventdb.workers import map_batches

logger = logging.getLogger(__name__)

COMMIT_INTERVAL_SECONDS = 10
MAX_PENDING_BATCHES = 20
_DOCUMENT_OVERHEAD_TOKENS = 10  # Bounds the size of a transaction whose documents are short or empty.
_MAX_LOGGED_NAMES = 5

RevisionListener: TypeAlias = Callable[[Sequence[int], Mapping[int, int]], None]
"""Is called in the transaction that stores revisions, with their ids. The second argument maps the id of each replaced
revision whose parse was reused to the id of its successor."""


@dataclass(frozen=True)
class LoadOptions:
    """The options of a load that do not concern reading. `eventdb.client.Database.load` documents them."""

    workers: int | None = None
    scheduler: str | None = None
    parser: str | None = None
    replace: bool = False
    sync: bool = False


class Loader:
    """One load into a corpus. The constructor inserts its row of `loads`, and commits.

    Args:
        connection: The database connection, which serves one loader at a time. The loader commits after every batch.
        corpus: The corpus to add documents to.
        run_id: The run that the load belongs to.
        report: The report that receives the counts, problems and notes.
        options: The options.
        listener: A function that derives further rows from new revisions.

    Attributes:
        manifest: The documents that were read.
    """

    def __init__(
        self,
        connection: Connection,
        corpus: CorpusRecord,
        run_id: int,
        report: LoadReport,
        options: LoadOptions,
        listener: RevisionListener | None = None,
    ) -> None:
        self._connection = connection
        self._corpus = corpus
        self._options = options
        self._listener = listener
        self.report = report
        self._vocabulary = Vocabulary()
        self._pending_batches: list[ParsedBatch] = []
        self._pending_changes: dict[str, Change] = {}
        self._last_commit_time = time.monotonic()
        self._load_id = repository.insert_load(connection, run_id, corpus.id)
        self.manifest = Manifest(connection, corpus.id, self._load_id)
        connection.commit()

    def load(self, items: Iterable[Document | Problem], inventory: Inventory) -> None:
        """Parse and store the new and changed documents. If this is interrupted, committed batches are preserved.

        Args:
            items: The input documents, and any problems from reading them, which are added to the report.
            inventory: The files that were found, which iteration over `items` updates.
        """
        options = self._options
        rules = IdentityRules(inventory, options.replace)
        detector = ChangeDetector(self._connection, self._corpus.id, self.manifest, rules, self.report)
        batches = batch_documents(
            self._select_unparsed(detector.detect_changes(self.report.filter_documents(items)), rules)
        )
        analyzer = BatchAnalyzer(self._corpus.parser)
        with progress.start_task("Loading tokens") as advance:
            for documents, analysis in map_batches(analyzer, batches, options.workers, options.scheduler):
                batch = ParsedBatch(documents, *analysis)
                self._add_batch(batch, rules)
                advance(len(batch.parse))
            self._commit_batches(rules)
        self._reconcile_sources(inventory)

    def _select_unparsed(self, change_batches: Iterable[list[Change]], rules: IdentityRules) -> Iterator[Document]:
        """Yield the documents that must be parsed, and add the others as batches with their stored parses."""
        for changes in change_batches:
            self._pending_changes.update((change.document.id, change) for change in changes)
            parsed_documents = {
                change.previous_id: change.document
                for change in changes
                if change.previous_id and change.has_same_parse
            }
            if parsed_documents:
                parse = read_parse(self._connection, list(parsed_documents))
                self._add_batch(ParsedBatch(list(parsed_documents.values()), parse, count_triples(parse)), rules)
            yield from (change.document for change in changes if not change.has_same_parse)

    def _add_batch(self, batch: ParsedBatch, rules: IdentityRules) -> None:
        self._pending_batches.append(batch)
        if _is_commit_due(self._pending_batches, time.monotonic() - self._last_commit_time):
            self._commit_batches(rules)

    def _commit_batches(self, rules: IdentityRules) -> None:
        """Store the pending batches, what the listener derives from them, and the load's totals in one transaction."""
        connection, report = self._connection, self.report
        batches, self._pending_batches = self._pending_batches, []
        change_by_name = {
            document.id: self._pending_changes.pop(document.id) for batch in batches for document in batch.documents
        }
        acquire_lock(connection, Lock.WRITE)
        revision_by_name = get_current_revisions(connection, self._corpus.id, list(change_by_name))
        names = {
            name
            for name, change in change_by_name.items()
            if self._confirm_change(change, revision_by_name.get(name), rules)
        }
        batches = [batch.select_documents(names) for batch in batches]
        id_by_name = write_revisions(connection, self._vocabulary, self._corpus.id, self._load_id, batches)
        successor_ids = {
            change.previous_id: id_by_name[name]
            for name, change in change_by_name.items()
            if name in names and change.previous_id and change.has_same_parse
        }
        if self._listener and id_by_name:
            self._listener(list(id_by_name.values()), successor_ids)
        report.revised += len(names & revision_by_name.keys())
        report.added += len(names - revision_by_name.keys())
        report.tokens += sum(
            len(batch.parse)
            for batch in batches
            if batch.documents and not change_by_name[batch.documents[0].id].has_same_parse
        )
        repository.update_load(connection, self._load_id, report)
        connection.commit()
        self._last_commit_time = time.monotonic()

    def _confirm_change(self, change: Change, revision: Revision | None, rules: IdentityRules) -> bool:
        """Return whether `change` still applies. A concurrent load may have stored its id while it was being parsed."""
        if revision is None or revision.id == change.previous_id:
            return True
        if revision.matches(change.document):
            self.report.unchanged += 1
            return False
        if conflict := rules.get_revision_conflict(change.document, revision, has_same_text=False):
            self.report.add_problem(conflict)
            self.manifest.remove_entry(change.document.id)
        return conflict is None

    def _reconcile_sources(self, inventory: Inventory) -> None:
        """Record the documents that have moved, and report or delete those that their files no longer have."""
        report = self.report
        acquire_lock(self._connection, Lock.WRITE)
        self.manifest.update_locations(inventory, may_replace=self._options.replace)
        names = self.manifest.list_missing_names(inventory)
        # After an error, a missing document may be in an unreadable file, or its replacement may have been refused.
        removes_documents = self._options.sync and not report.problem_count
        if removes_documents:
            delete_documents(self._connection, self._corpus, names)
            report.removed = len(names)
        else:
            report.missing = len(names)
        repository.update_load(self._connection, self._load_id, report)
        self._connection.commit()
        if names:
            _log_missing_names(names, report, self._options)


def _log_missing_names(names: Sequence[str], report: LoadReport, options: LoadOptions) -> None:
    sample = ", ".join(names[:_MAX_LOGGED_NAMES]) + (", ..." if len(names) > _MAX_LOGGED_NAMES else "")
    outcome = Remedy("They remain in the corpus. To remove them, add ", Option("sync", True), ".")
    if options.sync:
        outcome = Remedy("They were removed." if report.removed else "They were not removed, because of the errors.")
    logger.warning(
        "Documents that are no longer in their file, or whose file no longer exists: %s (%s). %s",
        *(f"{len(names):,}", sample, outcome),
    )


def _is_commit_due(batches: Sequence[ParsedBatch], elapsed_seconds: float) -> bool:
    token_count = sum(len(batch.parse) + _DOCUMENT_OVERHEAD_TOKENS * len(batch.documents) for batch in batches)
    return (
        token_count >= SEGMENT_TOKENS
        or len(batches) >= MAX_PENDING_BATCHES
        or elapsed_seconds > COMMIT_INTERVAL_SECONDS
    )
