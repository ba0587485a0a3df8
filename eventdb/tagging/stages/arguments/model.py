"""The classifier of candidates: a network with one hidden layer over hashed features."""

from dataclasses import dataclass
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Self

import numpy as np

from eventdb.arrays import Floats, Ints
from eventdb.tagging.stages.arguments.candidates import PathTrie
from eventdb.tagging.stages.arguments.features import CANDIDATE_TEMPLATES, EVENT_TEMPLATES, FeatureColumns
from eventdb.tagging.stages.hashed_features import Embeddings, compute_buckets

CORE_ROLE_COUNT = 2
"""The number of leading `ROLES` that an event has at most once: the agent and the patient."""
QUANTIZATION_SCALE = 40
"""Each weight is an integer, to be divided by this. Sums are then exact, and so independent of the batch."""

_MAX_SCORE = 20
_PROPAGATION_ROUND_COUNT = 2


@dataclass(frozen=True)
class ArgumentModel:
    """The paths to candidates, and the network that scores each candidate for each role.

    Attributes:
        trie: The paths.
        embeddings: Each feature's input to the hidden units, which are rectified.
        output_weights: The weights from those to the roles, with shape `(n_hidden_units, n_roles)`.
        intercepts: The intercept of each role, which is not quantized.
    """

    trie: PathTrie
    embeddings: Embeddings
    output_weights: Floats
    intercepts: Floats

    @classmethod
    def load(cls, path: Traversable) -> Self:
        """Read the file that `save` wrote to `path`."""
        with path.open("rb") as file, np.load(file) as arrays:
            return cls(
                PathTrie(arrays["paths"].tobytes().decode().splitlines()),
                Embeddings.from_arrays(arrays, "embeddings", np.int16),
                arrays["output_weights"],
                arrays["intercepts"],
            )

    def save(self, path: Path) -> None:
        """Write the model to `path`."""
        np.savez_compressed(
            path,
            paths=np.frombuffer("\n".join(self.trie.paths).encode(), np.uint8),
            **self.embeddings.to_arrays("embeddings", np.int8),
            output_weights=self.output_weights,
            intercepts=self.intercepts,
        )

    def compute_scores(self, columns: FeatureColumns, event_index: Ints) -> Floats:
        """Return each candidate's log odds of each role against no role, with shape `(n_candidates, n_roles)`."""
        inputs = self.embeddings.sum_weights(compute_buckets(columns.candidates, CANDIDATE_TEMPLATES))
        inputs += self.embeddings.sum_weights(compute_buckets(columns.events, EVENT_TEMPLATES))[event_index]
        outputs = np.maximum(inputs, 0).astype(np.float32) @ self.output_weights
        return outputs.astype(np.float64) / QUANTIZATION_SCALE**2 + self.intercepts

    def compute_contributions(self, buckets: Ints, role_index: int) -> Floats:
        """Return the part of one candidate's score for `role_index` that is due to each of its features, `buckets`."""
        contributions = self.embeddings.compute_contributions(buckets, self.output_weights[:, role_index])
        return contributions.astype(np.float64) / QUANTIZATION_SCALE**2


def compute_probabilities(scores: Floats, event_index: Ints) -> Floats:
    """Return the probabilities for `scores`, given at most one role a candidate, and one candidate a core role.

    These are approximate marginals of that matching, by belief propagation.
    """
    odds = np.exp(np.ascontiguousarray(scores.T).clip(-_MAX_SCORE, _MAX_SCORE))  # NumPy sums over short rows slowly.
    core_odds, available_odds = odds[:CORE_ROLE_COUNT], odds.copy()
    for _ in range(_PROPAGATION_ROUND_COUNT):
        # A candidate's claim to a role is weaker if it may have another, and it discounts the odds of its rivals.
        claims = core_odds / (1 + (available_odds.sum(axis=0) - available_odds[:CORE_ROLE_COUNT]))
        rival_claims = np.array([np.bincount(event_index, role_claims)[event_index] for role_claims in claims]) - claims
        available_odds[:CORE_ROLE_COUNT] = core_odds / (1 + rival_claims)
    probabilities: Floats = available_odds / (1 + available_odds.sum(axis=0))
    return probabilities.T
