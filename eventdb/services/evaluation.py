"""Evaluation of a stored version, or of a file of predictions, against the gold labels of a corpus."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, cast

from eventdb.corpus.records import CorpusRecord
from eventdb.corpus.repository import list_document_ids, list_document_names, require_gold_document_ids
from eventdb.errors import UsageError
from eventdb.evaluation.corpus_scores import CorpusScores, score_predictions, score_version
from eventdb.evaluation.layers import (
    LAYERS,
    RecordLayer,
    require_layer_document_ids,
    score_predicted_layer,
    score_version_layer,
)
from eventdb.evaluation.predictions import PredictionFile
from eventdb.evaluation.repository import insert_evaluation
from eventdb.evaluation.results import EvaluationResult, RecordEvaluationResult
from eventdb.evaluation.scorer import ErrorRow, MatchCriterion
from eventdb.models.bundles import is_bundle_path
from eventdb.names import is_reserved
from eventdb.provenance.repository import list_model_versions
from eventdb.provenance.versions import ModelReference, Version
from eventdb.remedies import Option, Remedy
from eventdb.rows import Rows
from eventdb.services.context import ServiceContext
from eventdb.services.lookup import resolve_corpus
from eventdb.services.tagging import load_tagger, warn_about_parser_mismatch
from eventdb.tagging.records import get_stage_versions


@dataclass(frozen=True)
class EvaluationRequest:
    """The arguments of `eventdb.client.Database.evaluate`, which documents them."""

    corpus_name: str
    model: ModelReference | None = None
    predictions_path: str | Path | None = None
    format: str | None = None
    mode: str | None = None
    match: MatchCriterion = "exact"
    threshold: float | None = None
    list_errors: bool = False
    layer: Literal["events"] | RecordLayer = "events"


def evaluate_system(context: ServiceContext, request: EvaluationRequest) -> EvaluationResult | RecordEvaluationResult:
    """Score the model or the predictions of `request`, and store the metrics in `evaluations`."""
    if (request.model is None) == (request.predictions_path is None):
        raise UsageError(
            "Exactly one system must be specified.",
            Remedy("Specify either a model, or a file with ", Option("predictions"), "."),
        )
    if request.match not in ("exact", "head"):
        raise UsageError(
            f"There is no match criterion '{request.match}'.", Remedy("Set ", Option("match"), " to exact or head.")
        )
    model = None if request.model is None or _is_prediction_path(context, str(request.model)) else request.model
    path = str(request.model or request.predictions_path)
    if request.layer != "events":
        _validate_layer(request)
        return _evaluate_layer(context, request, request.layer, model, path)
    return (
        _evaluate_predictions(context, request, path) if model is None else _evaluate_version(context, request, model)
    )


def _validate_layer(request: EvaluationRequest) -> None:
    if request.layer not in LAYERS:
        raise UsageError(
            f"There is no layer '{request.layer}'.",
            Remedy("Set ", Option("layer"), f" to one of events, {', '.join(LAYERS)}."),
        )
    for option, is_set in (
        (Option("mode"), request.mode is not None),
        (Option("match"), request.match != "exact"),
        (Option("errors"), request.list_errors),
    ):
        if is_set:
            raise UsageError(
                f"The option '{option.name}' is for the layer 'events', and the layer is '{request.layer}'.",
                Remedy("Omit ", option, "."),
            )


def _evaluate_layer(
    context: ServiceContext, request: EvaluationRequest, layer: RecordLayer, model: ModelReference | None, path: str
) -> RecordEvaluationResult:
    """Score `layer` in a run, for `model` or, if that is `None`, for the predictions at `path`."""
    connection, corpus = context.connection, resolve_corpus(context, request.corpus_name)
    gold_ids = require_layer_document_ids(connection, list_document_ids(connection, corpus), layer, corpus.name)
    tagger = None if model is None else load_tagger(context, model)
    version = tagger.version if tagger else None
    system = str(version or path)
    with context.record_run("evaluate", model=system, corpus=corpus.name, layer=layer) as run_id:
        parameters: dict[str, object] = {"layer": layer, "threshold": request.threshold}
        if tagger:
            warn_about_parser_mismatch(tagger.version, corpus)
            scores = score_version_layer(connection, tagger, gold_ids, layer, request.threshold)
            parameters["stages"] = get_stage_versions()._asdict()
        else:
            predictions = PredictionFile(Path(path), request.format, request.threshold)
            predictions.require_shared_id(list_document_names(connection, gold_ids), corpus.name)
            scores = score_predicted_layer(connection, predictions, gold_ids, layer)
        metrics = {"model": system, "corpus": corpus.name, "layer": layer, "documents": len(gold_ids), **scores}
        insert_evaluation(connection, run_id, "evaluate", [corpus.name], gold_ids, parameters, metrics, version)
    return cast(RecordEvaluationResult, metrics)


def _is_prediction_path(context: ServiceContext, reference: str) -> bool:
    """Return whether `reference` is an existing path, and neither a bundle nor the name of a model."""
    if is_reserved(reference) or is_bundle_path(reference) or not Path(reference).exists():
        return False
    return not list_model_versions(context.connection, reference.partition("@")[0])


def _evaluate_version(context: ServiceContext, request: EvaluationRequest, model: ModelReference) -> EvaluationResult:
    corpus, tagger = resolve_corpus(context, request.corpus_name), load_tagger(context, model)
    warn_about_parser_mismatch(tagger.version, corpus)

    def score_documents(gold_ids: list[int]) -> CorpusScores:
        return score_version(context.connection, tagger, gold_ids, request.match, request.mode, request.threshold)

    return _record_evaluation(context, request, corpus, tagger.version, score_documents)


def _evaluate_predictions(context: ServiceContext, request: EvaluationRequest, path: str) -> EvaluationResult:
    if request.mode:
        raise UsageError(
            f"The mode '{request.mode}' is for bootstrapped models, and {path} is a file of predictions.",
            Remedy("Omit ", Option("mode"), "."),
        )
    corpus = resolve_corpus(context, request.corpus_name)

    def score_documents(gold_ids: list[int]) -> CorpusScores:
        predictions = PredictionFile(Path(path), request.format, request.threshold)
        predictions.require_events()
        predictions.require_shared_id(list_document_names(context.connection, gold_ids), corpus.name)
        return score_predictions(context.connection, predictions, gold_ids, request.match)

    return _record_evaluation(context, request, corpus, path, score_documents)


def _record_evaluation(
    context: ServiceContext,
    request: EvaluationRequest,
    corpus: CorpusRecord,
    system: Version | str,
    score_documents: Callable[[list[int]], CorpusScores],
) -> EvaluationResult:
    """Apply `score_documents` to the gold documents of `corpus` in a run. `system` is a version or a file's path."""
    connection = context.connection
    with context.record_run("evaluate", model=str(system), corpus=corpus.name) as run_id:
        gold_ids = require_gold_document_ids(connection, list_document_ids(connection, corpus), corpus.name)
        scores = score_documents(gold_ids)
        scores.scorer.warn_about_unclassified_gold()
        metrics = {"model": str(system), "corpus": corpus.name, "match": request.match, **scores.metrics}
        parameters = {"mode": request.mode, "match": request.match, "threshold": request.threshold}
        version = system if isinstance(system, Version) else None
        insert_evaluation(connection, run_id, "evaluate", [corpus.name], gold_ids, parameters, metrics, version)
    result = cast(EvaluationResult, metrics)
    if request.list_errors:
        result["errors"] = Rows(scores.errors, list(ErrorRow.__annotations__))
    return result
