"""The tables of corpora: documents, parses, labels, triple counts and snapshots."""

import datetime

from sqlalchemy import BigInteger, CheckConstraint, Index, UniqueConstraint, func, text
from sqlalchemy.orm import Mapped, WriteOnlyMapped, relationship

from eventdb.db.tables.base import (
    Base,
    CreationTime,
    IdentityKey,
    Json,
    map_collection,
    map_column,
    map_owner_id,
    map_primary_key,
    map_reference_id,
)
from eventdb.db.tables.runs import Run


class Corpus(Base):
    """A named set of documents, a subset of one, or triple counts without documents.

    Attributes:
        documents: Every revision that was loaded into it, including superseded ones. A subset has none.
        subset_documents: The revisions that it pins, if it is a subset.
    """

    __tablename__ = "corpora"
    __table_args__ = (
        CheckConstraint("(kind = 'subset') = (parent_id IS NOT NULL)", name="subset_has_parent"),
        CheckConstraint("kind IN ('text', 'subset', 'counts')", name="kind"),
        {"comment": "A named set of documents, a subset of one, or counts with no text."},
    )

    id: Mapped[IdentityKey]
    name: Mapped[str] = map_column("What --corpus calls it.", unique=True)
    kind: Mapped[str] = map_column("text, subset or counts.")
    parser: Mapped[str] = map_column("The spaCy pipeline that parses its documents.")
    parent_id: Mapped[int | None] = map_reference_id("corpora", "The corpus that a subset is part of.")
    definition: Mapped[Json | None] = map_column("How a subset was chosen, or where counts came from.")
    created_at: Mapped[CreationTime]

    parent: Mapped["Corpus | None"] = relationship(remote_side="Corpus.id")
    loads: WriteOnlyMapped["Load"] = map_collection("corpus")
    documents: WriteOnlyMapped["Document"] = map_collection("corpus")
    subset_documents: WriteOnlyMapped["SubsetDocument"] = map_collection("corpus")
    segments: WriteOnlyMapped["Segment"] = map_collection("corpus")


class Load(Base):
    """One load into a corpus. Its counts are updated with each committed batch."""

    __tablename__ = "loads"
    __table_args__ = ({"comment": "One load into a corpus. Its figures grow with each committed batch."},)

    id: Mapped[IdentityKey]
    run_id: Mapped[int] = map_reference_id("runs", "Who loaded, when, and how it ended.")
    corpus_id: Mapped[int] = map_owner_id("corpora")
    added: Mapped[int] = map_column("New documents.", server_default="0")
    revised: Mapped[int] = map_column("Documents that replaced an earlier revision.", server_default="0")
    unchanged: Mapped[int] = map_column("Documents that were already stored.", server_default="0")
    tokens: Mapped[int] = map_column("Tokens parsed.", BigInteger, server_default="0")
    problems: Mapped[int] = map_column("Files and records that could not be read.", server_default="0")
    notes: Mapped[Json] = map_column("Counts of what was mended or passed over, by kind.", server_default="{}")

    run: Mapped[Run] = relationship()
    corpus: Mapped[Corpus] = relationship(back_populates="loads")


class Document(Base):
    """One revision of a document. `metadata_` maps the column `metadata`, a name that SQLAlchemy reserves."""

    __tablename__ = "documents"
    __table_args__ = (
        UniqueConstraint("corpus_id", "name", "revision"),
        # Enforces one current revision for each name, and serves the loader's lookups.
        Index("documents_current", "corpus_id", "name", unique=True, postgresql_where=text("is_current")),
        Index("documents_name", "name"),  # For queries on the views by document.
        # For recognizing a renamed document.
        Index("documents_text", func.md5(text("text")), postgresql_where=text("is_current")),
        {"comment": "One revision of a document. Its content never changes."},
    )

    id: Mapped[IdentityKey]
    corpus_id: Mapped[int] = map_owner_id("corpora")
    load_id: Mapped[int] = map_column("The load that stored it.")
    name: Mapped[str] = map_column("The user's id for it.")
    revision: Mapped[int] = map_column("1, and one more each time the content under this name changes.")
    is_current: Mapped[bool] = map_column(
        "False once a later revision is stored, or the document is deleted.", server_default="true"
    )
    source: Mapped[str] = map_column("The file that it was read from.")
    moved_to: Mapped[str | None] = map_column("The file that has it now, if that is not its source.")
    sha256: Mapped[bytes] = map_column("Hash of its text, labels and metadata.")
    label_source: Mapped[str | None] = map_column("gold, the version that predicted its labels, or NULL for none.")
    tokens: Mapped[int] = map_column("Its length in tokens.")
    metadata_: Mapped[Json] = map_column("The input's other fields.", "metadata")
    text: Mapped[str] = map_column("The text as given. Offsets count its code points from 0.")
    created_at: Mapped[CreationTime]
    date: Mapped[datetime.date | None] = map_column("The day on which it was written, or NULL if that is unknown.")
    has_time_annotations: Mapped[bool] = map_column(
        "Whether its time expressions were marked, even if it has none. They are in time_annotations.",
        server_default="false",
    )

    corpus: Mapped[Corpus] = relationship(back_populates="documents")
    load: Mapped[Load] = relationship(primaryjoin="foreign(Document.load_id) == Load.id", viewonly=True)
    sentences: WriteOnlyMapped["Sentence"] = map_collection("document", order_by="Sentence.start_char")
    annotations: WriteOnlyMapped["Annotation"] = map_collection("document", order_by="Annotation.number")
    time_annotations: WriteOnlyMapped["TimeAnnotation"] = map_collection("document", order_by="TimeAnnotation.number")


class Sentence(Base):
    """A sentence with its packed parse. `Token` has the unpacked tokens."""

    __tablename__ = "sentences"
    __table_args__ = ({"comment": "A sentence and its parse. The view tokens unpacks it."},)

    document_id: Mapped[int] = map_owner_id("documents", primary_key=True)
    start_char: Mapped[int] = map_primary_key("Offset of its first character.")
    end_char: Mapped[int] = map_column("Offset just past its last character.")
    number: Mapped[int] = map_column("Its place in the document, from 0.")
    parse: Mapped[bytes] = map_column("14 bytes a token: word id, start, length, distance to head, relation id.")
    text: Mapped[str] = map_column("A copy: cutting it out of the document takes time in proportion to its offset.")

    document: Mapped[Document] = relationship(back_populates="sentences")


class Annotation(Base):
    """A labelled event that was loaded with a document. `label` maps the column `class`."""

    __tablename__ = "annotations"
    __table_args__ = (
        CheckConstraint("0 <= start_char AND start_char < end_char", name="span"),
        {"comment": "An event that came with a document. documents.label_source says who marked it."},
    )

    document_id: Mapped[int] = map_owner_id("documents", primary_key=True)
    number: Mapped[int] = map_primary_key("Its place in the document, from 0.")
    start_char: Mapped[int] = map_column("Offset of its first character.")
    end_char: Mapped[int] = map_column("Offset just past its last character.")
    label: Mapped[str | None] = map_column("Its class, if it has one.", "class")
    attributes: Mapped[Json] = map_column("Tense, aspect, polarity and the like.")

    document: Mapped[Document] = relationship(back_populates="annotations")


class TimeAnnotation(Base):
    """A time expression that was loaded with a document.

    It is gold if the document's `label_source` is `gold`, or is NULL because only time expressions were marked. The
    gold arguments, factuality and dates of events are in `Annotation.attributes`.
    """

    __tablename__ = "time_annotations"
    __table_args__ = (
        CheckConstraint("0 <= start_char AND start_char < end_char", name="span"),
        CheckConstraint("type IN ('DATE', 'TIME', 'DURATION', 'SET')", name="type"),
        {"comment": "A time expression that came with a document. It is gold unless label_source is a version."},
    )

    document_id: Mapped[int] = map_owner_id("documents", primary_key=True)
    number: Mapped[int] = map_primary_key("Its index in the document.")
    start_char: Mapped[int] = map_column("Offset of its first character.")
    end_char: Mapped[int] = map_column("Offset just past its last character.")
    type: Mapped[str] = map_column("DATE, TIME, DURATION or SET.")
    value: Mapped[str] = map_column("Its TIMEX3 value, or '' if it has none.")

    document: Mapped[Document] = relationship(back_populates="time_annotations")


class SubsetDocument(Base):
    """The membership of a document revision in a subset."""

    __tablename__ = "subset_documents"
    __table_args__ = (
        Index("subset_documents_document", "document_id"),  # For the foreign key check on deletion.
        {"comment": "The revisions that a subset names."},
    )

    corpus_id: Mapped[int] = map_owner_id("corpora", primary_key=True)
    document_id: Mapped[int] = map_reference_id("documents", "A member.", primary_key=True)

    corpus: Mapped[Corpus] = relationship(back_populates="subset_documents")
    document: Mapped[Document] = relationship()


class Word(Base):
    """A word type. Packed parses refer to it by id."""

    __tablename__ = "words"
    __table_args__ = (
        UniqueConstraint("form", "lemma", "pos", "tag"),
        {"comment": "Word types, which parses refer to."},
    )

    id: Mapped[IdentityKey]
    form: Mapped[str] = map_column("As the parser read it: quotes straight, accents composed.")
    lemma: Mapped[str] = map_column("Its dictionary form.")
    pos: Mapped[str] = map_column("Universal part of speech.")
    tag: Mapped[str] = map_column("Penn Treebank tag.")


class Relation(Base):
    """A dependency relation. Packed parses refer to it by id."""

    __tablename__ = "relations"
    __table_args__ = (
        CheckConstraint("id < 65536", name="fits_parse"),
        {"comment": "The parser's dependency relations, which parses refer to."},
    )

    id: Mapped[IdentityKey]
    name: Mapped[str] = map_column("Such as nsubj.", unique=True)


class Term(Base):
    """A noun lemma, a compound or a name: the unit that a lexicon classifies."""

    __tablename__ = "terms"
    __table_args__ = ({"comment": "Nouns: the things that bootstrapping classifies."},)

    id: Mapped[IdentityKey]
    term: Mapped[str] = map_column("A lower-cased lemma, compound or name.", unique=True)


class Feature(Base):
    """A dependency context: a triple with a wildcard in the position of the term."""

    __tablename__ = "features"
    __table_args__ = (
        UniqueConstraint("other", "relation", "role"),
        CheckConstraint("role IN ('head', 'dependent')", name="role"),
        {"comment": "Dependency contexts: triples with a wildcard for the term."},
    )

    id: Mapped[IdentityKey]
    role: Mapped[str] = map_column("Whether the term is the head or the dependent.")
    relation: Mapped[str] = map_column("The logical relation, such as object or prep_of.")
    other: Mapped[str] = map_column("The lemma at the other end.")


class Segment(Base):
    """One appended change to the triple counts of a corpus."""

    __tablename__ = "segments"
    __table_args__ = (
        CheckConstraint("kind IN ('common', 'compound', 'proper', 'verb')", name="kind"),
        Index("segments_corpus", "corpus_id", "kind"),  # A corpus's counts are the sum of its segments.
        {"comment": "One appended change to a corpus's counts."},
    )

    id: Mapped[IdentityKey]
    corpus_id: Mapped[int] = map_owner_id("corpora")
    kind: Mapped[str] = map_column("The terms counted: common, compound or proper.")
    added: Mapped[list[int]] = map_column("Documents whose triples it adds.")
    removed: Mapped[list[int]] = map_column("Replaced revisions, whose triples it takes away.")
    tokens: Mapped[int] = map_column("Tokens added less tokens removed.", BigInteger)
    created_at: Mapped[CreationTime]

    corpus: Mapped[Corpus] = relationship(back_populates="segments")
    triple_counts: WriteOnlyMapped["TripleCount"] = map_collection("segment")


class TripleCount(Base):
    """The counts and occurrences of one term in one segment. `Triple` has the sums over a corpus."""

    __tablename__ = "triple_counts"
    __table_args__ = (
        CheckConstraint("cardinality(feature_ids) = cardinality(counts)", name="counts_align"),
        CheckConstraint("cardinality(document_ids) = cardinality(start_chars)", name="places_align"),
        # Snapshots and deletions read by segment. Rows are inserted in that order, so the index is cheap to maintain.
        Index("triple_counts_segment", "segment_id"),
        {"comment": "A term's counts and places in one segment. The view triples sums them."},
    )

    term_id: Mapped[int] = map_reference_id("terms", "The term.", primary_key=True)
    segment_id: Mapped[int] = map_owner_id("segments", primary_key=True)
    feature_ids: Mapped[list[int]] = map_column("The features that it occurs with.")
    counts: Mapped[list[int]] = map_column("How often with each; negative where a revision was replaced.")
    document_ids: Mapped[list[int]] = map_column("The document of each occurrence.")
    start_chars: Mapped[list[int]] = map_column("The offset of each occurrence's head word.")

    term: Mapped[Term] = relationship()
    segment: Mapped[Segment] = relationship(back_populates="triple_counts")


class Snapshot(Base):
    """An immutable set of document revisions with their thresholded counts: an input of a version."""

    __tablename__ = "snapshots"
    __table_args__ = ({"comment": "A fixed set of revisions and their thresholded counts."},)

    id: Mapped[IdentityKey]
    identity: Mapped[str] = map_column("Hash by which versions on the same data find and share it.", unique=True)
    corpora: Mapped[list[str]] = map_column("The names of the corpora that it was taken from.")
    documents: Mapped[int] = map_column("How many documents.")
    tokens: Mapped[int] = map_column("How many tokens.", BigInteger)
    documents_sha256: Mapped[str] = map_column("Hash of the documents' hashes, in order of hash.")
    min_feature_count: Mapped[int | None] = map_column("Rarer features are left out. NULL: it has no counts.")
    imported: Mapped[bool] = map_column("It came in a bundle, so its sentences are not in this database.")
    created_at: Mapped[CreationTime]
    word_filter: Mapped[Json | None] = map_column("How private words were removed from its counts here, if they were.")

    pinned_documents: WriteOnlyMapped["SnapshotDocument"] = map_collection("snapshot")
    pinned_segments: WriteOnlyMapped["SnapshotSegment"] = map_collection("snapshot")
    counts: WriteOnlyMapped["SnapshotCount"] = map_collection("snapshot")


class SnapshotDocument(Base):
    """A document revision that a snapshot pins."""

    __tablename__ = "snapshot_documents"
    __table_args__ = (
        Index("snapshot_documents_document", "document_id"),  # For the foreign key check on deletion.
        {"comment": "The revisions that a snapshot pins."},
    )

    snapshot_id: Mapped[int] = map_owner_id("snapshots", primary_key=True)
    document_id: Mapped[int] = map_reference_id("documents", "A pinned revision.", primary_key=True)

    snapshot: Mapped[Snapshot] = relationship(back_populates="pinned_documents")
    document: Mapped[Document] = relationship()


class SnapshotSegment(Base):
    """A segment that a snapshot pins."""

    __tablename__ = "snapshot_segments"
    __table_args__ = ({"comment": "The segments that a snapshot sums."},)

    snapshot_id: Mapped[int] = map_owner_id("snapshots", primary_key=True)
    segment_id: Mapped[int] = map_reference_id("segments", "A pinned segment.", primary_key=True)

    snapshot: Mapped[Snapshot] = relationship(back_populates="pinned_segments")
    segment: Mapped[Segment] = relationship()


class SnapshotCount(Base):
    """The count vector of one term in a snapshot."""

    __tablename__ = "snapshot_counts"
    __table_args__ = (
        CheckConstraint("cardinality(feature_ids) = cardinality(counts)", name="counts_align"),
        Index("snapshot_counts_term", "term_id"),  # For the foreign key check on deletion.
        {"comment": "A term's vector in a snapshot."},
    )

    snapshot_id: Mapped[int] = map_owner_id("snapshots", primary_key=True)
    term_id: Mapped[int] = map_reference_id("terms", "The term.", primary_key=True)
    feature_ids: Mapped[list[int]] = map_column("The frequent features that it occurs with.")
    counts: Mapped[list[int]] = map_column("How often with each.")

    snapshot: Mapped[Snapshot] = relationship(back_populates="counts")
    term: Mapped[Term] = relationship()


class SnapshotVectors(Base):
    """The cached vectors of a snapshot's terms, which make a second bootstrap on it fast."""

    __tablename__ = "snapshot_vectors"
    __table_args__ = (
        {"comment": "A cache of what bootstrapping derives from a snapshot's counts. Its rows may be deleted."},
    )

    snapshot_id: Mapped[int] = map_owner_id("snapshots", primary_key=True)
    vocabulary: Mapped[str] = map_primary_key("The pretrained vocabulary.")
    content: Mapped[bytes] = map_column("NumPy arrays, in .npz format.")

    snapshot: Mapped[Snapshot] = relationship()
