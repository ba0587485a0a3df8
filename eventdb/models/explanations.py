"""The result types of `explain`, which all families share."""

from dataclasses import dataclass, field
from typing import NotRequired, TypedDict

from eventdb.rows import Rows

MAX_EVIDENCE_ROWS = 25

EvidenceRow = TypedDict(
    "EvidenceRow",
    {
        "kind": str,
        "evidence": str,
        "contribution": float,
        "strength": NotRequired[float | None],
        "class": NotRequired[str],
        "class_contribution": NotRequired[float],
        "tree_path": NotRequired[str],
    },
)
EvidenceRow.__doc__ = (
    """One item of evidence. `contribution` is in log odds, and the optional keys depend on the family."""
)


class ExampleRow(TypedDict):
    """A term or a mention, with the rest of its sentence."""

    document: str
    start_char: NotRequired[int]
    end_char: NotRequired[int]
    before: str
    text: str
    after: str


class Evidence(TypedDict):
    """One reason for the value of an attribute.

    Attributes:
        attribute: The attribute, such as `agent`, `factuality` or `date`.
        value: Its value, as text.
        reason: A rule or a feature, with the words that it matched.
        weight: A feature's contribution to the score, or `None` for a rule.
    """

    attribute: str
    value: str
    reason: str
    weight: float | None


class AttributeRow(Evidence):
    """One reason for an attribute of a mention's record.

    Attributes:
        stage: The stage that gave the value, as `name@version`.
    """

    stage: str


@dataclass(frozen=True)
class Explanation:
    """The evidence for the score of a term or a mention.

    Attributes:
        model: The version, as `name@3`.
        subject: The term, or the text of the mention.
        label: The predicted class, or `None` if the family does not classify a term without context.
        score: The log odds, which is the sum of the contributions in `evidence`.
        evidence: The items of evidence.
        examples: Sentences that contain the subject.
        notes: Remarks for the user, such as a seed's history.
        attributes: For a mention, the reasons for its record: `attribute`, `value`, `reason`, `weight` and `stage`.
        stage_versions: For a mention that has a stored record, the version of each stage that computed it.
    """

    model: str
    subject: str
    label: str | None
    score: float
    evidence: Rows[EvidenceRow]
    examples: Rows[ExampleRow] = field(default_factory=Rows)
    notes: list[str] = field(default_factory=list)
    attributes: Rows[AttributeRow] = field(default_factory=Rows)
    stage_versions: dict[str, str] = field(default_factory=dict)


def sum_contributions(evidence: list[EvidenceRow]) -> float:
    """Return the total log odds of `evidence`."""
    return sum(row["contribution"] for row in evidence)
