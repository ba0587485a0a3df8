"""Feature keys: the one definition of their bit layout, and of their textual form.

A concept is a lemma, a synset, a tag or another categorical property of a token. A feature combines a `target`
concept of the token with a `context` concept of the token in some `slot`, such as the previous word. Any of the three
may be absent, with id 0. A key packs the three concept ids into one 64-bit integer.

The layout is a stored format: the SQL functions `feature_name` and `feature_id` decode it in the database.
"""

from typing import NamedTuple

import numpy as np

from eventdb.arrays import Ints

CONCEPT_ID_BITS = 21
MAX_CONCEPT_COUNT = 2**CONCEPT_ID_BITS
CONCEPT_ID_MASK = MAX_CONCEPT_COUNT - 1
SLOT_SHIFT = CONCEPT_ID_BITS
TARGET_SHIFT = 2 * CONCEPT_ID_BITS
BIAS_KEY = 0
"""The key with no concepts, which every token has."""

SQL_KEY_LAYOUT = {"target_shift": TARGET_SHIFT, "slot_shift": SLOT_SHIFT, "concept_id_mask": CONCEPT_ID_MASK}
"""The layout as placeholders for SQL templates."""

_MIN_BUCKETS_PER_KEY = 8
_COLLISION = -1
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing.


class FeatureName(NamedTuple):
    """The concept names of a feature. An absent concept is the empty string."""

    target: str
    slot: str
    context: str

    def __str__(self) -> str:
        """Return `target`, `slot=context` or `target & slot=context`, as the SQL function `feature_name` does."""
        return " & ".join(filter(None, (self.target, f"{self.slot}={self.context}" if self.slot else ""))) or "(bias)"


def parse_feature_name(text: str) -> FeatureName:
    """Invert `str(FeatureName)`."""
    target, separator, slot_and_context = text.partition(" & ")
    if not separator and "=" in text:
        target, slot_and_context = "", text
    slot, _, context = slot_and_context.partition("=")
    return FeatureName(target, slot, context)


def pack_keys(target: Ints | int, slot: Ints | int, context: Ints | int) -> Ints:
    """Return the keys of the given concept ids. Scalars are broadcast."""
    return np.asarray(np.int64(target) << TARGET_SHIFT | np.int64(slot) << SLOT_SHIFT | context)


def unpack_keys(keys: Ints) -> Ints:
    """Return the target, slot and context ids of `keys`, with shape `(3, n_keys)`."""
    return np.asarray(np.stack([keys >> TARGET_SHIFT, keys >> SLOT_SHIFT, keys]) & CONCEPT_ID_MASK)


def find_keys(sorted_keys: Ints, keys: Ints) -> Ints:
    """Return the index of each of `keys` in `sorted_keys`, or -1 if it is absent."""
    indices = np.minimum(np.searchsorted(sorted_keys, keys), len(sorted_keys) - 1)
    return np.where(sorted_keys[indices] == keys, indices, -1) if len(sorted_keys) else indices


class KeyIndex:
    """A hash table of `sorted_keys`, which is several times as fast as `find_keys` once it is built."""

    def __init__(self, sorted_keys: Ints) -> None:
        self._sorted_keys = sorted_keys
        self._bit_count = (_MIN_BUCKETS_PER_KEY * len(sorted_keys)).bit_length()
        buckets = self._compute_buckets(sorted_keys)
        key_indices = np.arange(len(sorted_keys))
        # A bucket has the index of its only key, or `_COLLISION`. An empty one has 0, and that key will not match.
        self._table = np.zeros(1 << self._bit_count, np.int32)
        self._table[buckets] = key_indices
        self._table[buckets[self._table[buckets] != key_indices]] = _COLLISION

    def find_keys(self, keys: Ints) -> Ints:
        """Return the index of each of `keys`, or -1 if it is absent."""
        if not len(self._sorted_keys):
            return np.full(len(keys), -1)
        indices = self._table.take(self._compute_buckets(keys))
        collisions = np.flatnonzero(indices == _COLLISION)
        indices[collisions] = find_keys(self._sorted_keys, keys[collisions])
        return np.where(self._sorted_keys.take(indices) == keys, indices, -1)

    def _compute_buckets(self, keys: Ints) -> Ints:
        hashes = keys.astype(np.uint64)
        hashes *= _HASH_MULTIPLIER
        hashes >>= np.uint64(64 - self._bit_count)
        return hashes.view(np.int64)
