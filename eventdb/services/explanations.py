"""The evidence for the score of a term or of a stored mention."""

from eventdb.errors import UsageError
from eventdb.models.explanations import MAX_EVIDENCE_ROWS, ExampleRow, Explanation, sum_contributions
from eventdb.models.registry import get_family
from eventdb.parsing.passages import normalize_text
from eventdb.provenance.repository import get_version
from eventdb.provenance.versions import ModelReference
from eventdb.remedies import Remedy
from eventdb.rows import Rows
from eventdb.services.context import ServiceContext
from eventdb.services.lookup import resolve_version


def explain_term(context: ServiceContext, model: ModelReference, term: str, example_count: int) -> Explanation:
    """Return the evidence for the score that `model` gives to `term` without context."""
    version = resolve_version(context, model)
    family = get_family(version.family)
    return family.explain_term(context.connection, version, normalize_text(term).lower(), example_count)


def explain_mention(context: ServiceContext, mention_id: int, model: ModelReference | None = None) -> Explanation:
    """Return the evidence for a stored mention. Raises `UsageError` if `model` is not the version that predicted it."""
    from eventdb.tagging.explanation import explain_record, list_outdated_stage_notes
    from eventdb.tagging.mentions import read_mention_span
    from eventdb.tagging.repository import get_mention

    connection = context.connection
    mention = get_mention(connection, mention_id)
    version = get_version(connection, mention.model)
    if model and str(model) not in (version.name, str(version)):
        raise UsageError(f"Mention {mention_id} was predicted by {version}, not {model}.", Remedy("Omit the model."))
    parse, spans = read_mention_span(connection, mention)
    family = get_family(version.family)
    [evidence] = family.explain_spans(connection, version, parse, spans, MAX_EVIDENCE_ROWS, detailed=True)
    example = ExampleRow(document=mention.document_name, before=mention.before, text=mention.text, after=mention.after)
    return Explanation(
        model=str(version),
        subject=mention.text,
        label=mention.label,
        score=sum_contributions(evidence),
        evidence=evidence,
        examples=Rows([example]),
        notes=list_outdated_stage_notes(mention),
        attributes=Rows(explain_record(connection, mention)),
        stage_versions=mention.stage_versions or {},
    )
