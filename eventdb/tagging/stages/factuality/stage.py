"""The stage that predicts factuality: rules derive the label, and a network that sees their result gives the score."""

from functools import cache
from importlib.resources import files

import numpy as np

from eventdb.arrays import Floats, Ints, Mask
from eventdb.documents import FACTUALITIES
from eventdb.models.explanations import Evidence
from eventdb.parsing.languages.english.factuality.derivation import Derivation, derive_factuality, describe_rules
from eventdb.parsing.languages.english.factuality.lexicon import LEXICON_PATH
from eventdb.parsing.parse import Parse
from eventdb.tagging.stages.event_chunks import split_events
from eventdb.tagging.stages.factuality.features import extract_features
from eventdb.tagging.stages.factuality.network import compute_contributions, predict_scores
from eventdb.tagging.stages.hashed_features import Embeddings, split_contributions
from eventdb.tagging.stages.results import Factualities
from eventdb.tagging.stages.versions import compute_stage_version

WEIGHTS_PATH = files("eventdb.data") / "factuality.npz"
SCORE_RANGES = {"actual": (0.5, 3.0), "negated": (-3.0, -0.5), "future": (-3.0, -0.5), "uncertain": (-3.0, 2.0)}
"""The scores that are consistent with each label."""
NOUN_SCORES = {"actual": 2.5, "negated": -2.5, "future": -2.0, "uncertain": -1.0}
"""The score of a noun with each label. The training set labels only verbs, so the network does not score nouns."""

_REVISION = 2
_MIN_SCORES, _MAX_SCORES = np.array([SCORE_RANGES[label] for label in FACTUALITIES]).T
_NOUN_SCORES = np.array([NOUN_SCORES[label] for label in FACTUALITIES])


@cache
def get_stage_version() -> str:
    """Return the revision of the code, and a digest of the lexicon and the weights."""
    return compute_stage_version(_REVISION, LEXICON_PATH, WEIGHTS_PATH)


def predict_factuality(parse: Parse, event_tokens: Ints) -> Factualities:
    """Return the factuality of the events whose head tokens are `event_tokens`."""
    results = Factualities(np.zeros(len(event_tokens), np.int64), np.zeros(len(event_tokens)))
    for chunk, _, event_index, tokens in split_events(parse, event_tokens):
        derivation = derive_factuality(chunk, tokens)
        buckets = extract_features(chunk, derivation).compute_buckets()
        predictions = reconcile_predictions(derivation, predict_scores(_load_embeddings(), buckets))
        results.label_index[event_index], results.scores[event_index] = predictions.label_index, predictions.scores
    return results


def reconcile_predictions(derivation: Derivation, network_scores: Floats) -> Factualities:
    """Return labels and scores that do not contradict each other.

    The rules' label stands and limits the score, with one exception: `_match_doubtful_events` become uncertain.
    """
    is_doubtful = _match_doubtful_events(derivation, network_scores)
    label_index = np.where(is_doubtful, FACTUALITIES.index("uncertain"), derivation.label_index[0])
    verb_scores = network_scores.clip(_MIN_SCORES[label_index], _MAX_SCORES[label_index])
    return Factualities(label_index, np.where(derivation.is_nominal, _NOUN_SCORES[label_index], verb_scores).round(2))


def explain_factuality(parse: Parse, event_token: int) -> list[Evidence]:
    """Return the rules behind the label of the event at `event_token`, and the main features behind its score."""
    [(chunk, _, _, tokens)] = split_events(parse, np.array([event_token]))
    derivation = derive_factuality(chunk, tokens)
    features = extract_features(chunk, derivation)
    buckets = features.compute_buckets()
    network_scores = predict_scores(_load_embeddings(), buckets)
    predictions = reconcile_predictions(derivation, network_scores)
    label, score = FACTUALITIES[predictions.label_index[0]], float(predictions.scores[0])

    label_reasons = describe_rules(chunk, derivation, 0)
    if _match_doubtful_events(derivation, network_scores)[0]:
        label_reasons.append("it is then uncertain: it is not in the past tense, and its predicted score is negative")
    score_reasons: list[tuple[str, float | None]] = [(f"the fixed score of a noun that is {label}", None)]
    if not derivation.is_nominal[0]:
        contributions = compute_contributions(_load_embeddings(), buckets[:, 0]).round(2)
        largest, _ = split_contributions(contributions)
        score_reasons = [(features.format_feature(index, 0), round(contributions.item(index), 2)) for index in largest]
        if score != network_scores.round(2)[0]:
            score_reasons.append((f"the label {label} limits the predicted score of {network_scores[0]:.2f}", None))
    return [
        *(Evidence(attribute="factuality", value=label, reason=reason, weight=None) for reason in label_reasons),
        *(
            Evidence(attribute="factuality_score", value=f"{score:.2f}", reason=reason, weight=weight)
            for reason, weight in score_reasons
        ),
    ]


def _match_doubtful_events(derivation: Derivation, network_scores: Floats) -> Mask:
    """Return whether each event is a verb that is actual only by default, and has a negative score."""
    is_actual = derivation.label_index[0] == FACTUALITIES.index("actual")
    is_doubtful: Mask = is_actual & (network_scores < 0) & derivation.is_default & ~derivation.is_nominal
    return is_doubtful


@cache
def _load_embeddings() -> Embeddings:
    with WEIGHTS_PATH.open("rb") as file, np.load(file) as arrays:
        return Embeddings.from_arrays(arrays, "weights", np.float32)
