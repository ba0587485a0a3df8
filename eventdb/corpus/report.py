"""The result of reading or loading inputs. This module imports no driver."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from eventdb.documents import Document, Problem

logger = logging.getLogger(__name__)

MAX_REPORTED_PROBLEMS = 1000


@dataclass
class LoadReport:
    """The counts and problems of one load.

    Attributes:
        corpus: The corpus name.
        added: The number of new documents.
        revised: The number of documents that replaced an earlier revision.
        unchanged: The number of documents that were already stored.
        missing: The number of stored documents that the input files no longer have, and that remain in the corpus.
        removed: The number of such documents that `sync` deleted.
        tokens: The number of tokens parsed.
        problem_count: The number of files and records that were skipped because of an error.
        problems: The first 1,000 of those files and records.
        notes: The number of repairs and omissions, by description.
        failed_sources: Every file that had a problem.
        foreign_documents: The language code of each document that got no events because it is not in English, by id.
    """

    corpus: str
    added: int = 0
    revised: int = 0
    unchanged: int = 0
    missing: int = 0
    removed: int = 0
    tokens: int = 0
    problem_count: int = 0
    problems: list[Problem] = field(default_factory=list)
    notes: Counter[str] = field(default_factory=Counter)
    failed_sources: set[str] = field(default_factory=set)
    foreign_documents: dict[str, str] = field(default_factory=dict)

    def add_foreign_document(self, document_id: str, language: str) -> None:
        """Record and count a document in `language`, and log it unless `MAX_REPORTED_PROBLEMS` has been reached."""
        if document_id not in self.foreign_documents:
            self.foreign_documents[document_id] = language
            self.notes["documents that are not in English, and have no events"] += 1
            if len(self.foreign_documents) <= MAX_REPORTED_PROBLEMS:
                logger.warning(
                    "%s: no events, because its language appears to be '%s', not English.", document_id, language
                )

    def add_problem(self, problem: Problem) -> None:
        """Count `problem`, and record and log it unless `MAX_REPORTED_PROBLEMS` has been reached."""
        self.problem_count += 1
        self.failed_sources.add(problem.source)
        if self.problem_count <= MAX_REPORTED_PROBLEMS:
            self.problems.append(problem)
            logger.error("%s", problem)

    def filter_documents(self, items: Iterable[Document | Problem]) -> Iterator[Document]:
        """Yield the documents among `items`, and add the problems to this report."""
        for item in items:
            if isinstance(item, Problem):
                self.add_problem(item)
            else:
                yield item
