"""The `ModelFamily` implementation for linear recognisers.

Each method imports its module on first use, so that tagging from a bundle loads no database driver.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from eventdb.errors import UsageError
from eventdb.models.base import BundleParts, Check, Evaluator, FitResult, MemberQuery, ReportSection, TrainingSpec
from eventdb.provenance.inputs import TRAINING_ROLE
from eventdb.remedies import Option, Remedy

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from eventdb.models.explanations import EvidenceRow, Explanation
    from eventdb.models.linear.model import Recogniser
    from eventdb.parsing.parse import Parse
    from eventdb.parsing.spans import Spans
    from eventdb.provenance.versions import Version
    from eventdb.rows import Rows


class LinearFamily:
    """See `eventdb.models.base.ModelFamily` for the contract of each method."""

    name = "trained"
    supervised_roles = (TRAINING_ROLE,)

    def fit(self, connection: Connection, spec: TrainingSpec) -> FitResult[Recogniser]:
        from eventdb.models.linear.trainer import fit_version

        return fit_version(connection, spec)

    def save(self, connection: Connection, version: Version, model: Recogniser) -> None:
        from eventdb.models.linear.storage import save_recogniser

        save_recogniser(connection, version, model)

    def load(self, connection: Connection, version: Version, *, prediction_only: bool = False) -> Recogniser:
        from eventdb.models.linear.storage import load_recogniser

        return load_recogniser(connection, version)

    def pack(self, model: Recogniser) -> BundleParts:
        from eventdb.models.linear.bundle import pack_recogniser

        return pack_recogniser(model)

    def unpack(self, version: Version, parts: BundleParts, *, prediction_only: bool = False) -> Recogniser:
        from eventdb.models.linear.bundle import unpack_recogniser

        return unpack_recogniser(version, parts)

    def explain_term(self, connection: Connection, version: Version, term: str, example_count: int) -> Explanation:
        from eventdb.models.linear.explanation import explain_term

        return explain_term(connection, version, term)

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
        from eventdb.models.linear.explanation import explain_spans

        return explain_spans(connection, version, parse, spans, max_rows, with_tree_paths=detailed)

    def verify(self, connection: Connection, version: Version) -> list[Check]:
        from eventdb.models.linear.trainer import verify_version

        return verify_version(connection, version)

    def create_evaluator(self, version: Version, model: Recogniser, threshold: float, mode: str | None) -> Evaluator:
        if mode is not None:
            raise UsageError(
                f"The mode '{mode}' is for bootstrapped models, and {version} is a {self.name} one.",
                Remedy("Omit ", Option("mode"), "."),
            )
        return Evaluator(model, threshold)

    def list_member_queries(self) -> Sequence[MemberQuery]:
        from eventdb.models.linear.repository import MEMBER_QUERIES

        return MEMBER_QUERIES

    def build_report_section(self, connection: Connection, version: Version, gold_ids: Sequence[int]) -> ReportSection:
        from eventdb.models.linear.report import build_report_section

        return build_report_section(connection, version)
