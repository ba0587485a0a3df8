"""The decomposition of the kernel method's scores by source of evidence."""

import numpy as np

from eventdb.arrays import Floats, Ints, Mask, get_segment_ids
from eventdb.models.lexicon.evidence import Evidence, EvidenceBuilder, rank_entries
from eventdb.models.lexicon.kernel.regression import find_nearest_rows
from eventdb.models.lexicon.kernel.rounds import KernelState
from eventdb.models.lexicon.kernel.space import View
from eventdb.models.lexicon.seeds import NEGATIVE, POSITIVE

_ITEMIZED_TERM_COUNT = 3000
_MIN_ITEMIZED_LOG_ODDS = -3.0
_MAX_SPARSE_ENTRY_COUNT = 4
_MIN_CONTRIBUTION = 0.005


def explain_scores(
    state: KernelState, rows: Ints, class_indices: Ints, scores: Floats, listed_context_count: int
) -> Evidence:
    """Return the evidence for the terms `rows` of the space. Only the terms in or near a class are itemized.

    Args:
        state: The finished run.
        rows: The lexicon's terms.
        class_indices: The class of each.
        scores: The log odds of each, which the user's decisions may have changed.
        listed_context_count: The maximum number of a term's contexts that are listed individually.
    """
    space, regression = state.space, state.regression
    evidence, indices = EvidenceBuilder([space.terms[row] for row in rows.tolist()]), np.arange(len(rows))
    is_itemized = np.zeros(len(rows), bool)
    is_itemized[np.argsort(-scores, kind="stable")[:_ITEMIZED_TERM_COUNT]] = True
    is_itemized &= scores > _MIN_ITEMIZED_LOG_ODDS
    slopes, cutoffs = (values[class_indices] for values in regression.calibration)
    for class_index in np.unique(class_indices).tolist():
        members = indices[class_indices == class_index]
        _add_nearest_seeds(evidence, state, rows, members, class_index)
        for view_index, view in enumerate(space.views):
            weights, offset = regression.compute_view_weights(view_index, class_index)
            slope, max_entries = (
                slopes[members[0]],
                listed_context_count if view.kind == "context" else _MAX_SPARSE_ENTRY_COUNT,
            )
            _add_view(evidence, view, rows, members, is_itemized, slope * weights, slope * offset, max_entries)
    raw_scores = regression.raw_scores[rows, class_indices]
    penalties = slopes * raw_scores * (space.specificity[rows] - 1)
    if penalties.any():
        evidence.add_entries("generality", ["the term's frequency"], indices, 0, space.specificity[rows], penalties)
    penalties = slopes * (regression.scores[rows, class_indices] - raw_scores * space.specificity[rows])
    concrete = np.flatnonzero(penalties)
    evidence.add_entries("wordnet", ["an object or a person, not an action"], concrete, 0, 1.0, penalties[concrete])
    evidence.add_shared_entry(
        "prior", "the class's cut-off", slopes * (regression.get_intercepts()[class_indices] - cutoffs)
    )
    corrections = scores - regression.log_odds[rows, class_indices]
    corrected = np.flatnonzero(corrections)
    evidence.add_entries("decision", ["the side that the user gave it"], corrected, 0, 1.0, corrections[corrected])
    return evidence.build_evidence()


def _add_nearest_seeds(
    evidence: EvidenceBuilder, state: KernelState, rows: Ints, members: Ints, class_index: int
) -> None:
    index_by_row = np.zeros(len(state.space.terms), np.int64)
    index_by_row[rows] = np.arange(len(rows))
    for sign in (POSITIVE, NEGATIVE):
        terms = [
            seed.term
            for seed in state.seeds
            if seed.sign == sign
            and seed.round <= state.trained_round
            and (sign == NEGATIVE or seed.class_index == class_index)
        ]
        if terms:
            seed_rows, similarities = find_nearest_rows(state.space, rows[members], state.space.get_rows(terms))
            evidence.add_nearest_seeds(sign, index_by_row[seed_rows], similarities, members)


def _add_view(
    evidence: EvidenceBuilder,
    view: View,
    rows: Ints,
    members: Ints,
    is_itemized: Mask,
    weights: Floats,
    offset: float,
    max_entries: int,
) -> None:
    """Add the entries of `view` for the lexicon's terms at the indices `members`."""
    remainders = view.matrix[rows[members]] @ weights + offset
    if isinstance(view.matrix, np.ndarray):
        evidence.add_entries(view.kind, view.names, members, 0, 1.0, remainders)
        return
    itemized = np.flatnonzero(is_itemized[members])
    matrix = view.matrix[rows[members[itemized]]]
    contributions = matrix.data * weights[matrix.indices]
    order, ranks = rank_entries(matrix.indptr, contributions)
    entries = order[(ranks < max_entries) & (np.abs(contributions[order]) > _MIN_CONTRIBUTION)]
    positions = itemized[get_segment_ids(matrix.indptr)[entries]]
    columns, name_indices = np.unique(matrix.indices[entries], return_inverse=True)
    names = [view.names[column] for column in columns.tolist()]
    evidence.add_entries(
        view.kind, names, members[positions], name_indices, matrix.data[entries], contributions[entries]
    )
    remainders -= np.bincount(positions, contributions[entries], len(members))
    name = "(all other contexts)" if view.kind == "context" else f"(all other {view.kind} evidence)"
    evidence.add_entries(view.kind, [name], members, 0, 1.0, remainders)
