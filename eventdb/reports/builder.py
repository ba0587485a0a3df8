"""The content of an HTML report on versions of any family."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from sqlalchemy import Connection

from eventdb.corpus.records import CorpusRecord
from eventdb.corpus.repository import filter_gold_document_ids, list_document_ids
from eventdb.corpus.revisions import read_documents
from eventdb.corpus.snapshots import list_pinned_document_ids
from eventdb.evaluation.corpus_scores import CorpusScores, score_version
from eventdb.evaluation.scorer import ErrorRow, Scorer
from eventdb.models.base import ReportSection
from eventdb.models.comparison import DifferenceRow, compare_versions
from eventdb.models.registry import get_family
from eventdb.provenance.repository import VersionDetails, describe_version, get_inputs
from eventdb.provenance.versions import Version
from eventdb.reports.excerpts import Excerpts, build_excerpts
from eventdb.tagging.events import create_events
from eventdb.tagging.prediction import predict_spans
from eventdb.tagging.tagger import Tagger

_MAX_ERROR_COUNT = 15
_MAX_MISSED_EVENT_COUNT = 5
_MAX_COMPARED_DOCUMENT_COUNT = 200


@dataclass(frozen=True)
class ErrorAnalysis:
    """A version's errors on a labelled corpus.

    Attributes:
        training_document_count: The number of scored documents whose labels the version learned from.
        labels: The classes, followed by `None` for no event.
        confusion_matrix: Counts by gold label (rows) and predicted label (columns).
        errors: The wrong predictions with the highest scores, followed by a sample of the missed events.
    """

    training_document_count: object
    labels: list[str | None]
    confusion_matrix: list[list[int]]
    errors: list[ErrorRow]


@dataclass(frozen=True)
class VersionReport:
    """The part of a report on one version. `error_analysis` is `None` without a labelled corpus."""

    name: str
    details: VersionDetails
    headline: dict[str, object]
    excerpts: Excerpts
    section: ReportSection
    error_analysis: ErrorAnalysis | None


@dataclass(frozen=True)
class VersionComparison:
    """The differences between two versions, and a sample of their disagreements on `document_count` documents."""

    first: str
    second: str
    differences: Sequence[DifferenceRow]
    document_count: int
    disagreement_count: int
    disagreements: list[ErrorRow]


@dataclass(frozen=True)
class Report:
    """The data of `templates/report.html`."""

    corpus_name: str | None
    versions: list[VersionReport]
    comparisons: list[VersionComparison]


def build_report(connection: Connection, taggers: Sequence[Tagger], corpus: CorpusRecord | None) -> Report:
    """Describe the stored version of each of `taggers`, and compare it with the previous one, on `corpus` if any."""
    document_ids = list_document_ids(connection, corpus) if corpus else []
    gold_ids = sorted(filter_gold_document_ids(connection, document_ids))
    return Report(
        corpus.name if corpus else None,
        [_build_version_report(connection, tagger, document_ids, gold_ids) for tagger in taggers],
        [_compare_taggers(connection, first, second, document_ids) for first, second in pairwise(taggers)],
    )


def _build_version_report(
    connection: Connection, tagger: Tagger, document_ids: list[int], gold_ids: list[int]
) -> VersionReport:
    version = tagger.version
    section = get_family(version.family).build_report_section(connection, version, gold_ids)
    scores = score_version(connection, tagger, gold_ids) if gold_ids else None
    headline = {name.replace("f1", "F1"): scores.metrics[name] for name in section.headline_metrics} if scores else {}
    return VersionReport(
        name=str(version),
        details=describe_version(connection, version),
        headline=headline | {name: version.summary[name] for name in section.headline_sizes},
        excerpts=build_excerpts(connection, tagger, document_ids or _list_training_document_ids(connection, version)),
        section=section,
        error_analysis=_analyze_errors(scores) if scores else None,
    )


def _list_training_document_ids(connection: Connection, version: Version) -> list[int]:
    snapshot = get_inputs(connection, version).training_snapshot
    return [] if snapshot.imported else sorted(list_pinned_document_ids(connection, snapshot))


def _analyze_errors(scores: CorpusScores) -> ErrorAnalysis:
    labels = [*scores.scorer.compute_metrics()["by_class"], None]
    errors = _deduplicate_errors(scores.errors)
    wrong_predictions = sorted((error for error in errors if error["score"]), key=lambda error: -(error["score"] or 0))
    missed_events = [error for error in errors if error["error"] == "missed"]
    return ErrorAnalysis(
        training_document_count=scores.metrics["training_documents"],
        labels=labels,
        confusion_matrix=[[scores.scorer.confusion[gold, predicted] for predicted in labels] for gold in labels],
        errors=wrong_predictions[:_MAX_ERROR_COUNT] + _sample_evenly(missed_events, _MAX_MISSED_EVENT_COUNT),
    )


def _compare_taggers(
    connection: Connection, first: Tagger, second: Tagger, document_ids: list[int]
) -> VersionComparison:
    """Score the predictions of `second` against those of `first`, so that each error is a disagreement."""
    documents, parse = read_documents(connection, document_ids[:_MAX_COMPARED_DOCUMENT_COUNT])
    first_events, second_events = (
        create_events(parse, predict_spans(tagger.model, parse, tagger.model.threshold)) for tagger in (first, second)
    )
    reference_documents = [
        replace(document, events=events) for document, events in zip(documents, first_events, strict=True)
    ]
    scorer = Scorer()
    scorer.add_batch(reference_documents, second_events, parse)
    return VersionComparison(
        first=str(first.version),
        second=str(second.version),
        differences=compare_versions(connection, first.version, second.version),
        document_count=len(documents),
        disagreement_count=len(scorer.errors),
        disagreements=_sample_evenly(_deduplicate_errors(scorer.errors), _MAX_ERROR_COUNT),
    )


def _deduplicate_errors(errors: list[ErrorRow]) -> list[ErrorRow]:
    """Return one error for each distinct context, because news articles repeat sentences."""
    return list({(error["before"], error["text"], error["after"]): error for error in errors}.values())


def _sample_evenly(errors: list[ErrorRow], max_count: int) -> list[ErrorRow]:
    return errors[:: len(errors) // max_count + 1]
