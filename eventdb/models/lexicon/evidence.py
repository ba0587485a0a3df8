"""The decomposition of each term's score into contributions that sum to it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eventdb.arrays import Floats, Ints, Sparse, compute_offsets, get_segment_ids
from eventdb.models.lexicon.seeds import NEGATIVE, POSITIVE
from eventdb.parsing.triples import Counts

NEAREST_SEED_COUNT = 3

_SEED_KINDS = {POSITIVE: "positive seed", NEGATIVE: "negative seed"}
_MIN_SEED_SIMILARITY = 0.01


@dataclass(frozen=True)
class Evidence:
    """The evidence entries of all terms, as segmented arrays.

    Attributes:
        clues: The distinct (kind, name) pairs, which are the rows of the table `clues`.
        offsets: The entries of term t are `offsets[t]:offsets[t + 1]`.
        clue_index: Each entry's index in `clues`.
        strength: Each entry's feature value, or its similarity to a seed.
        contribution: Each entry's contribution to the term's log odds.
    """

    clues: list[tuple[str, str]]
    offsets: Ints
    clue_index: Ints
    strength: Floats
    contribution: Floats


class EvidenceBuilder:
    """Accumulates evidence for all `terms`. Each term's entries stay in insertion order."""

    def __init__(self, terms: list[str]) -> None:
        self._terms = terms
        self._clues: list[tuple[str, str]] = []
        self._entry_blocks: list[Sequence[Ints | Floats]] = []

    def add_entries(
        self,
        kind: str,
        names: Sequence[str],
        term_rows: Ints,
        name_index: Ints | int,
        strength: Floats | Ints | float,
        contribution: Floats | Ints | float,
    ) -> None:
        """Add, for each i, an entry of the term `term_rows[i]` for `names[name_index[i]]`. Scalars are broadcast."""
        self._entry_blocks.append(np.broadcast_arrays(term_rows, name_index + len(self._clues), strength, contribution))
        self._clues += [(kind, name) for name in names]

    def add_shared_entry(self, kind: str, name: str, contribution: Floats | float) -> None:
        """Add the entry `name` to every term."""
        self.add_entries(kind, [name], np.arange(len(self._terms)), 0, 1.0, contribution)

    def add_nearest_seeds(self, sign: int, seed_rows: Ints, similarities: Floats, term_rows: Ints) -> None:
        """Add the most similar seeds of the class `sign`, from `(len(term_rows), k)` arrays. They contribute 0."""
        indices, ranks = np.nonzero(similarities >= _MIN_SEED_SIMILARITY)
        distinct_rows, name_indices = np.unique(seed_rows[indices, ranks], return_inverse=True)
        names = [self._terms[row] for row in distinct_rows.tolist()]
        self.add_entries(_SEED_KINDS[sign], names, term_rows[indices], name_indices, similarities[indices, ranks], 0.0)

    def add_contexts(self, counts: Counts, contributions: Floats, max_entries: int) -> None:
        """Add each term's top contexts. `contributions` is aligned with the `data` of the matrix of `counts`."""
        names = list(map(str, counts.features))
        self.add_top_entries("context", names, counts.matrix, contributions, max_entries, "(all other contexts)")

    def add_top_entries(
        self,
        kind: str,
        names: Sequence[str],
        strengths: Sparse,
        contributions: Floats,
        max_entries: int,
        remainder_name: str,
    ) -> None:
        """Add each term's entries with the largest absolute contributions, and one entry for the remainder.

        Args:
            kind: The kind of evidence.
            names: The name of each column of `strengths`.
            strengths: A CSR matrix of shape `(n_terms, len(names))`.
            contributions: A value for each element of `strengths.data`.
            max_entries: The number of individual entries for each term.
            remainder_name: The name of the entry that sums the others.
        """
        term_rows = get_segment_ids(strengths.indptr)
        order, ranks = rank_entries(strengths.indptr, contributions)
        is_top = ranks < max_entries
        is_nonzero = contributions[order] != 0
        top, remainder = order[is_top & is_nonzero], order[~is_top & is_nonzero]
        self.add_entries(kind, names, term_rows[top], strengths.indices[top], strengths.data[top], contributions[top])
        remainder_strengths = np.bincount(term_rows[remainder], strengths.data[remainder])
        remainder_contributions = np.bincount(term_rows[remainder], contributions[remainder])
        rows = np.flatnonzero(remainder_strengths)
        self.add_entries(kind, [remainder_name], rows, 0, remainder_strengths[rows], remainder_contributions[rows])

    def build_evidence(self) -> Evidence:
        """Return the entries grouped by term, without the clues that no entry uses."""
        term_rows, clue_index, strength, contribution = map(np.concatenate, zip(*self._entry_blocks, strict=True))
        order = np.argsort(term_rows, kind="stable")
        is_used = np.bincount(clue_index, minlength=len(self._clues)) > 0
        return Evidence(
            [self._clues[index] for index in np.flatnonzero(is_used).tolist()],
            compute_offsets(np.bincount(term_rows, minlength=len(self._terms))),
            (np.cumsum(is_used) - 1)[clue_index[order]],
            strength[order].astype(np.float64),
            contribution[order].astype(np.float64),
        )


def rank_entries(offsets: Ints, values: Floats) -> tuple[Ints, Ints]:
    """Return the indices that sort each segment of `values` by descending magnitude, and their ranks in it from 0."""
    segment_ids = get_segment_ids(offsets)
    # A positive float32 sorts as its bit pattern does, so one integer sort orders by segment and then by magnitude.
    magnitude_bits = np.abs(values).astype(np.float32).view(np.uint32)
    return np.argsort(segment_ids << 32 | ~magnitude_bits, kind="stable"), np.arange(len(values)) - offsets[segment_ids]


def find_top_columns(matrix: Floats, count: int = NEAREST_SEED_COUNT) -> tuple[Ints, Floats]:
    """Return the columns and values of each row's `count` largest entries, descending. `matrix` is overwritten."""
    rows = np.arange(len(matrix))
    columns, values = [], []
    for _ in range(min(count, matrix.shape[1])):
        columns.append(matrix.argmax(axis=1))
        values.append(matrix[rows, columns[-1]])
        matrix[rows, columns[-1]] = -np.inf
    return np.column_stack(columns), np.column_stack(values)
