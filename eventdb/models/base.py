"""The `ModelFamily` protocol, and the types that cross it.

Code that applies to every family handles a version only through this protocol, with the implementation that
`registry.get_family` returns. `tests/models/test_contract.py` runs against every registered family.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, Protocol, Self, TypeAlias, TypedDict, TypeVar

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from eventdb.arrays import Floats
    from eventdb.charts import Chart
    from eventdb.documents import Document, Event
    from eventdb.models.explanations import EvidenceRow, Explanation
    from eventdb.parsing.parse import Parse
    from eventdb.parsing.spans import Spans
    from eventdb.parsing.triples import Counts
    from eventdb.provenance.inputs import VersionInputs
    from eventdb.provenance.versions import JsonObject, Version
    from eventdb.rows import Rows

BundleParts: TypeAlias = Mapping[str, Any]
"""A fitted model as NumPy arrays and JSON values, by name."""


class Predictor(Protocol):
    """The part of a fitted model that tagging needs. It uses no database."""

    @property
    def threshold(self) -> float:
        """The default probability above which a span is an event."""

    def predict(self, parse: Parse, threshold: float) -> Spans:
        """Return the spans of `parse` whose probability exceeds `threshold`, in order and without overlaps.

        The result for a sentence must not depend on other sentences, because `predict_spans` divides a large parse.
        """


class FittedModel(Predictor, Protocol):
    """The learned content of a version."""

    @property
    def training_counts(self) -> Counts | None:
        """The triple counts of the training snapshot, if the model contains them. An import stores them."""

    def compute_digests(self) -> dict[str, str]:
        """Return a hash of each discrete component, by component name. They are part of the fingerprint."""

    def get_weights(self) -> dict[str, Floats]:
        """Return each real-valued component, by name. A reproduction must match them within a tolerance."""

    def describe_difference(self, other: Self, component: str) -> str:
        """Return how `other` differs in a `component` whose digests are unequal."""


ModelT = TypeVar("ModelT", bound=FittedModel)


@dataclass(frozen=True)
class TrainingSpec:
    """Everything that determines a fitted model.

    Attributes:
        parameters: The family's recipe, as JSON.
        inputs: The pinned data.
        parser: The parser of the training data.
        parents: The versions that the new one depends on, by role.
    """

    parameters: JsonObject
    inputs: VersionInputs
    parser: str
    parents: Mapping[str, Version] = field(default_factory=dict)


@dataclass(frozen=True)
class FitResult(Generic[ModelT]):
    """A fitted model, with the values that its version stores.

    Attributes:
        model: The fitted model.
        parameters: The recipe, with any values that were resolved from the data.
        summary: Sizes and tuned hyperparameters, as JSON. It must include the feature count as `features`.
        parent_digests: The fingerprint of each parent that influenced the model, by role.
    """

    model: ModelT
    parameters: JsonObject
    summary: Mapping[str, object]
    parent_digests: Mapping[str, str] = field(default_factory=dict)


class Check(TypedDict):
    """The outcome of comparing one part of a version with its reproduction."""

    part: str
    result: Literal["same", "differs", "not checked"]
    detail: str


class MemberQuery(NamedTuple):
    """A set that `models diff` compares between versions.

    `sql` selects its members as one text column. It is a template in which `{version}` is replaced by the parameter
    for the version's id, and `{other_version}` by that of the version that it is compared with.
    """

    aspect: str
    name: str
    sql: str


@dataclass(frozen=True)
class ReportSection:
    """The family-specific content of a version's HTML report.

    Attributes:
        template: The path of its Jinja template, relative to the `eventdb` package.
        content: The template's data, which it receives as `content`.
        chart_heading: The heading above `charts`.
        charts: The charts to draw.
        headline_metrics: The evaluation metrics to show at the top of the page.
        headline_sizes: The keys of `Version.summary` to show at the top of the page.
        has_confusion_matrix: Whether the errors include a confusion matrix of classes.
    """

    template: str
    content: object
    chart_heading: str
    charts: Sequence[Chart]
    headline_metrics: Sequence[str]
    headline_sizes: Sequence[str]
    has_confusion_matrix: bool


class Evaluator:
    """One evaluation of a model against gold spans. A family subclasses it to add metrics or to narrow the task.

    Attributes:
        predictor: The model whose spans are scored.
        threshold: The probability above which a span is an event.
    """

    def __init__(self, predictor: Predictor, threshold: float) -> None:
        self.predictor = predictor
        self.threshold = threshold

    def select_gold_events(self, document: Document) -> list[Event]:
        """Return the events of `document` that the model is expected to find."""
        return document.events or []

    def add_batch(self, documents: Sequence[Document], parse: Parse) -> None:
        """Accumulate the family's additional metrics on one batch of labelled `documents`, whose parse is `parse`."""

    def is_attributable(self, error_type: str, pos: str) -> bool:
        """Return whether an error on a head token tagged `pos` is within the model's task, and so is listed."""
        return True

    def compute_metrics(self) -> Mapping[str, object]:
        """Return the family's additional metrics over all batches."""
        return {}


class ModelFamily(Protocol[ModelT]):
    """The operations on one kind of model. An implementation is stateless, and imports its dependencies late."""

    @property
    def name(self) -> str:
        """The value of `Version.family`."""

    @property
    def supervised_roles(self) -> Sequence[str]:
        """The input roles whose gold labels influence the model. Evaluating on those documents is reported."""

    def fit(self, connection: Connection, spec: TrainingSpec) -> FitResult[ModelT]:
        """Fit a model. The result depends only on the content of `spec`, and no permanent table is written."""

    def save(self, connection: Connection, version: Version, model: ModelT) -> None:
        """Write `model` to the family's tables, in the transaction that inserted `version`."""

    def load(self, connection: Connection, version: Version, *, prediction_only: bool = False) -> ModelT:
        """Read the model of a stored `version`. With `prediction_only`, it may lack what `predict` does not need."""

    def pack(self, model: ModelT) -> BundleParts:
        """Return `model` as the parts of a bundle."""

    def unpack(self, version: Version, parts: BundleParts, *, prediction_only: bool = False) -> ModelT:
        """Invert `pack`, without a database. `prediction_only` is as in `load`."""

    def explain_term(self, connection: Connection, version: Version, term: str, example_count: int) -> Explanation:
        """Return the evidence for the lower-case `term` without context, and up to `example_count` sentences."""

    def explain_spans(
        self,
        connection: Connection,
        version: Version,
        parse: Parse,
        spans: Spans,
        max_rows: int,
        *,
        detailed: bool = False,
    ) -> list[Rows[EvidenceRow]]:
        """Return, for each of the `spans` that `version` predicted, evidence that sums to its log odds.

        Evidence beyond `max_rows` is merged into one row. `detailed` adds columns that are slow to compute.
        """

    def verify(self, connection: Connection, version: Version) -> list[Check]:
        """Fit `version` again from its pinned inputs, and compare each component with the stored one."""

    def create_evaluator(self, version: Version, model: ModelT, threshold: float, mode: str | None) -> Evaluator:
        """Return an evaluator of `model`. Raises `UsageError` if the family does not support the scoring `mode`."""

    def list_member_queries(self) -> Sequence[MemberQuery]:
        """Return the family's sets that `models diff` compares. Each is empty for a version of another family."""

    def build_report_section(self, connection: Connection, version: Version, gold_ids: Sequence[int]) -> ReportSection:
        """Return the family's part of the report on `version`. `gold_ids` are labelled documents to measure on."""
