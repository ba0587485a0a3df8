"""The vocabulary of concepts, and the vectorised construction of feature keys from it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from eventdb.arrays import Ints, compute_offsets, concatenate_ranges
from eventdb.errors import InputError
from eventdb.models.linear.keys import MAX_CONCEPT_COUNT, FeatureName, pack_keys, unpack_keys
from eventdb.remedies import Remedy


class ConceptVocabulary:
    """Maps concept names to consecutive ids. Id 0 is the empty name. A `frozen` vocabulary ignores unknown names."""

    def __init__(self, names: Sequence[str] = ("",), *, frozen: bool = False) -> None:
        self._id_by_name = {name: concept_id for concept_id, name in enumerate(names)}
        self._frozen = frozen

    @property
    def names(self) -> list[str]:
        """The names, in order of id."""
        return list(self._id_by_name)

    def get_ids(self, names: Iterable[str]) -> list[int]:
        """Return the ids of `names`. An unknown name is added or, if the vocabulary is frozen, skipped.

        Raises:
            InputError: There are more concepts than a key can address.
        """
        id_by_name = self._id_by_name
        if self._frozen:
            return [id_by_name[name] for name in names if name in id_by_name]
        concept_ids = [id_by_name.setdefault(name, len(id_by_name)) for name in names]
        if len(id_by_name) > MAX_CONCEPT_COUNT:
            raise InputError(
                f"The corpora have over {MAX_CONCEPT_COUNT:,} distinct words and affixes.",
                Remedy("Train on less text."),
            )
        return concept_ids

    def canonicalize_keys(self, keys: Ints) -> tuple[Self, Ints]:
        """Return a sorted vocabulary of only the concepts in `keys`, and `keys` in that vocabulary.

        The new keys sort as their names do, independently of the order of the training text.
        """
        names, concept_ids = self.names, unpack_keys(keys)
        used_ids = sorted(np.flatnonzero(np.bincount(np.append(concept_ids, 0))).tolist(), key=names.__getitem__)
        new_ids = np.zeros(len(names), np.int64)
        new_ids[used_ids] = np.arange(len(used_ids))
        vocabulary = type(self)([names[concept_id] for concept_id in used_ids], frozen=self._frozen)
        return vocabulary, pack_keys(*new_ids[concept_ids])

    def translate_keys(self, source: Self, keys: Ints) -> Ints:
        """Convert `keys` from the vocabulary `source` to this one, which gains any missing names."""
        return pack_keys(*np.array(self.get_ids(source.names))[unpack_keys(keys)])

    def decode_keys(self, keys: Ints) -> list[FeatureName]:
        """Return the concept names of each key."""
        names = self.names
        return [
            FeatureName(names[target], names[slot], names[context])
            for target, slot, context in unpack_keys(keys).T.tolist()
        ]


@dataclass(frozen=True)
class TokenConcepts:
    """Zero or more concepts for each token of a parse, stored once for each token type.

    The concepts of token i are `concept_ids[offsets[t]:offsets[t + 1]]`, where t is `type_index[i]`.
    """

    type_index: Ints
    offsets: Ints
    concept_ids: Ints

    @classmethod
    def from_names(
        cls, vocabulary: ConceptVocabulary, names_by_type: Iterable[Iterable[str]], type_index: Ints
    ) -> Self:
        """Look up the concept names of each type in `vocabulary`."""
        ids_by_type = [vocabulary.get_ids(names) for names in names_by_type]
        concept_ids = np.array([concept_id for ids in ids_by_type for concept_id in ids], np.int64)
        return cls(type_index, compute_offsets(map(len, ids_by_type)), concept_ids)

    def expand_tokens(self, tokens: Ints) -> tuple[Ints, Ints]:
        """Return one (index into `tokens`, concept id) pair for each concept of each token, as two arrays."""
        types = self.type_index[tokens]
        starts = self.offsets[types]
        lengths = self.offsets[types + 1] - starts
        if lengths.max(initial=0) <= 1:  # The common case, which is much faster.
            indices = np.flatnonzero(lengths)
            return indices, self.concept_ids[starts[indices]]
        return np.repeat(np.arange(len(tokens)), lengths), self.concept_ids[concatenate_ranges(starts, lengths)]


class TokenPairs(NamedTuple):
    """Tokens, each with the token that fills a slot for it."""

    tokens: Ints
    context_tokens: Ints


class FeatureCollector:
    """Accumulates the feature keys of `tokens`, a subset of a parse of `token_count` tokens, template by template."""

    def __init__(self, vocabulary: ConceptVocabulary, tokens: Ints, token_count: int) -> None:
        self.tokens = tokens
        self._vocabulary = vocabulary
        self._row_by_token = np.full(token_count, -1)
        self._row_by_token[tokens] = np.arange(len(tokens))
        self._row_blocks: list[Ints] = []
        self._key_blocks: list[Ints] = []

    def add_keys(self, rows: Ints, keys: Ints) -> None:
        """Add the feature `keys[i]` to the token `tokens[rows[i]]`."""
        self._row_blocks.append(rows)
        self._key_blocks.append(keys)

    def add_target_features(self, target: TokenConcepts) -> None:
        """Add each `target` concept of each token, with no context."""
        rows, concept_ids = target.expand_tokens(self.tokens)
        self.add_keys(rows, pack_keys(concept_ids, 0, 0))

    def add_context_features(
        self, target: TokenConcepts | None, slot: str, context: TokenConcepts, pairs: TokenPairs
    ) -> None:
        """Add each `context` concept of each pair's context token, alone or crossed with each `target` concept."""
        for slot_id in self._vocabulary.get_ids([slot]):
            is_collected = self._row_by_token[pairs.tokens] >= 0
            indices, concept_ids = context.expand_tokens(pairs.context_tokens[is_collected])
            tokens, keys = pairs.tokens[is_collected][indices], pack_keys(0, slot_id, concept_ids)
            if target is not None:
                indices, concept_ids = target.expand_tokens(tokens)
                tokens, keys = tokens[indices], keys[indices] | pack_keys(concept_ids, 0, 0)
            self.add_keys(self._row_by_token[tokens], keys)

    def get_features(self) -> tuple[Ints, Ints]:
        """Return all (index into `tokens`, key) pairs as two arrays. A pair may occur more than once."""
        return np.concatenate(self._row_blocks), np.concatenate(self._key_blocks)
