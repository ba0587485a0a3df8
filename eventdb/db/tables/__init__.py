"""The ORM: a class for every table, and a read-only class for each documented view.

Many-to-one relationships and small collections load on first access. A collection that can be large is never loaded
implicitly: query it with `session.scalars(corpus.documents.select())`. Deletion cascades in the database.

Triggers, views and functions are defined in `migrations/sql`.

Example:
    >>> with db.session() as session:
    ...     mention = session.scalars(select(Mention).limit(1)).one()
    ...     print(mention.document.name, mention.version.name, mention.run.started_at)
"""

from eventdb.db.tables.base import SCHEMA, Base
from eventdb.db.tables.corpus import (
    Annotation,
    Corpus,
    Document,
    Feature,
    Load,
    Relation,
    Segment,
    Sentence,
    Snapshot,
    SnapshotCount,
    SnapshotDocument,
    SnapshotSegment,
    SnapshotVectors,
    SubsetDocument,
    Term,
    TimeAnnotation,
    TripleCount,
    Word,
)
from eventdb.db.tables.evaluation import Evaluation, Fold
from eventdb.db.tables.lexicon import Clue, ContextWeight, Decision, LexiconEntry, Round, Seed, Sense
from eventdb.db.tables.linear import Concept, FeatureEdge, FeatureStat, Weight
from eventdb.db.tables.provenance import Model, ModelInput, ModelName, ModelParent
from eventdb.db.tables.runs import Run
from eventdb.db.tables.tagging import CorpusModel, Mention, StageVersions, Tagging, TimeMention
from eventdb.db.tables.views import (
    CorpusVersion,
    CurrentEvent,
    Event,
    EventArgument,
    FeatureTreeNode,
    FeatureWeight,
    MentionProvenance,
    Provenance,
    SeedDecision,
    SeedHistory,
    Selection,
    TermScore,
    TimeExpression,
    Token,
    Triple,
)

__all__ = [
    "SCHEMA",
    "Annotation",
    "Base",
    "Clue",
    "Concept",
    "ContextWeight",
    "Corpus",
    "CorpusModel",
    "CorpusVersion",
    "CurrentEvent",
    "Decision",
    "Document",
    "Evaluation",
    "Event",
    "EventArgument",
    "Feature",
    "FeatureEdge",
    "FeatureStat",
    "FeatureTreeNode",
    "FeatureWeight",
    "Fold",
    "LexiconEntry",
    "Load",
    "Mention",
    "MentionProvenance",
    "Model",
    "ModelInput",
    "ModelName",
    "ModelParent",
    "Provenance",
    "Relation",
    "Round",
    "Run",
    "Seed",
    "SeedDecision",
    "SeedHistory",
    "Segment",
    "Selection",
    "Sense",
    "Sentence",
    "Snapshot",
    "SnapshotCount",
    "SnapshotDocument",
    "SnapshotSegment",
    "SnapshotVectors",
    "StageVersions",
    "SubsetDocument",
    "Tagging",
    "Term",
    "TermScore",
    "TimeAnnotation",
    "TimeExpression",
    "TimeMention",
    "Token",
    "Triple",
    "TripleCount",
    "Weight",
    "Word",
]
