"""Named token patterns, which are all matched in one pass and represented as the bits of an integer."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from operator import attrgetter

import numpy as np

from eventdb.arrays import Ints, Mask
from eventdb.parsing.parse import Parse

_MAX_BIT_COUNT = 63
_LOWER_FIELDS = ("form", "lower_lemma")
_WORD_FIELDS = (*_LOWER_FIELDS, "lemma", "pos", "tag")


class TokenPatterns:
    """A set of patterns. Each maps fields to their allowed values, which are separated by spaces.

    The fields are `form` and `lower_lemma` (both in lower case), `lemma`, `pos`, `tag` and `relation`. A token must
    match every listed field.

    Attributes:
        bits: The bit of each pattern and of each of `derived_names`, which the caller sets.
    """

    def __init__(self, patterns: Mapping[str, Mapping[str, str]], derived_names: Sequence[str] = ()) -> None:
        names = [*patterns, *derived_names]
        if len(names) > _MAX_BIT_COUNT:
            raise ValueError(f"There are {len(names)} patterns and derived names, and the limit is {_MAX_BIT_COUNT}.")
        self.bits = {name: 1 << index for index, name in enumerate(names)}
        self._bits_by_names: dict[str, int] = {}
        self._wildcard_bits = {
            field: sum(self.bits[name] for name, pattern in patterns.items() if field not in pattern)
            for field in (*_WORD_FIELDS, "relation")
        }
        self._bits_by_value: dict[str, dict[str, int]] = {field: {} for field in self._wildcard_bits}
        for name, pattern in patterns.items():
            for field, values in pattern.items():
                bits_by_value = self._bits_by_value[field]
                for value in values.split():
                    bits_by_value[value] = bits_by_value.get(value, self._wildcard_bits[field]) | self.bits[name]

    def match(self, parse: Parse) -> Ints:
        """Return the bits of the patterns that each token of `parse` matches."""
        word_bits: Ints = np.full(len(parse.words), -1)
        for field in _WORD_FIELDS:
            if self._bits_by_value[field]:
                values = map(attrgetter(field.removeprefix("lower_")), parse.words)
                word_bits &= self._match_values(field, map(str.lower, values) if field in _LOWER_FIELDS else values)
        relation_bits = self._match_values("relation", parse.relations)
        return word_bits.take(parse.word_index) & relation_bits.take(parse.relation_index)

    def has_any(self, bits: Ints, names: str) -> Mask:
        """Return whether each of `bits` includes one of `names`, which are separated by spaces."""
        return (bits & self.get_bits(names)).astype(bool)

    def get_bits(self, names: str) -> int:
        """Return the union of the bits of `names`, which are separated by spaces."""
        if names not in self._bits_by_names:
            self._bits_by_names[names] = sum({self.bits[name] for name in names.split()})
        return self._bits_by_names[names]

    def get_names(self, bits: int) -> set[str]:
        """Return the names of the patterns in `bits`."""
        return {name for name, bit in self.bits.items() if bits & bit}

    def _match_values(self, field: str, values: Iterable[str]) -> Ints:
        """Return the bits of the patterns that allow each of `values` in `field`."""
        return np.fromiter(map(self._bits_by_value[field].get, values, repeat(self._wildcard_bits[field])), np.int64)


def merge_bits(group_index: Ints, bits: Ints, group_count: int) -> Ints:
    """Return the union of `bits` for each of `group_count` groups, given the `group_index` of each element."""
    merged_bits = np.zeros(group_count, np.int64)
    (indices,) = bits.nonzero()
    np.bitwise_or.at(merged_bits, group_index[indices], bits[indices])
    return merged_bits
