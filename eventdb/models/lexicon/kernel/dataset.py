"""The data that the kernel method learns from, and its cache in the database."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import Connection

from eventdb import progress
from eventdb.corpus.counts import read_counts
from eventdb.corpus.records import SnapshotRecord
from eventdb.models.lexicon import repository
from eventdb.models.lexicon.kernel.corpus_vectors import CorpusVectors
from eventdb.models.lexicon.pretrained import PretrainedVocabulary, load_vocabulary


@dataclass(frozen=True)
class KernelData:
    """The vectors of a corpus, and the vocabulary that backs them.

    Attributes:
        corpus: The vectors.
        vocabulary: The pretrained vocabulary.
        token_count: The size of the corpus.
        candidate_terms: The only terms that may become seeds, or `None` for no restriction.
    """

    corpus: CorpusVectors
    vocabulary: PretrainedVocabulary
    token_count: int
    candidate_terms: Collection[str] | None = None

    @cached_property
    def row_by_term(self) -> dict[str, int]:
        """The index of each term of the corpus."""
        return dict(zip(self.corpus.terms, range(len(self.corpus.terms)), strict=True))

    @property
    def triple_count(self) -> int:
        """The sum of the corpus's counts."""
        return int(self.corpus.totals.sum())

    def get_frequency(self, term: str) -> int:
        """Return the triple count of `term` in the corpus and the vocabulary together."""
        row = self.row_by_term.get(term)
        return self.vocabulary.get_total(term) + (0 if row is None else int(self.corpus.totals[row]))


def get_or_create_vectors(connection: Connection, snapshot: SnapshotRecord, vocabulary_name: str) -> CorpusVectors:
    """Return the vectors of `snapshot`, computing and storing them on first use."""
    if content := repository.find_snapshot_vectors(connection, snapshot, vocabulary_name):
        return CorpusVectors.from_bytes(content)
    with progress.start_task("Computing the corpus's vectors"):
        vectors = CorpusVectors.from_counts(read_counts(connection, snapshot), load_vocabulary(vocabulary_name))
        repository.insert_snapshot_vectors(connection, snapshot, vocabulary_name, vectors.to_bytes())
    return vectors
