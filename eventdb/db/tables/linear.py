"""The tables of trained linear versions.

A version has up to millions of rows in them. A foreign key is checked once for each row, which would take longer than
training, so statement-level triggers enforce the reference to `models` instead (see migrations/sql).
"""

from sqlalchemy import REAL, BigInteger, Enum, Index, SmallInteger
from sqlalchemy.orm import Mapped, Relationship, relationship

from eventdb.db.tables.base import SCHEMA, Base, map_column, map_primary_key
from eventdb.db.tables.provenance import Model

_MODEL_ID_COMMENT = "Its row of models."
_TASK_COMMENT = "0 for recognition; -1 for non-events; n for the version's nth class against the rest."
_FEATURE_COMMENT = "target << 42 | slot << 21 | context, as numbers in concepts. feature_name() spells it."
_OUTCOMES = ("kept", "mostly negative", "covered", "beaten below", "ranked too low")


def _map_version(class_name: str) -> Relationship[Model]:
    """Return the relationship from `class_name` to its version, with the join that a foreign key would imply."""
    return relationship(primaryjoin=f"foreign({class_name}.model_id) == Model.id", viewonly=True)


class Concept(Base):
    """A lemma, synset, tag or slot: one component of a version's feature keys."""

    __tablename__ = "concepts"
    __table_args__ = (
        Index("concepts_name", "model_id", "name"),  # For feature_id().
        {"comment": "The lemmas, synsets, tags and slots that a version's features are made of."},
    )

    model_id: Mapped[int] = map_primary_key(_MODEL_ID_COMMENT)
    number: Mapped[int] = map_primary_key("From 0, which stands for none.")
    name: Mapped[str] = map_column("Such as strike/n, event.n.01, tag:NN or word-1.")

    version: Mapped[Model] = _map_version("Concept")


class Weight(Base):
    """The weights of one feature in a version's classifiers. `FeatureWeight` has them by name."""

    __tablename__ = "weights"
    __table_args__ = ({"comment": "A trained version's classifiers. The view feature_weights spells them out."},)

    model_id: Mapped[int] = map_primary_key(_MODEL_ID_COMMENT)
    feature: Mapped[int] = map_primary_key(_FEATURE_COMMENT, BigInteger)
    selected: Mapped[int] = map_column("Bit 1: selected for recognition. Bit 2: for classes.", SmallInteger)
    weights: Mapped[list[float]] = map_column("For an event, for continuing one, and then for each class.")

    version: Mapped[Model] = _map_version("Weight")


class FeatureStat(Base):
    """The statistics and selection outcome of one feature in one task. `Selection` has them by name."""

    __tablename__ = "feature_stats"
    __table_args__ = ({"comment": "Each feature seen twice or more in training. The view selections spells it out."},)

    model_id: Mapped[int] = map_primary_key(_MODEL_ID_COMMENT)
    task: Mapped[int] = map_primary_key(_TASK_COMMENT, SmallInteger)
    feature: Mapped[int] = map_primary_key(_FEATURE_COMMENT, BigInteger)
    total: Mapped[int] = map_column("Tokens that have it; for a class, tokens of events.")
    positive: Mapped[int] = map_column("Those of them that are events, or of the class.")
    lift: Mapped[float] = map_column("P(positive | feature) / P(positive), unless the recipe says otherwise.", REAL)
    chi2: Mapped[float] = map_column("Chi-square of the 2x2 table.", REAL)
    gain: Mapped[float] = map_column("Information gain, in bits.", REAL)
    outcome: Mapped[str] = map_column("Kept, or why not.", Enum(*_OUTCOMES, name="outcome", schema=SCHEMA))
    covered_by: Mapped[int | None] = map_column("The ancestor that TSEL picked in its place.", BigInteger)

    version: Mapped[Model] = _map_version("FeatureStat")


class FeatureEdge(Base):
    """The edge from a feature to its parent in a task's feature tree. `FeatureTreeNode` has it by name."""

    __tablename__ = "feature_edges"
    __table_args__ = (
        Index("feature_edges_children", "model_id", "task", "parent"),  # For top-down traversal.
        {"comment": "The feature tree of each task. The view feature_tree spells it out."},
    )

    model_id: Mapped[int] = map_primary_key(_MODEL_ID_COMMENT)
    task: Mapped[int] = map_primary_key(_TASK_COMMENT, SmallInteger)
    feature: Mapped[int] = map_primary_key(_FEATURE_COMMENT, BigInteger)
    parent: Mapped[int | None] = map_column("Its nearest surviving ancestor; NULL under the root.", BigInteger)

    version: Mapped[Model] = _map_version("FeatureEdge")
