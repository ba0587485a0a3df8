"""The tables of stored mentions."""

from datetime import date

from sqlalchemy import BigInteger, CheckConstraint, Identity, Index, UniqueConstraint, text
from sqlalchemy.orm import Mapped, WriteOnlyMapped, relationship

from eventdb.db.tables.base import (
    Base,
    IdentityKey,
    map_collection,
    map_column,
    map_owner_id,
    map_primary_key,
    map_reference_id,
)
from eventdb.db.tables.corpus import Corpus, Document
from eventdb.db.tables.provenance import Model
from eventdb.db.tables.runs import Run


class CorpusModel(Base):
    """A version that keeps a corpus tagged. `CorpusVersion` says which is active."""

    __tablename__ = "corpus_models"
    __table_args__ = (
        UniqueConstraint("corpus_id", "model_id"),
        {"comment": "A version that has tagged a corpus, and so tags every document that is loaded into it."},
    )

    id: Mapped[int] = map_column("Higher for a later tagging.", Identity(), primary_key=True)
    corpus_id: Mapped[int] = map_owner_id("corpora")
    model_id: Mapped[int] = map_owner_id("models")
    threshold: Mapped[float] = map_column("The threshold for new and revised documents.")

    corpus: Mapped[Corpus] = relationship()
    version: Mapped[Model] = relationship()


class StageVersions(Base):
    """The versions of the stages that computed the records of a tagging."""

    __tablename__ = "stage_versions"
    __table_args__ = (
        UniqueConstraint("arguments", "factuality", "time_expressions", "dates", name="stage_versions_key"),
        {"comment": "A combination of versions of the stages, which compute event records and time expressions."},
    )

    id: Mapped[IdentityKey]
    arguments: Mapped[str] = map_column("The version of the stage arguments.")
    factuality: Mapped[str] = map_column("The version of the stage factuality.")
    time_expressions: Mapped[str] = map_column("The version of the stage time_expressions.")
    dates: Mapped[str] = map_column("The version of the stage dates.")


class Tagging(Base):
    """The application of one version to one document of a corpus. It exists even if there is no mention.

    Attributes:
        run: The run that stored its mentions.
        record_run: The run that computed their records, which is a later one if they were recomputed.
    """

    __tablename__ = "taggings"
    __table_args__ = (
        UniqueConstraint("document_id", "model_id", "corpus_id"),
        Index("taggings_active", "document_id", unique=True, postgresql_where=text("is_active")),
        Index("taggings_model", "model_id", "corpus_id"),  # For queries on the views by version.
        {"comment": "A version's pass over one document, whether or not it found anything."},
    )

    id: Mapped[IdentityKey]
    model_id: Mapped[int] = map_owner_id("models")
    corpus_id: Mapped[int] = map_owner_id("corpora")
    document_id: Mapped[int] = map_owner_id("documents")
    threshold: Mapped[float] = map_column("Mentions that scored no higher were left out.")
    run_id: Mapped[int] = map_reference_id("runs", "The run that tagged it.")
    is_active: Mapped[bool] = map_column(
        "Whether it supplies current_events. Triggers maintain it.", server_default="false"
    )
    stage_versions_id: Mapped[int | None] = map_reference_id(
        "stage_versions", "The stages that computed its records, or NULL if it has none."
    )
    record_run_id: Mapped[int | None] = map_reference_id("runs", "The run that computed its records.")

    version: Mapped[Model] = relationship()
    corpus: Mapped[Corpus] = relationship()
    document: Mapped[Document] = relationship()
    run: Mapped[Run] = relationship(foreign_keys=run_id)
    record_run: Mapped[Run | None] = relationship(foreign_keys=record_run_id)
    stage_versions: Mapped[StageVersions | None] = relationship()
    mentions: WriteOnlyMapped["Mention"] = map_collection("tagging", order_by="Mention.start_char")
    time_mentions: WriteOnlyMapped["TimeMention"] = map_collection("tagging", order_by="TimeMention.start_char")


class Mention(Base):
    """A predicted event. `label` maps the column `class`, and `Event` adds the text and the sentence.

    The columns from `factuality` on are its record. They are all NULL if its tagging has no `stage_versions`.

    Attributes:
        document: The revision that its offsets refer to.
        version: The version that predicted it.
        corpus: The corpus that was tagged, which may be a subset of `document.corpus`.
        run: The run that stored it.
    """

    __tablename__ = "mentions"
    __table_args__ = (
        CheckConstraint("0 <= start_char AND start_char < end_char", name="span"),
        CheckConstraint("score BETWEEN 0 AND 1", name="score"),
        # A document's mentions are read and replaced together, and `current_events.types` looks up one word.
        Index("mentions_tagging", "tagging_id", "focus_char"),
        Index("mentions_lemma", "lemma"),  # This and the next are for analysts' filters.
        Index("mentions_class", "class"),
        {"comment": "An event that a version found. The view events adds its text and sentence."},
    )

    id: Mapped[int] = map_column("What explain --mention takes.", BigInteger, Identity(), primary_key=True)
    tagging_id: Mapped[int] = map_owner_id("taggings")
    start_char: Mapped[int] = map_column("Offset of its first character.")
    end_char: Mapped[int] = map_column("Offset just past its last character.")
    score: Mapped[float] = map_column("The probability that it is an event.")
    context_score: Mapped[float] = map_column(
        "The log odds from its token vector or, for a lexicon, from its contexts."
    )
    context_class_score: Mapped[float] = map_column("What its token vector adds to the log odds of its class.")
    focus_char: Mapped[int] = map_column("Offset of the token whose evidence decided it.")
    label: Mapped[str] = map_column("Its class.", "class")
    lemma: Mapped[str] = map_column("Its head word's lemma, in lower case.")
    pos: Mapped[str] = map_column("Its head word's universal part of speech.")
    subject: Mapped[str | None] = map_column("The head word of its logical subject.")
    object: Mapped[str | None] = map_column("The head word of its logical object.")
    factuality: Mapped[str | None] = map_column("actual, negated, future or uncertain.")
    date_start: Mapped[date | None] = map_column("The earliest day on which it may have happened.")
    date_end: Mapped[date | None] = map_column("The latest day on which it may have happened.")
    location: Mapped[str | None] = map_column("The text of its location. Several are joined by semicolons.")
    agent: Mapped[str | None] = map_column("The text of its agent. Several are joined by semicolons.")
    patient: Mapped[str | None] = map_column("The text of its patient. Several are joined by semicolons.")
    tense: Mapped[str | None] = map_column("TimeML's tense.")
    aspect: Mapped[str | None] = map_column("TimeML's aspect.")
    polarity: Mapped[str | None] = map_column("POS or NEG.")
    date_source: Mapped[str | None] = map_column("expression or document, or NULL if it has no date.")
    date_expression: Mapped[int | None] = map_column("start_char of the time expression that dated it.")
    factuality_score: Mapped[float | None] = map_column("From -3 (did not happen) to 3 (happened).")
    arguments: Mapped[list[int] | None] = map_column(
        "Five integers for each argument. The view event_arguments unpacks them."
    )

    tagging: Mapped[Tagging] = relationship(back_populates="mentions")
    document: Mapped[Document] = relationship(secondary=Tagging.__table__, viewonly=True)
    version: Mapped[Model] = relationship(secondary=Tagging.__table__, viewonly=True)
    corpus: Mapped[Corpus] = relationship(secondary=Tagging.__table__, viewonly=True)
    run: Mapped[Run] = relationship(secondary=Tagging.__table__, secondaryjoin=Tagging.run_id == Run.id, viewonly=True)


class TimeMention(Base):
    """A predicted time expression. Each tagging of a document has its own, and `TimeExpression` has each once."""

    __tablename__ = "time_mentions"
    __table_args__ = (
        CheckConstraint("0 <= start_char AND start_char < end_char", name="span"),
        {"comment": "A time expression that a tagging found. The view time_expressions has each once."},
    )

    tagging_id: Mapped[int] = map_owner_id("taggings", primary_key=True)
    start_char: Mapped[int] = map_primary_key("Offset of its first character.")
    end_char: Mapped[int] = map_column("Offset just past its last character.")
    type: Mapped[str] = map_column("DATE, TIME, DURATION or SET.")
    value: Mapped[str] = map_column("Its TIMEX3 value, with X for each unresolved digit.")

    tagging: Mapped[Tagging] = relationship(back_populates="time_mentions")
