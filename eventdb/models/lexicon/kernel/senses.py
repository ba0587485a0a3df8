"""The weights with which the contexts of a mention decide whether it has its term's class."""

from typing import NamedTuple

import numpy as np
import scipy

from eventdb.arrays import Floats, Ints, Mask, Sparse, get_segment_ids
from eventdb.models.lexicon.evidence import rank_entries
from eventdb.models.lexicon.kernel.model import SHARED_TERM, Sense
from eventdb.models.lexicon.kernel.space import TermSpace
from eventdb.models.lexicon.kernel.subjects import SubjectPreferences
from eventdb.models.lexicon.logistic_learner import compute_naive_bayes_weights
from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.names import VERB_PREFIX
from eventdb.parsing.languages.english.links import PREPOSITION_PREFIX
from eventdb.parsing.triples import Feature

_MIN_CANDIDATE_LOG_ODDS = -1.5
_MAX_CANDIDATE_COUNT = 150
_RIVAL_COUNT = 30
_MIN_RIVAL_FREQUENCY = 100
_RELIABLE_COUNT = 200
_SMOOTHING_PROBABILITY = 1.5e-4
_MODIFIER_RATIO = 2.0
_SHRINKAGE_COUNT = 3
_POSITIVE_SCALE, _NEGATIVE_SCALE, _MODIFIER_SCALE = 0.7, 1.0, 1.8
_VETO_RATIO = 3.0
_COLLOCATION_WEIGHT = 0.15
_BASE_SCALE, _AMBIGUITY_SCALE, _MAX_SCALE = 0.4, 0.8, 1.2
_MIN_WEIGHT = 0.8  # Weaker evidence is mostly noise.
_MIN_VETO_WEIGHT = 1.5
_MIN_VETO_COUNT, _MAX_VETO_COUNT = 3, 12
_MIN_MODIFIER_SIMILARITY = 0.25
_GENERALIZATION_SCALE = 2.0
_MAX_CONTEXT_COUNT = 400
_SHARED_CONTEXT_COUNT = 8000
_SHARED_WEIGHT_SCALE = 2.4


class _Contexts(NamedTuple):
    """Whether each feature is the term's object, its modifier, or a preposition under a very frequent verb."""

    is_object: Mask
    is_modifier: Mask
    is_light: Mask


def compute_senses(space: TermSpace, log_odds: Floats, priors: Floats) -> list[Sense]:
    """Return a sense for each class of each term that is in or near it.

    A context's weight is its log likelihood ratio between the class's other terms and the term's rivals: its nearest
    neighbours outside the class. "missile" modifies "attack" and "raid", but no word for a protest.

    Args:
        space: The terms.
        log_odds: The score of each term and class, with shape `(n_terms, n_classes)`.
        priors: The log odds of a mention before its context is known, of the same shape. `-inf` excludes a term.
    """
    senses = []
    contexts, preferences = _describe_contexts(space), SubjectPreferences(space)
    for class_index in range(log_odds.shape[1]):
        # A tagged term always has a sense, so that its prior applies.
        is_near = (priors[:, class_index] > _MIN_CANDIDATE_LOG_ODDS) | (
            (log_odds[:, class_index] > 0) & np.isfinite(priors[:, class_index])
        )
        candidates = np.flatnonzero(is_near)
        rows = np.sort(candidates[np.argsort(-log_odds[candidates, class_index], kind="stable")[:_MAX_CANDIDATE_COUNT]])
        weights = _compute_context_weights(space, rows, contexts, scipy.special.expit(log_odds[:, class_index]))
        for index, row in enumerate(rows.tolist()):
            entries = slice(*weights.indptr[index : index + 2])
            features = (space.features[column] for column in weights.indices[entries].tolist())
            weight_by_feature = dict(zip(features, weights.data[entries].tolist(), strict=True))
            if log_odds[row, class_index] > 0:
                weight_by_feature = _generalize_modifiers(space, weight_by_feature)
                vetoes = preferences.list_vetoes(row, rows[log_odds[rows, class_index] > 0])
                for feature, weight in vetoes.items():
                    if weight < weight_by_feature.get(feature, 0) <= 0:
                        weight_by_feature[feature] = weight
            names, values = list(map(str, weight_by_feature)), list(weight_by_feature.values())
            senses.append(Sense(space.terms[row], class_index, float(priors[row, class_index]), names, values))
    return sorted(senses)


def compute_shared_sense(space: TermSpace, log_odds: Floats, recipe: BootstrapRecipe) -> Sense:
    """Return the weights that apply to every term of a broad class, whose `log_odds` have shape `(n_terms,)`."""
    rows = np.flatnonzero(space.is_eligible)
    counts = space.get_counts(rows)
    weights = _SHARED_WEIGHT_SCALE * compute_naive_bayes_weights(counts, log_odds[rows], recipe)
    columns = np.sort(np.argsort(-counts.sum(axis=0), kind="stable")[:_SHARED_CONTEXT_COUNT])
    return Sense(
        SHARED_TERM, 0, 0.0, [str(space.features[column]) for column in columns.tolist()], weights[columns].tolist()
    )


def _generalize_modifiers(space: TermSpace, weight_by_feature: dict[Feature, float]) -> dict[Feature, float]:
    """Extend the strongest negative weights of modifiers to similar nouns, as from "air" and "missile" to "drone"."""
    vetoes = sorted(
        (weight, space.row_by_term[feature.other])
        for feature, weight in weight_by_feature.items()
        if feature[:2] == ("head", "modifier") and weight < -_MIN_VETO_WEIGHT and feature.other in space.row_by_term
    )[:_MAX_VETO_COUNT]
    if len(vetoes) < _MIN_VETO_COUNT:
        return weight_by_feature
    veto_weights, veto_rows = map(np.array, zip(*vetoes, strict=True))
    similarities = np.maximum(space.meanings @ space.meanings[veto_rows].T - _MIN_MODIFIER_SIMILARITY, 0)
    weights = np.maximum(_GENERALIZATION_SCALE * similarities @ veto_weights, veto_weights.mean()) * ~space.is_verb
    result = dict(weight_by_feature)
    for row in np.flatnonzero(weights < -_MIN_WEIGHT).tolist():
        feature = Feature("head", "modifier", space.terms[row])
        if result.get(feature, 0) <= 0:
            result[feature] = min(result.get(feature, 0), float(weights[row]))
    return result


def _describe_contexts(space: TermSpace) -> _Contexts:
    is_head = np.array([feature.role == "head" for feature in space.features])
    relations = np.array([feature.relation for feature in space.features])
    verb_rows = space.get_rows(VERB_PREFIX + feature.other for feature in space.features)
    has_light_verb = (verb_rows >= 0) & space.is_light_verb[verb_rows]
    is_light = ~is_head & np.char.startswith(relations, PREPOSITION_PREFIX) & has_light_verb
    return _Contexts(is_head & (relations == "object"), is_head & (relations == "modifier"), is_light)


def _compute_context_weights(space: TermSpace, rows: Ints, contexts: _Contexts, probabilities: Floats) -> Sparse:
    """Return the weights of the contexts of the terms `rows`, given each term's probability of being in the class."""
    similarities = np.round(space.meanings[rows] @ space.meanings.T, 9)
    similarities *= (
        (space.is_verb[rows, None] == space.is_verb)
        * (1 - probabilities)
        * (np.maximum(space.frequencies, space.totals) > _MIN_RIVAL_FREQUENCY)
    )
    similarities[np.arange(len(rows)), rows] = 0
    rival_rows = np.argpartition(-similarities, _RIVAL_COUNT, axis=1)[:, :_RIVAL_COUNT]
    rival_weights = np.take_along_axis(similarities, rival_rows, axis=1) ** 2

    used_rows, indices = np.unique(np.concatenate([rows, rival_rows.ravel()]), return_inverse=True)
    counts = space.get_counts(used_rows)
    totals = counts.sum(axis=1)
    distributions = scipy.sparse.diags_array(1 / (totals + _RELIABLE_COUNT)) @ counts
    term_indices, rival_indices = indices[: len(rows)], indices[len(rows) :].reshape(rival_rows.shape)
    rival_mixture, peer_mixture = np.zeros((2, len(rows), len(used_rows)))
    np.put_along_axis(rival_mixture, rival_indices, rival_weights, axis=1)
    is_peer = (space.is_verb[rows, None] == space.is_verb[rows]) & ~np.eye(len(rows), dtype=bool)
    peer_mixture[:, term_indices] = is_peer * probabilities[rows] ** 2

    term_contexts = distributions[term_indices]
    term_contexts.sort_indices()
    entry_rows, reliabilities = get_segment_ids(term_contexts.indptr), totals / (totals + _RELIABLE_COUNT)
    in_class, in_rivals = (
        (scipy.sparse.csr_array(mixture / (mixture @ reliabilities + 1e-9)[:, None]) @ distributions).toarray()[
            entry_rows, term_contexts.indices
        ]
        for mixture in (peer_mixture, rival_mixture)
    )
    # A frequent object that no other verb of the class has, as in "strike a deal", marks another sense.
    in_other_senses = in_rivals + _COLLOCATION_WEIGHT * term_contexts.data * contexts.is_object[term_contexts.indices]
    # A modifier that the rivals share, unlike that of "hunger strike", marks their sense as often as it occurs.
    in_other_senses += (
        np.minimum(term_contexts.data, _MODIFIER_RATIO * in_rivals) * contexts.is_modifier[term_contexts.indices]
    )
    # A context that the class has too is no evidence against it, even if the rivals have it more often.
    in_class = np.maximum(in_class, np.minimum(_VETO_RATIO * in_class, in_other_senses))
    weights = np.log((in_class + _SMOOTHING_PROBABILITY) / (in_other_senses + _SMOOTHING_PROBABILITY))
    peer_counts = peer_mixture @ totals
    reliability = peer_counts / (peer_counts + 5 * _RELIABLE_COUNT)
    weights *= (reliability * np.minimum(_BASE_SCALE + _AMBIGUITY_SCALE * space.ambiguities[rows], _MAX_SCALE))[
        entry_rows
    ]
    term_counts = term_contexts.data * (totals + _RELIABLE_COUNT)[term_indices][entry_rows]
    negative_scales = np.where(contexts.is_modifier[term_contexts.indices], _MODIFIER_SCALE, _NEGATIVE_SCALE)
    weights *= np.where(weights > 0, _POSITIVE_SCALE, negative_scales * term_counts / (term_counts + _SHRINKAGE_COUNT))
    weights[contexts.is_light[term_contexts.indices] & (weights < 0)] = 0  # One can "go on strike" and "go on a raid".
    order, ranks = rank_entries(term_contexts.indptr, weights * term_contexts.data)
    entries = np.sort(order[(ranks < _MAX_CONTEXT_COUNT) & (np.abs(weights[order]) > _MIN_WEIGHT)])
    return scipy.sparse.csr_array(
        (weights[entries], (entry_rows[entries], term_contexts.indices[entries])), shape=term_contexts.shape
    )
