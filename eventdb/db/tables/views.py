"""Read-only classes for the documented views. The views are defined in `migrations/sql`.

PostgreSQL rejects writes to them. A view has no primary key, so each class declares columns that identify its rows:
the session's identity map would merge rows with equal keys. In every view, `model` and `version` are the name and the
number of a version.
"""

from datetime import date, datetime
from typing import Annotated

from sqlalchemy import ARRAY, REAL, BigInteger, Text
from sqlalchemy.orm import Mapped, mapped_column

from eventdb.db.tables.base import Json, ViewBase

IntKey = Annotated[int, mapped_column(primary_key=True)]
BigIntKey = Annotated[int, mapped_column(BigInteger, primary_key=True)]
TextKey = Annotated[str, mapped_column(primary_key=True)]


class Token(ViewBase):
    """A token of a document in a corpus. `sentence`, `token` and `head` count from 0, and a root is its own head."""

    __tablename__ = "tokens"

    corpus: Mapped[TextKey]
    document: Mapped[TextKey]
    sentence: Mapped[IntKey]
    token: Mapped[IntKey]
    start_char: Mapped[int]
    end_char: Mapped[int]
    text: Mapped[str]
    lemma: Mapped[str]
    pos: Mapped[str]
    tag: Mapped[str]
    head: Mapped[int]
    relation: Mapped[str]
    document_id: Mapped[int]


class Triple(ViewBase):
    """The count of a common noun in one dependency context of a corpus. `role` is `head` or `dependent`."""

    __tablename__ = "triples"

    corpus: Mapped[TextKey]
    term: Mapped[TextKey]
    role: Mapped[TextKey]
    relation: Mapped[TextKey]
    other: Mapped[TextKey]
    count: Mapped[int] = mapped_column(BigInteger)


class _EventColumns:
    """`label` and `metadata_` map the columns `class` and `metadata`. `score` is a probability.

    The columns from `tense` on are NULL for a mention that was stored without a record.
    """

    mention_id: Mapped[BigIntKey]
    model: Mapped[str]
    version: Mapped[int]
    corpus: Mapped[str]
    document: Mapped[str]
    start_char: Mapped[int]
    end_char: Mapped[int]
    text: Mapped[str]
    lemma: Mapped[str]
    pos: Mapped[str]
    label: Mapped[str] = mapped_column("class")
    score: Mapped[float]
    sentence: Mapped[str]
    subject: Mapped[str | None]
    object: Mapped[str | None]
    metadata_: Mapped[Json] = mapped_column("metadata")
    document_date: Mapped[date | None]
    tense: Mapped[str | None]
    aspect: Mapped[str | None]
    polarity: Mapped[str | None]
    factuality: Mapped[str | None]
    factuality_score: Mapped[float | None]
    agent: Mapped[str | None]
    patient: Mapped[str | None]
    location: Mapped[str | None]
    date_start: Mapped[date | None]
    date_end: Mapped[date | None]
    date_source: Mapped[str | None]
    date_expression: Mapped[int | None]


class Event(_EventColumns, ViewBase):
    """A stored mention of any version in any corpus or subset, with its text and sentence."""

    __tablename__ = "events"


class CurrentEvent(_EventColumns, ViewBase):
    """An event in a current document, as the active version found it. `types` are the classes that lexicons gave it."""

    __tablename__ = "current_events"

    types: Mapped[list[str]]


class EventArgument(ViewBase):
    """An argument of an `Event`, with its phrase and its head. `is_current` says whether that is a `CurrentEvent`."""

    __tablename__ = "event_arguments"

    mention_id: Mapped[BigIntKey]
    model: Mapped[str]
    version: Mapped[int]
    corpus: Mapped[str]
    document: Mapped[str]
    role: Mapped[TextKey]
    start_char: Mapped[int]
    end_char: Mapped[int]
    text: Mapped[str]
    head_start: Mapped[IntKey]
    head_end: Mapped[int]
    head: Mapped[str]
    is_current: Mapped[bool]


class TimeExpression(ViewBase):
    """A time expression in a current document. `stage_version` is `None` for one that was loaded with the document."""

    __tablename__ = "time_expressions"

    corpus: Mapped[TextKey]
    document: Mapped[TextKey]
    start_char: Mapped[IntKey]
    end_char: Mapped[IntKey]
    text: Mapped[str]
    type: Mapped[TextKey]
    value: Mapped[TextKey]
    document_date: Mapped[date | None]
    is_gold: Mapped[bool]
    stage_version: Mapped[str | None]


class MentionProvenance(ViewBase):
    """The version and the run that found a mention, and the stages and the run that computed its record."""

    __tablename__ = "mention_provenance"

    mention_id: Mapped[BigIntKey]
    model: Mapped[str]
    version: Mapped[int]
    fingerprint: Mapped[str]
    threshold: Mapped[float]
    run_id: Mapped[int]
    record_run_id: Mapped[int | None]
    arguments_version: Mapped[str | None]
    factuality_version: Mapped[str | None]
    time_expressions_version: Mapped[str | None]
    dates_version: Mapped[str | None]


class CorpusVersion(ViewBase):
    """A version that keeps a corpus tagged. The one that `is_active` supplies `CurrentEvent`."""

    __tablename__ = "corpus_versions"

    corpus: Mapped[TextKey]
    model: Mapped[TextKey]
    version: Mapped[IntKey]
    threshold: Mapped[float]
    is_active: Mapped[bool]
    corpus_id: Mapped[int]
    model_id: Mapped[int]


class SeedHistory(ViewBase):
    """A seed of a version, with the round in which it was added: 0 for an initial seed."""

    __tablename__ = "seed_history"

    model: Mapped[TextKey]
    version: Mapped[IntKey]
    round: Mapped[int]
    term: Mapped[TextKey]
    label: Mapped[TextKey]
    score: Mapped[float | None]
    source: Mapped[str]
    dropped_round: Mapped[int | None]
    pulled_by: Mapped[list[str]]
    pos: Mapped[TextKey]


class SeedDecision(ViewBase):
    """A decision on a seed of a version, including an inherited one. `decision` is `accept` or `reject`."""

    __tablename__ = "seed_decisions"

    model: Mapped[TextKey]
    version: Mapped[IntKey]
    term: Mapped[TextKey]
    label: Mapped[str]
    decision: Mapped[str]
    decided_by: Mapped[str]
    decided_at: Mapped[datetime]
    pos: Mapped[TextKey]


class TermScore(ViewBase):
    """A term in the lexicon of a bootstrapped version. `score` is log odds, and `label` is `None` if that is 0."""

    __tablename__ = "term_scores"

    model: Mapped[TextKey]
    version: Mapped[IntKey]
    term: Mapped[TextKey]
    label: Mapped[str | None]
    score: Mapped[float]
    probability: Mapped[float]
    count: Mapped[int]
    seed_round: Mapped[int | None]
    pos: Mapped[TextKey]
    nearest_class: Mapped[str]


class _TaskFeatureColumns:
    """The key of the feature views. `task` is `recognition`, `non-events` or a class.

    The views do not distinguish a class named `recognition` or `non-events` from the task with that name.
    """

    model: Mapped[TextKey]
    version: Mapped[IntKey]
    task: Mapped[TextKey]
    feature_id: Mapped[BigIntKey]
    feature: Mapped[str]
    selected: Mapped[bool]


class _FeatureStatisticsColumns(_TaskFeatureColumns):
    """The columns that come from `FeatureStat`."""

    reason: Mapped[str]
    total: Mapped[int]
    positive: Mapped[int]
    lift: Mapped[float] = mapped_column(REAL)
    chi2: Mapped[float] = mapped_column(REAL)
    gain: Mapped[float] = mapped_column(REAL)


class Selection(_FeatureStatisticsColumns, ViewBase):
    """The selection outcome of a feature in one task. `covered_by` is the ancestor that was selected instead."""

    __tablename__ = "selections"

    covered_by: Mapped[str | None]


class FeatureTreeNode(_FeatureStatisticsColumns, ViewBase):
    """A node in the feature tree of one task. `parent` is `None` for a child of the root."""

    __tablename__ = "feature_tree"

    parent: Mapped[str | None]
    parent_id: Mapped[int | None] = mapped_column(BigInteger)


class FeatureWeight(_TaskFeatureColumns, ViewBase):
    """The contribution of a feature to the log odds of an event, or of a class."""

    __tablename__ = "feature_weights"

    weight: Mapped[float]


class Provenance(ViewBase):
    """One input of a version, with the run that built the version.

    A version may have several inputs with one `role`, and two corpora may have the same documents, so `corpora` is
    part of the key. It is a tuple because a key must be hashable.
    """

    __tablename__ = "provenance"

    model: Mapped[TextKey]
    version: Mapped[IntKey]
    family: Mapped[str]
    fingerprint: Mapped[str]
    role: Mapped[TextKey]
    corpora: Mapped[tuple[str, ...]] = mapped_column(ARRAY(Text, as_tuple=True), primary_key=True)
    documents: Mapped[int]
    tokens: Mapped[int] = mapped_column(BigInteger)
    documents_sha256: Mapped[TextKey]
    has_sentences: Mapped[bool]
    sources: Mapped[list[str]]
    parents: Mapped[list[str]]
    parser: Mapped[str]
    parameters: Mapped[Json]
    run_id: Mapped[int]
    command: Mapped[str]
    username: Mapped[str]
    started_at: Mapped[datetime]
    finished_at: Mapped[datetime | None]
    environment: Mapped[Json]
    resources: Mapped[Json | None]
    origin: Mapped[Json | None]
