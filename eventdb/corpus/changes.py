"""Classification of a load's inputs as new, changed, renamed, unchanged or conflicting."""

import os
import pickle
import tempfile
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import IO, NamedTuple

from sqlalchemy import Connection

from eventdb.corpus.identity import (
    FormerRevisions,
    IdentityRules,
    describe_id_conflict,
    get_label_conflict,
    list_candidate_ids,
)
from eventdb.corpus.manifest import Entry, Manifest
from eventdb.corpus.report import LoadReport
from eventdb.corpus.revisions import Revision, get_current_revisions, read_stored_documents, rename_document
from eventdb.dates import is_ambiguous
from eventdb.digests import compute_digest
from eventdb.documents import Document
from eventdb.formats.document_dates import get_date_text
from eventdb.formats.inventory import is_file_location
from eventdb.parsing.batches import batch_documents

RENAMED_NOTE = "documents recognized by their text after their file name or metadata changed, and given the new id"
"""A key of `LoadReport.notes`."""
RETAINED_DATES_NOTE = "documents with an ambiguous date that keep the day to which an earlier load resolved it"


class Change(NamedTuple):
    """A document to store.

    Attributes:
        document: The input, with its id in the corpus.
        previous_id: The revision that it replaces, if any.
        has_same_parse: Whether the stored parse of that revision is also the parse of `document`.
    """

    document: Document
    previous_id: int | None = None
    has_same_parse: bool = False


class ChangeDetector:
    """Compares the inputs of one load with the corpus `corpus_id`. It updates `manifest` and `report`, and commits."""

    def __init__(
        self, connection: Connection, corpus_id: int, manifest: Manifest, rules: IdentityRules, report: LoadReport
    ) -> None:
        self._connection = connection
        self._corpus_id = corpus_id
        self._manifest = manifest
        self._rules = rules
        self._report = report

    def detect_changes(self, documents: Iterable[Document]) -> Iterator[list[Change]]:
        """Yield batches of the `documents` that must be stored.

        A new id with the text of a stored document is a renaming only if the former id is no longer in the input, and
        a document replaces that of another file only if that file's is not in the input. Such documents are therefore
        decided last, and wait in a temporary file.
        """
        deferred_batch_count = 0
        with tempfile.TemporaryFile() as spool:
            for batch in batch_documents(documents):
                deferred_batch_count += yield from self._process_batch(batch, spool)
            self._rules.inventory.failed_paths.update(map(os.path.realpath, self._report.failed_sources))
            spool.seek(0)
            deferred_documents = (document for _ in range(deferred_batch_count) for document in pickle.load(spool))
            for batch in batch_documents(deferred_documents):
                yield self._classify_documents(self._apply_renamings(batch))

    def _process_batch(self, batch: Sequence[Document], spool: IO[bytes]) -> Generator[list[Change], None, int]:
        """Yield the changes among `batch`, and return 1 if some documents were written to `spool` instead."""
        candidate_ids = [list_candidate_ids(document) for document in batch]
        revision_by_name = self._get_revisions([name for names in candidate_ids for name in names])
        documents = [
            self._rules.resolve_id(document, names, revision_by_name)
            for document, names in zip(batch, candidate_ids, strict=True)
        ]
        new_documents = [
            document
            for document in documents
            if document.id not in revision_by_name and is_file_location(document.source)
        ]
        inventory = self._rules.inventory
        former_by_text = self._find_former_revisions(
            new_documents, lambda source: source in inventory.listed_files or inventory.is_missing(source)
        )

        def is_deferred(document: Document) -> bool:
            if revision := revision_by_name.get(document.id):
                return self._rules.may_replace and revision.source != document.source
            return is_file_location(document.source) and bool(former_by_text[document.text].find_candidates(document))

        deferred_indices = {index for index, document in enumerate(documents) if is_deferred(document)}
        if deferred_indices:
            pickle.dump([documents[index] for index in sorted(deferred_indices)], spool)
        remaining_documents = [document for index, document in enumerate(documents) if index not in deferred_indices]
        yield self._classify_documents(remaining_documents, revision_by_name)
        return int(bool(deferred_indices))

    def _apply_renamings(self, documents: Sequence[Document]) -> list[Document]:
        """Give each stored document that is one of `documents` its new id. Returns the `documents` with no conflict."""
        inventory, names = self._rules.inventory, [document.id for document in documents]
        former_by_text = self._find_former_revisions(
            documents, lambda source: inventory.is_fully_read(source) or inventory.is_missing(source)
        )
        used_ids = {*self._manifest.get_entries(names), *self._get_revisions(names)}
        accepted_documents = []
        for document in documents:
            if document.id not in used_ids and (candidates := former_by_text[document.text].find_candidates(document)):
                revision = candidates.popleft()
                if conflict := get_label_conflict(document, revision):
                    self._report.add_problem(conflict)
                    continue
                if rename_document(self._connection, self._corpus_id, revision.name, document.id, document.source):
                    self._report.notes[RENAMED_NOTE] += 1
            used_ids.add(document.id)
            accepted_documents.append(document)
        return accepted_documents

    def _find_former_revisions(
        self, documents: Sequence[Document], is_vacated: Callable[[str], bool]
    ) -> dict[str, FormerRevisions]:
        revisions_by_text, is_vacated = self._manifest.find_unread_revisions(documents), cache(is_vacated)
        texts = {document.text for document in documents}
        return {text: FormerRevisions(revisions_by_text.get(text, ()), is_vacated) for text in texts}

    def _classify_documents(
        self, documents: Sequence[Document], revision_by_name: Mapping[str, Revision] | None = None
    ) -> list[Change]:
        """Return the new and changed `documents`, report the duplicates and conflicts, and commit the accepted ids."""
        names = [document.id for document in documents]
        if revision_by_name is None:
            revision_by_name = self._get_revisions(names)
        earlier_entries = self._manifest.get_entries(names)
        new_entries: dict[str, Entry] = {}
        outdated_ids = [
            revision.id
            for document in documents
            if (revision := revision_by_name.get(document.id)) and not revision.matches(document)
        ]
        stored_by_id = dict(zip(outdated_ids, read_stored_documents(self._connection, outdated_ids), strict=True))
        changes = []
        for document in documents:
            entry = Entry(_compute_content_digest(document), document.source)
            revision = revision_by_name.get(document.id)
            if duplicate := new_entries.get(document.id) or earlier_entries.get(document.id):
                if duplicate.digest != entry.digest:
                    self._report.add_problem(describe_id_conflict(document, duplicate.source))
                    continue
                self._report.unchanged += 1
                if not revision or revision.source != document.source:
                    continue  # Of several files with the same document, the recorded one keeps it.
            elif not revision:
                changes.append(Change(document))
            elif revision.matches(document):
                self._retain_date(document, revision)
                self._report.unchanged += 1
            else:
                stored = stored_by_id[revision.id]
                has_same_text = stored.text == document.text
                if conflict := self._rules.get_revision_conflict(document, revision, has_same_text=has_same_text):
                    self._report.add_problem(conflict)
                    continue
                if get_date_text(stored) == get_date_text(document):
                    self._retain_date(document, revision)
                # A supplied parse is part of a revision's hash, and is absent from `stored`.
                was_parsed = has_same_text and stored.compute_digest() == revision.sha256
                changes.append(Change(document, revision.id, was_parsed and document.sentences is None))
            new_entries[document.id] = entry
        self._manifest.add_entries(new_entries)
        self._connection.commit()
        return changes

    def _retain_date(self, document: Document, revision: Revision) -> None:
        """Resolve an ambiguous date of `document` in place, as in its `revision`, which has the same spelling."""
        if document.date is None and revision.date and is_ambiguous(get_date_text(document)):
            document.date = revision.date
            self._report.notes[RETAINED_DATES_NOTE] += 1

    def _get_revisions(self, names: Sequence[str]) -> dict[str, Revision]:
        return get_current_revisions(self._connection, self._corpus_id, names)


def _compute_content_digest(document: Document) -> str:
    """Return a hash of the labels that `Document.compute_digest` omits, and of that digest."""
    return compute_digest(document.compute_digest().hex(), document.list_attributes(), document.time_expressions)
