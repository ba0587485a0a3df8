"""Batches of documents, the unit of work of a parser process."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from eventdb.documents import Document
from eventdb.parsing.parse import Parse
from eventdb.parsing.pipelines import parse_documents
from eventdb.parsing.triples import BatchCounts, count_triples

BATCH_CHARACTER_COUNT = 320_000
"""The target cost of a batch, in characters of text. A worker parses this many in about one second."""

_DOCUMENT_OVERHEAD_CHARACTERS = 150  # The fixed cost of parsing a document, in addition to that of its text.
_METADATA_COST_DIVISOR = 10  # Metadata uses memory but is not parsed, so it costs less than text.


def batch_documents(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Yield consecutive batches of `documents`. Each ends when its estimated cost reaches `BATCH_CHARACTER_COUNT`."""
    batch: list[Document] = []
    batch_cost = 0
    for document in documents:
        batch.append(document)
        batch_cost += _estimate_cost(document)
        if batch_cost >= BATCH_CHARACTER_COUNT:
            yield batch
            batch, batch_cost = [], 0
    if batch:
        yield batch


@dataclass(frozen=True)
class BatchAnalyzer:
    """A picklable task that needs no database connection and no input file, so it can run on any machine.

    Attributes:
        parser: The name or directory of the spaCy pipeline.
    """

    parser: str

    def __call__(self, documents: list[Document]) -> tuple[Parse, BatchCounts]:
        """Return the parse of `documents`, and the triple counts of their common nouns."""
        parse = parse_documents(documents, self.parser)
        return parse, count_triples(parse)


def _estimate_cost(document: Document) -> int:
    metadata_cost = len(str(document.metadata)) // _METADATA_COST_DIVISOR
    return len(document.text) + _DOCUMENT_OVERHEAD_CHARACTERS + metadata_cost
