"""The tables of bootstrapped versions."""

from datetime import datetime

from sqlalchemy import CheckConstraint, Index
from sqlalchemy.orm import Mapped, relationship

from eventdb.db.tables.base import (
    Base,
    Json,
    map_column,
    map_owner_id,
    map_primary_key,
    map_reference_id,
)
from eventdb.db.tables.corpus import Feature, Term
from eventdb.db.tables.provenance import Model

_CLASS_COMMENT = "Its class, as an index in the version's parameter classes. 0 if there is one class."


class Seed(Base):
    """A seed of a version, with the round in which it was added."""

    __tablename__ = "seeds"
    __table_args__ = (
        CheckConstraint("source IN ('given', 'derived', 'chosen', 'accepted', 'bootstrapped')", name="source"),
        CheckConstraint("(round > 0) = (source = 'bootstrapped')", name="given_at_round_0"),
        CheckConstraint("dropped_round > round", name="dropped_after_entering"),
        Index("seeds_term", "term_id"),  # For the foreign key check on deletion.
        {"comment": "Each seed of a version, at the round in which it entered."},
    )

    model_id: Mapped[int] = map_owner_id("models", primary_key=True)
    term_id: Mapped[int] = map_reference_id("terms", "The seed.", primary_key=True)
    positive: Mapped[bool] = map_column("Whether it is a seed of the class or of its complement.")
    round: Mapped[int] = map_column("0 for given seeds.")
    score: Mapped[float | None] = map_column("The log odds that earned it its place.")
    source: Mapped[str] = map_column(
        "given, derived (from a given seed), chosen (for want of given negatives), accepted or bootstrapped."
    )
    dropped_round: Mapped[int | None] = map_column("The first round without it, if it was dropped.")
    pulled_by: Mapped[list[str]] = map_column("The earlier seeds of its side that it was most like.")
    class_index: Mapped[int] = map_column(_CLASS_COMMENT, primary_key=True, server_default="0")

    version: Mapped[Model] = relationship()
    term: Mapped[Term] = relationship()


class Round(Base):
    """The seed counts and the validation metrics after one round of bootstrapping."""

    __tablename__ = "rounds"
    __table_args__ = ({"comment": "The state after each round. Round 0 has the given seeds alone."},)

    model_id: Mapped[int] = map_owner_id("models", primary_key=True)
    round: Mapped[int] = map_primary_key("From 0.")
    positives: Mapped[int] = map_column("Seeds of the class.")
    negatives: Mapped[int] = map_column("Seeds of its complement.")
    validation: Mapped[Json | None] = map_column("Accuracy on the validation corpus, or on held-back seeds.")

    version: Mapped[Model] = relationship()


class Decision(Base):
    """A user's acceptance or rejection of a seed, made for this version or inherited from its parent."""

    __tablename__ = "decisions"
    __table_args__ = (
        Index("decisions_term", "term_id"),  # For the foreign key check on deletion.
        {"comment": "A person's verdict on a seed, made for this version or inherited."},
    )

    model_id: Mapped[int] = map_owner_id("models", primary_key=True)
    term_id: Mapped[int] = map_reference_id("terms", "The seed.", primary_key=True)
    positive: Mapped[bool] = map_column("The side that it was on.")
    accepted: Mapped[bool] = map_column("Accepted, or rejected.")
    decided_by: Mapped[str] = map_column("Who decided.")
    decided_at: Mapped[datetime] = map_column("When.")
    class_index: Mapped[int] = map_column(_CLASS_COMMENT, server_default="0")

    version: Mapped[Model] = relationship()
    term: Mapped[Term] = relationship()


class Clue(Base):
    """A named item of evidence, such as a seed or a context. `LexiconEntry.clues` refers to it by number."""

    __tablename__ = "clues"
    __table_args__ = ({"comment": "The pieces of evidence that a version's lexicon refers to."},)

    model_id: Mapped[int] = map_owner_id("models", primary_key=True)
    number: Mapped[int] = map_primary_key("From 0.")
    kind: Mapped[str] = map_column("Such as seed, context or suffix.")
    name: Mapped[str] = map_column("Which seed, context or suffix.")

    version: Mapped[Model] = relationship()


class LexiconEntry(Base):
    """The score of a term in a version, with the contributions that sum to it."""

    __tablename__ = "lexicon"
    __table_args__ = (
        Index("lexicon_term", "term_id"),  # For the foreign key check on deletion.
        {"comment": "A term's score in a version, and the evidence that adds up to it."},
    )

    model_id: Mapped[int] = map_primary_key("Its row of models.")  # Triggers do the work of a foreign key.
    term_id: Mapped[int] = map_reference_id("terms", "The term.", primary_key=True)
    score: Mapped[float] = map_column("Log odds that it belongs to the class.")
    count: Mapped[int] = map_column("Its triples in the snapshot.")
    clues: Mapped[list[int]] = map_column("Numbers in clues.")
    strengths: Mapped[list[float]] = map_column("For each: a context's count, or a seed's share or likeness.")
    contributions: Mapped[list[float]] = map_column("For each: what it adds to the score.")
    class_index: Mapped[int] = map_column(_CLASS_COMMENT, server_default="0")

    version: Mapped[Model] = relationship(primaryjoin="foreign(LexiconEntry.model_id) == Model.id")
    term: Mapped[Term] = relationship()


class Sense(Base):
    """A class that a term may have, with the weights of the contexts that decide each mention."""

    __tablename__ = "senses"
    __table_args__ = (
        {"comment": "A class that a term may have, and the contexts that decide whether a mention has it."},
    )

    model_id: Mapped[int] = map_owner_id("models", primary_key=True)
    term: Mapped[str] = map_primary_key("The term, or '' for every term.")
    class_index: Mapped[int] = map_primary_key(_CLASS_COMMENT)
    score: Mapped[float] = map_column("The log odds of the class, before any context.")
    contexts: Mapped[list[str]] = map_column("Dependency contexts of a mention.")
    weights: Mapped[list[float]] = map_column("For each: what it adds to the log odds.")

    version: Mapped[Model] = relationship()


class ContextWeight(Base):
    """The weight of a dependency context in a lexicon's linear model of mentions."""

    __tablename__ = "context_weights"
    __table_args__ = (
        Index("context_weights_feature", "feature_id"),  # For the foreign key check on deletion.
        {"comment": "A linear model of single mentions. Mixtures have none."},
    )

    model_id: Mapped[int] = map_owner_id("models", primary_key=True)
    feature_id: Mapped[int] = map_reference_id("features", "A context.", primary_key=True)
    weight: Mapped[float] = map_column("What it adds to a mention's log odds.")

    version: Mapped[Model] = relationship()
    feature: Mapped[Feature] = relationship()
