"""A lexicon's section of the HTML report: its rounds, its seeds, and likely semantic drift."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypedDict

from sqlalchemy import Connection

from eventdb.charts import Chart, create_accuracy_chart, group_series
from eventdb.corpus.revisions import read_documents
from eventdb.models.base import ReportSection
from eventdb.models.lexicon import repository
from eventdb.models.lexicon.dataset import read_dataset
from eventdb.models.lexicon.evaluator import LabelledNouns
from eventdb.models.lexicon.metrics import NounMetrics
from eventdb.models.lexicon.model import Lexicon
from eventdb.models.lexicon.seeds import Seed
from eventdb.models.lexicon.storage import load_lexicon
from eventdb.models.lexicon.trainer import create_initial_state
from eventdb.models.reproduction import read_training_spec
from eventdb.provenance.inputs import TRAINING_ROLE, VersionInput, VersionInputs
from eventdb.provenance.versions import Version

_MAX_SEED_COUNT = 3000
_MAX_DRIFT_ROWS = 10


class DriftRow(TypedDict):
    """A seed that may have started a drift. The keys are the report's column headings."""

    seed: str
    round: int
    drawn_in_by: tuple[str, ...]
    led_to: list[str]


@dataclass(frozen=True)
class LexiconReportContent:
    """The data of `report.html`."""

    seeds: Sequence[repository.SeedReportRow]
    drift: Sequence[DriftRow]


def build_report_section(connection: Connection, version: Version, gold_ids: Sequence[int]) -> ReportSection:
    """Return the section for `version`. Accuracy by round is measured on `gold_ids`, or else is from validation."""
    lexicon = load_lexicon(connection, version)
    if gold_ids:
        metrics_by_round = _evaluate_rounds(connection, version, lexicon, gold_ids)
    else:
        metrics_by_round = {entry.round: entry.validation for entry in lexicon.rounds if entry.validation}
    seeds = repository.list_report_seeds(connection, version, _MAX_SEED_COUNT)
    return ReportSection(
        template="models/lexicon/report.html",
        content=LexiconReportContent(seeds, find_drift_origins(lexicon.seeds)),
        chart_heading="Rounds",
        charts=_create_charts(connection, version, metrics_by_round),
        headline_metrics=("average_accuracy", "noun_f1"),
        headline_sizes=("rounds", "positive_seeds", "negative_seeds", "positive_terms", "features"),
        has_confusion_matrix=False,
    )


def find_drift_origins(seeds: Sequence[Seed]) -> list[DriftRow]:
    """Return the positive seeds that are not near any initial seed, ordered by their number of descendants."""
    initial_terms = {seed.term for seed in seeds if not seed.round}
    newest_first = sorted((seed for seed in seeds if seed.round and seed.positive), key=lambda seed: -seed.round)
    descendants: dict[str, list[str]] = defaultdict(list)
    for seed in newest_first:
        descendants[seed.pulled_by[0]] += [seed.term, *descendants[seed.term]]
    origins = [seed for seed in newest_first if initial_terms.isdisjoint(seed.pulled_by) and descendants[seed.term]]
    origins.sort(key=lambda seed: (-len(descendants[seed.term]), seed.term))
    return [
        {"seed": seed.term, "round": seed.round, "drawn_in_by": seed.pulled_by, "led_to": descendants[seed.term]}
        for seed in origins[:_MAX_DRIFT_ROWS]
    ]


def _evaluate_rounds(
    connection: Connection, version: Version, lexicon: Lexicon, gold_ids: Sequence[int]
) -> dict[int, NounMetrics]:
    """Refit the learner to the seeds of each stored round, and evaluate it on the documents `gold_ids`."""
    spec = read_training_spec(connection, version)
    spec = replace(spec, inputs=VersionInputs([VersionInput(TRAINING_ROLE, spec.inputs.training_snapshot)]))
    state = create_initial_state(read_dataset(connection, spec, lexicon.counts), lexicon.recipe)
    documents, parse = read_documents(connection, gold_ids)
    validate = LabelledNouns.from_documents(documents, parse, lexicon.recipe, lexicon.row_by_term).create_validator()
    metrics_by_round = {}
    for entry in lexicon.rounds:
        state.restore_round(entry.round, lexicon.seeds)
        metrics_by_round[entry.round] = validate(state.score_terms)
    return metrics_by_round


def _create_charts(
    connection: Connection, version: Version, metrics_by_round: Mapping[int, NounMetrics]
) -> list[Chart]:
    charts = []
    if metrics_by_round:
        charts.append(
            create_accuracy_chart([{"round": number, **metrics} for number, metrics in metrics_by_round.items()])
        )
    if confidences := repository.list_round_confidences(connection, version):
        series = group_series(confidences, "label", "round", "confidence")
        charts.append(Chart("Confidence in each round's new seeds", "round", "mean log odds", series))
    return charts
