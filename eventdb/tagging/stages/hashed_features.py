"""Hashed categorical features, and the layer that embeds them. The networks of the learned stages share both."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress, repeat
from operator import attrgetter
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from eventdb.arrays import Floats, Ints, Mask
from eventdb.parsing.parse import Parse, Word

Template: TypeAlias = tuple[str, ...]
"""The names of the columns whose values are conjoined in one feature."""

BUCKET_BITS = 22
EXPLAINED_FEATURE_COUNT = 5

_MULTIPLIER = np.uint32(0x9E3779B1)
_BLOCK_ROW_COUNT = 128  # The embeddings of one block fit in the CPU cache.


@dataclass(frozen=True)
class Column:
    """A categorical column: row i has the value `values[index[i]]`, whose hash is `value_hashes[index[i]]`."""

    values: Sequence[str]
    value_hashes: Ints
    index: Ints

    @classmethod
    def from_values(cls, values: Sequence[str], index: Ints) -> Self:
        """Return the column whose row i has the value `values[index[i]]`."""
        return cls(values, _hash_values(values), index)

    @classmethod
    def from_constants(cls, values: tuple[str, ...], index: Ints) -> Self:
        """Return `from_values(values, index)` for `values` that no input changes, which are hashed only once."""
        return cls(values, _hash_constants(values), index)

    @property
    def hashes(self) -> Ints:
        """The hash of each row's value."""
        return self.value_hashes.take(self.index)

    def select(self, rows: Ints) -> Self:
        """Return the column of `rows`."""
        return type(self)(self.values, self.value_hashes, self.index[rows])

    def match(self, *constants: str) -> Mask:
        """Return whether each row's value is one of `constants`."""
        is_match: Mask = np.logical_or.reduce(self.hashes == _hash_constants(constants)[:, None])
        return is_match


def create_token_column(parse: Parse, field: str, tokens: Ints) -> Column:
    """Return the column of the `form` or `lemma`, in lower case, or of the `tag` or `relation` of `tokens`.

    `tokens` may have any shape. The token -1 is a missing one, whose value is empty.
    """
    if field == "relation":
        return Column.from_values([*parse.relations, ""], np.where(tokens < 0, -1, parse.relation_index[tokens]))
    words, index = select_words(parse, tokens)
    values = map(attrgetter(field), words)
    return Column.from_values([*(values if field == "tag" else map(str.lower, values)), ""], index)


def select_words(parse: Parse, tokens: Ints) -> tuple[list[Word], Ints]:
    """Return the distinct words of `tokens`, and the index of each token's word in them, which is -1 for -1."""
    word_index = np.where(tokens < 0, -1, parse.word_index[tokens])
    is_used = np.zeros(len(parse.words) + 1, bool)
    is_used[word_index] = True
    new_index = is_used.cumsum() - 1
    new_index[-1] = -1
    return list(compress(parse.words, is_used.tolist())), new_index[word_index]


@dataclass(frozen=True)
class Embeddings:
    """The first layer of a network. Each hidden unit is the rectified sum of its weights for a row's features.

    Attributes:
        buckets: The buckets that have weights, in ascending order, with shape `(n_features,)`.
        weights: Their weights, with shape `(n_features, n_units)`.
    """

    buckets: Ints
    weights: Floats

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], name: str, dtype: DTypeLike) -> Self:
        """Return the inverse of `to_arrays(name, ...)`, with weights of `dtype`, in which they are also summed."""
        return cls(np.cumsum(arrays["bucket_gaps"]), arrays[name].astype(dtype))

    def to_arrays(self, name: str, dtype: DTypeLike) -> dict[str, Any]:
        """Return the arrays to store: the weights as `name`, of `dtype`, and the gaps between buckets."""
        return {"bucket_gaps": np.diff(self.buckets, prepend=0).astype(np.uint32), name: self.weights.astype(dtype)}

    def sum_weights(self, buckets: Ints) -> Floats:
        """Return the units' inputs, with shape `(n_rows, n_units)`, for `buckets` from `compute_buckets`."""
        inputs = np.empty((buckets.shape[1], self.weights.shape[1]), self.weights.dtype)
        for start in range(0, len(inputs), _BLOCK_ROW_COUNT):
            rows = slice(start, start + _BLOCK_ROW_COUNT)
            self._get_weights(buckets[:, rows]).sum(axis=0, dtype=inputs.dtype, out=inputs[rows])
        return inputs

    def compute_contributions(self, buckets: Ints, output_weights: Floats) -> Floats:
        """Return the part of one row's output that is due to each of its features, `buckets`.

        Given the units that the row activates, the network is linear. The parts therefore sum to the product of the
        units and `output_weights`, but a feature's part differs between rows.
        """
        weights = self._get_weights(buckets)
        contributions: Floats = weights @ np.where(weights.sum(axis=0) > 0, output_weights, 0)
        return contributions

    def _get_weights(self, buckets: Ints) -> Floats:
        row_by_bucket, padded_weights = self._table
        return padded_weights.take(row_by_bucket.take(buckets), axis=0)

    @cached_property
    def _table(self) -> tuple[Ints, Floats]:
        """The row of each bucket in the weights, which are preceded by a row of zeros for unknown features."""
        row_by_bucket = np.zeros(1 << BUCKET_BITS, np.min_scalar_type(len(self.buckets)))
        row_by_bucket[self.buckets] = np.arange(1, len(self.buckets) + 1)
        return row_by_bucket, np.concatenate([np.zeros_like(self.weights[:1]), self.weights])


def compute_buckets(columns: Mapping[str, Column], templates: tuple[Template, ...]) -> Ints:
    """Return the bucket of each row's feature for each of `templates`, with shape `(n_templates, n_rows)`."""
    names, seeds, steps = _compile_templates(templates)
    column_hashes = np.array([columns[name].hashes for name in names])
    hashes = seeds[:, None].repeat(column_hashes.shape[1], axis=1)
    for template_index, column_index in steps:
        hashes[template_index] = (hashes[template_index] ^ column_hashes[column_index]) * _MULTIPLIER
    return hashes >> np.uint32(32 - BUCKET_BITS)


def format_feature(columns: Mapping[str, Column], template: Template, row: int) -> str:
    """Return the feature of `row` for `template`, such as `lemma=protest, relation=nsubj`."""
    return ", ".join(f"{name}={columns[name].values[columns[name].index[row]]}" for name in template)


def split_contributions(contributions: Floats) -> list[Ints]:
    """Return the indices of the `EXPLAINED_FEATURE_COUNT` `contributions` of greatest magnitude, and of the others."""
    return np.split(np.argsort(-np.abs(contributions), kind="stable"), [EXPLAINED_FEATURE_COUNT])


@cache
def _compile_templates(templates: tuple[Template, ...]) -> tuple[list[str], Ints, list[tuple[Ints, Ints]]]:
    """Return the column names in `templates`, the initial hash of each template, and the steps of hashing.

    Step i has the indices of the templates that have a name at position i, and the indices of those names.
    """
    names = sorted({name for template in templates for name in template})
    steps = []
    for position in range(max(map(len, templates))):
        indices = [index for index, template in enumerate(templates) if position < len(template)]
        steps.append((np.array(indices), np.array([names.index(templates[index][position]) for index in indices])))
    return names, _hash_values(map(" ".join, templates)), steps


def _hash_values(values: Iterable[str]) -> Ints:
    return np.fromiter(map(zlib.crc32, map(str.encode, values, repeat("utf-8"), repeat("surrogatepass"))), np.uint32)


_hash_constants = cache(_hash_values)
