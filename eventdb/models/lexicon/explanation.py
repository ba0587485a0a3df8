"""The stored evidence for a lexicon's score of a term or a mention."""

from typing import TYPE_CHECKING

from sqlalchemy import Connection

from eventdb.errors import NotFoundError
from eventdb.models.explanations import EvidenceRow, Explanation, sum_contributions
from eventdb.models.lexicon import repository
from eventdb.provenance.versions import Version
from eventdb.remedies import Remedy
from eventdb.rows import Rows

if TYPE_CHECKING:
    from eventdb.parsing.parse import Parse
    from eventdb.parsing.spans import Spans


def explain_term(connection: Connection, version: Version, term: str, example_count: int) -> Explanation:
    """Return the evidence for `term`, its seed history, and up to `example_count` sentences.

    Raises:
        NotFoundError: `version` does not have `term`.
    """
    term_score = repository.find_term_score(connection, version, term)
    if term_score is None:
        raise NotFoundError(
            f"{version} has no term '{term}'. A mention of an unknown term is scored from its context.",
            Remedy("Specify a singular noun, or a verb, that is frequent enough in the version's corpus."),
        )
    term = term_score["term"]
    notes = list(map(_describe_seed, repository.list_seed_history(connection, version, term=term)))
    examples = repository.list_term_examples(connection, version, term, example_count)
    if example_count and not examples:
        reason = "This version has counts but no sentences" if term_score["count"] else "The corpus lacks this term"
        notes.append(f"{reason}, so there are no examples.")
    evidence = repository.list_term_evidence(connection, version, term)
    return Explanation(str(version), term, term_score["label"], term_score["score"], evidence, examples, notes)


def explain_spans(
    connection: Connection, version: Version, parse: "Parse", spans: "Spans", max_rows: int
) -> list[Rows[EvidenceRow]]:
    """Return, for each span, up to `max_rows` rows of its term's evidence, the remainder, and its contexts."""
    # `explain_term` is SQL only, and starts faster without these.
    from eventdb.models.lexicon.mentions import extract_mentions, list_occurrences
    from eventdb.models.lexicon.model import compute_unseen_term_score
    from eventdb.models.lexicon.recipe import BootstrapRecipe

    recipe = BootstrapRecipe(**version.parameters)
    candidate_terms = [term for occurrences in list_occurrences(parse, recipe) for term in occurrences.terms]
    mentions = extract_mentions(parse, recipe, repository.find_class_indices(connection, version, candidate_terms))
    unseen_score = compute_unseen_term_score(recipe, version.summary["positive_terms"], version.summary["terms"])
    mention_indices = mentions.last_token.searchsorted(spans.focus_token)
    evidence_by_span = []
    for index, context_score in zip(mention_indices, spans.context_scores[:, 0].tolist(), strict=True):
        term = "" if recipe.mode == "context" else mentions.terms[mentions.term_index[index]]
        evidence = repository.list_term_evidence(connection, version, term)
        if term and not evidence and unseen_score:
            evidence.append(_create_row("prior", "the class's share of all terms", unseen_score))
        if remainder := evidence[max_rows:]:
            evidence[max_rows:] = [_create_row("term", f"({len(remainder)} more)", sum_contributions(remainder))]
        if context_score:
            contexts = ", ".join(str(mentions.features[column]) for column in mentions.contexts[[index]].indices)
            evidence.append(_create_row("this mention", contexts or "(no context)", context_score))
        evidence_by_span.append(evidence)
    return evidence_by_span


def _create_row(kind: str, name: str, contribution: float) -> EvidenceRow:
    return {"kind": kind, "evidence": name, "strength": None, "contribution": contribution}


def _describe_seed(seed: repository.SeedRow) -> str:
    origin = (
        f"from round {seed['round']}, drawn in by {', '.join(seed['pulled_by'])}" if seed["round"] else seed["source"]
    )
    if seed["source"] == "derived":
        origin = f"derived from {seed['pulled_by'][0]}"
    removal = f", dropped in round {seed['dropped_round']}" if seed["dropped_round"] else ""
    return f"A seed of {seed['label']}: {origin}{removal}."
