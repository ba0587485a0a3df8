"""Immutable copies of rows of `corpora` and `snapshots`. Unlike the ORM classes, they need no session."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, TypeAlias, TypedDict

CorpusKind: TypeAlias = Literal["text", "subset", "counts"]


@dataclass(frozen=True)
class CorpusRecord:
    """A row of `corpora`.

    Attributes:
        id: The primary key.
        name: The unique name.
        kind: `text` for loaded documents, `subset` for a fixed part of another corpus, or `counts` for triple counts
            without documents.
        parser: The spaCy pipeline that parses its documents.
        parent_id: The corpus that a subset is part of.
        definition: The conditions of a subset, or the origin of a `counts` corpus.
        created_at: The start of the transaction that created it.
    """

    id: int
    name: str
    kind: CorpusKind
    parser: str
    parent_id: int | None
    definition: dict[str, Any] | None
    created_at: datetime


class WordFilter(TypedDict):
    """Which private words are omitted from the counts of a snapshot.

    Attributes:
        min_document_count: A word that is not a dictionary word is private if fewer distinct texts have it.
        retained_terms: The sorted terms that stay even if they are private, because they are seeds.
    """

    min_document_count: int
    retained_terms: list[str]


class AppliedWordFilter(WordFilter):
    """A `WordFilter`, and the number of terms that it removed."""

    omitted_term_count: int


@dataclass(frozen=True)
class SnapshotRecord:
    """A row of `snapshots`.

    Attributes:
        id: The primary key.
        identity: The hash by which versions on the same data share it.
        corpora: The names of its corpora, sorted.
        documents: The document count.
        tokens: The token count.
        documents_sha256: The hash of the documents' sorted hashes.
        min_feature_count: The minimum total count of a feature in its counts, or `None` if it has no counts.
        imported: Whether it came from a bundle, in which case its documents are not in this database.
        created_at: The start of the transaction that created it.
        word_filter: The filter that was applied to its counts in this database, or `None`.
    """

    id: int
    identity: str
    corpora: list[str]
    documents: int
    tokens: int
    documents_sha256: str
    min_feature_count: int | None
    imported: bool
    created_at: datetime
    word_filter: AppliedWordFilter | None = None
