"""The `ModelFamily` implementation for lexicons.

Each method imports its module on first use, so that tagging from a bundle loads no database driver.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from eventdb.models.base import BundleParts, Check, Evaluator, FitResult, MemberQuery, ReportSection, TrainingSpec
from eventdb.provenance.inputs import VALIDATION_ROLE

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from eventdb.models.explanations import EvidenceRow, Explanation
    from eventdb.models.lexicon.model import Lexicon
    from eventdb.parsing.parse import Parse
    from eventdb.parsing.spans import Spans
    from eventdb.provenance.versions import Version
    from eventdb.rows import Rows


class LexiconFamily:
    """See `eventdb.models.base.ModelFamily` for the contract of each method."""

    name = "bootstrapped"
    supervised_roles = (VALIDATION_ROLE,)

    def fit(self, connection: Connection, spec: TrainingSpec) -> FitResult[Lexicon]:
        from eventdb.models.lexicon.trainer import fit_version

        return fit_version(connection, spec)

    def save(self, connection: Connection, version: Version, model: Lexicon) -> None:
        from eventdb.models.lexicon.storage import save_lexicon

        save_lexicon(connection, version, model)

    def load(self, connection: Connection, version: Version, *, prediction_only: bool = False) -> Lexicon:
        from eventdb.models.lexicon.storage import load_lexicon, load_lexicon_for_prediction

        if prediction_only:
            return load_lexicon_for_prediction(connection, version)
        return load_lexicon(connection, version, with_evidence=True)

    def pack(self, model: Lexicon) -> BundleParts:
        from eventdb.models.lexicon.bundle import pack_lexicon

        return pack_lexicon(model)

    def unpack(self, version: Version, parts: BundleParts, *, prediction_only: bool = False) -> Lexicon:
        from eventdb.models.lexicon.bundle import unpack_lexicon

        return unpack_lexicon(version, parts, with_evidence=not prediction_only)

    def explain_term(self, connection: Connection, version: Version, term: str, example_count: int) -> Explanation:
        from eventdb.models.lexicon.explanation import explain_term

        return explain_term(connection, version, term, example_count)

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
        from eventdb.models.lexicon.explanation import explain_spans

        return explain_spans(connection, version, parse, spans, max_rows)

    def verify(self, connection: Connection, version: Version) -> list[Check]:
        from eventdb.models.lexicon.trainer import verify_version

        return verify_version(connection, version)

    def create_evaluator(self, version: Version, model: Lexicon, threshold: float, mode: str | None) -> Evaluator:
        from eventdb.models.lexicon.evaluator import LexiconEvaluator

        return LexiconEvaluator(model, threshold, mode)

    def list_member_queries(self) -> Sequence[MemberQuery]:
        from eventdb.models.lexicon.repository import MEMBER_QUERIES

        return MEMBER_QUERIES

    def build_report_section(self, connection: Connection, version: Version, gold_ids: Sequence[int]) -> ReportSection:
        from eventdb.models.lexicon.report import build_report_section

        return build_report_section(connection, version, gold_ids)
