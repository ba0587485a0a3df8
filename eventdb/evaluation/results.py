"""The types of the dictionaries that `evaluate`, `crossval` and `experiment` return and store."""

from typing import Literal, NotRequired, TypeAlias, TypedDict

from eventdb.evaluation.layer_scorer import ArgumentMetrics, DateMetrics, FactualityMetrics, TimeExpressionMetrics
from eventdb.evaluation.scorer import ErrorRow, EventMetrics
from eventdb.metrics import PrecisionRecall
from eventdb.models.lexicon.metrics import Accuracies
from eventdb.models.linear.trainer import ClassifierSummary
from eventdb.rows import Rows


class EvaluationResult(EventMetrics):
    """The result of `evaluate`. A family may add keys, as a lexicon adds `mode` and its accuracies on nouns.

    `training_documents` is the number of scored documents whose labels the version learned from.
    """

    model: str
    corpus: str
    match: str
    features: int | None
    training_documents: NotRequired[int]
    documents_without_predictions: NotRequired[int]
    errors: NotRequired[Rows[ErrorRow]]


class LayerEvaluationResult(TypedDict):
    """The keys that the results of `evaluate` share for all layers other than events.

    `scope` names the gold events that were scored: `all`, or those that the system `found`. With `all`, the key
    `found` has the same metrics for the latter.
    """

    model: str
    corpus: str
    layer: str
    documents: int
    scope: NotRequired[Literal["all", "found"]]
    documents_without_predictions: NotRequired[int]


class ArgumentEvaluationResult(LayerEvaluationResult, ArgumentMetrics):
    """The result of `evaluate` for arguments."""


class FactualityEvaluationResult(LayerEvaluationResult, FactualityMetrics):
    """The result of `evaluate` for factuality."""

    found: NotRequired[FactualityMetrics]


class TimeExpressionEvaluationResult(LayerEvaluationResult, TimeExpressionMetrics):
    """The result of `evaluate` for time expressions."""


class DateEvaluationResult(LayerEvaluationResult, DateMetrics):
    """The result of `evaluate` for dates."""

    found: NotRequired[DateMetrics]


RecordEvaluationResult: TypeAlias = (
    ArgumentEvaluationResult | FactualityEvaluationResult | TimeExpressionEvaluationResult | DateEvaluationResult
)


class FitCosts(TypedDict):
    """The feature count and CPU time of recognition and of classification."""

    features: int
    class_features: int
    seconds: float
    class_seconds: float


class FoldSummary(ClassifierSummary):
    """The hyperparameters that one fold selected, and the CPU time of fitting each task."""

    seconds: float
    class_seconds: float


class FoldResult(PrecisionRecall, FoldSummary):
    """The held-out metrics of one fold, numbered from 1."""

    fold: int
    class_f1: float


class CrossValidationResult(EventMetrics, FitCosts):
    """The result of `crossval`: the metrics of the pooled held-out predictions, and the mean costs of the folds."""

    split: str
    folds: list[FoldResult]


class ModeRow(Accuracies):
    """Accuracy in one mode. The `scoring` ALL counts abstentions as errors, and FAIR excludes them."""

    seeds: str
    mode: str
    scoring: str
    attempted: NotRequired[float]
    noun_f1: NotRequired[float]
    average_on_ambiguous: NotRequired[float]


class RecallRow(TypedDict):
    """Recall on the gold event nouns that the system did not abstain on."""

    seeds: str
    mode: str
    events: int
    recall: float
    attempted: float


class RoundRow(Accuracies):
    """The seed counts and accuracy after one round."""

    round: int
    positives: int
    negatives: int


class SeedSampleRow(TypedDict):
    """Mean accuracy over random samples of a fraction of the seeds. Round -1 is the sample before it is expanded."""

    share: float
    round: int
    total_accuracy: float
    average_accuracy: float
    deviation: float


class BaselineRow(Accuracies):
    """The accuracy of a word list or of the classifier."""

    lexicon: str
    noun_f1: float


class SelectionRow(TypedDict):
    """The pooled F1 of one selection method and classifier on one task."""

    task: str
    classifier: str
    selection: str
    features: int
    f1: float
    fit_seconds: float
    p_against_chi2: float | None


class PartOfSpeechRow(TypedDict):
    """The F1 of one selection method on nouns or on verbs, and the number of its features that they have."""

    pos: str
    selection: str
    features: int
    f1: float | None
    class_f1: float | None


ClassRow = TypedDict(
    "ClassRow",
    {
        "class": str,
        "events": int,
        "ig": float | None,
        "chi2": float | None,
        "tsel": float | None,
        "tsel+chi2": float | None,
    },
)
ClassRow.__doc__ = """The F1 of one class under each selection method."""


class CurveRow(TypedDict):
    """F1 with a selection truncated to a fraction (`share`) or to a number (`count`) of features."""

    selection: str
    share: NotRequired[float]
    count: NotRequired[float]
    features: int
    f1: float
    class_features: int
    class_f1: float


class ExperimentTables(TypedDict, total=False):
    """The result of `experiment`: the tables that the named experiment produces."""

    modes: list[ModeRow]
    recall: list[RecallRow]
    rounds: list[RoundRow]
    seeds: list[SeedSampleRow]
    lexicons: list[BaselineRow]
    selections: list[SelectionRow]
    nouns_and_verbs: list[PartOfSpeechRow]
    classes: list[ClassRow]
    cuts: list[CurveRow]
    equal_counts: list[CurveRow]
