"""The scores of a version, or of a file of predictions, on the gold documents of a stored corpus."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from eventdb import progress
from eventdb.corpus.parses import batch_document_ids
from eventdb.corpus.revisions import read_documents
from eventdb.documents import Document
from eventdb.evaluation.predictions import PredictionFile
from eventdb.evaluation.repository import count_overlapping_documents
from eventdb.evaluation.scorer import ErrorRow, MatchCriterion, Scorer
from eventdb.models.registry import get_family
from eventdb.parsing.parse import Parse
from eventdb.provenance.repository import get_inputs, list_lineage
from eventdb.provenance.versions import Version
from eventdb.tagging.events import create_events
from eventdb.tagging.prediction import predict_spans
from eventdb.tagging.tagger import Tagger


@dataclass(frozen=True)
class CorpusScores:
    """The outcome of scoring one system.

    Attributes:
        scorer: The accumulated matches.
        metrics: The scorer's metrics, with those that are specific to the system.
        errors: The errors that are within the system's task.
    """

    scorer: Scorer
    metrics: Mapping[str, object]
    errors: list[ErrorRow]


def score_version(
    connection: Connection,
    tagger: Tagger,
    document_ids: Sequence[int],
    match: MatchCriterion = "exact",
    mode: str | None = None,
    threshold: float | None = None,
) -> CorpusScores:
    """Score the stored version of `tagger` on the gold documents `document_ids`.

    Raises:
        UsageError: `threshold` is not a probability, or the version's family does not support `mode`.
    """
    version, scorer = tagger.version, Scorer(match)
    family = get_family(version.family)
    evaluator = family.create_evaluator(version, tagger.model, tagger.resolve_threshold(threshold), mode)
    for batch, parse in read_batches(connection, document_ids):
        documents = [replace(document, events=evaluator.select_gold_events(document)) for document in batch]
        spans = predict_spans(evaluator.predictor, parse, evaluator.threshold)
        scorer.add_batch(documents, create_events(parse, spans), parse)
        evaluator.add_batch(documents, parse)
    metrics = {
        **evaluator.compute_metrics(),
        **scorer.compute_metrics(),
        "features": version.summary["features"],
        "training_documents": count_training_documents(connection, version, document_ids),
    }
    errors = [error for error in scorer.errors if evaluator.is_attributable(error["error"], error["pos"])]
    return CorpusScores(scorer, metrics, errors)


def score_predictions(
    connection: Connection, predictions: PredictionFile, document_ids: Sequence[int], match: MatchCriterion
) -> CorpusScores:
    """Score `predictions` on the gold documents `document_ids`. The events of an absent document count as missed."""
    scorer = Scorer(match)
    for documents, parse in read_batches(connection, document_ids):
        scorer.add_batch(documents, list(map(predictions.align_events, documents)), parse)
    metrics = {
        **scorer.compute_metrics(),
        "features": None,
        "documents_without_predictions": predictions.missing_document_count,
    }
    return CorpusScores(scorer, metrics, scorer.errors)


def count_training_documents(connection: Connection, version: Version, document_ids: Sequence[int]) -> int:
    """Return how many of `document_ids` supplied labels to `version` or to one of its ancestors."""
    snapshot_ids = [
        snapshot.id
        for ancestor in list_lineage(connection, version)
        for role, snapshot in get_inputs(connection, ancestor)
        if role in get_family(ancestor.family).supervised_roles
    ]
    return count_overlapping_documents(connection, document_ids, snapshot_ids)


def read_batches(connection: Connection, document_ids: Sequence[int]) -> Iterator[tuple[list[Document], Parse]]:
    """Yield the stored documents `document_ids` in batches, each with its parse, and report the progress."""
    for batch_ids in progress.track_items("Scoring batches", list(batch_document_ids(connection, document_ids))):
        yield read_documents(connection, batch_ids)
