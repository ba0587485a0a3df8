"""Training examples as arrays, with one row for each candidate token. Feature extraction has no access to labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import scipy

from eventdb import progress
from eventdb.arrays import Floats, Ints, Mask, Sparse, concatenate_ranges, find_run_offsets
from eventdb.corpus.public_words import PublicWords
from eventdb.documents import Document
from eventdb.models.linear.concepts import ConceptVocabulary
from eventdb.models.linear.features import collect_features, find_candidate_tokens, is_adjacent_to_previous
from eventdb.models.linear.keys import find_keys, unpack_keys
from eventdb.models.linear.privacy import remove_private_keys
from eventdb.models.linear.recipe import TrainRecipe
from eventdb.models.linear.senses import compute_hypernym_closure
from eventdb.models.linear.vectors import TermVectors, compute_scaled_token_vectors
from eventdb.parsing.parse import Parse
from eventdb.parsing.spans import find_head_tokens, locate_events

MIN_FEATURE_COUNT = 2


class _FeatureBlock(NamedTuple):
    """The binary feature matrix of one batch, whose columns are the sorted `keys`."""

    keys: Ints
    matrix: Sparse


@dataclass(frozen=True)
class Examples:
    """The features of the candidate tokens of a corpus.

    Attributes:
        parse: The parse of all documents.
        tokens: The index in `parse` of each row's token.
        vocabulary: The concepts of `keys`.
        keys: The sorted keys of the features that occur at least `MIN_FEATURE_COUNT` times, and have no private word.
        sparse_features: A binary matrix of shape `(len(tokens), len(keys))`.
        dense_features: The columns of each of `term_vectors`, followed by any token vectors.
        term_vectors: The features from a lexicon.
    """

    parse: Parse
    tokens: Ints
    vocabulary: ConceptVocabulary
    keys: Ints
    sparse_features: Sparse
    dense_features: Floats
    term_vectors: Sequence[TermVectors]

    @classmethod
    def from_parses(
        cls,
        parses: Sequence[Parse],
        recipe: TrainRecipe,
        term_vectors: Sequence[TermVectors],
        public_words: PublicWords | None = None,
    ) -> Self:
        """Extract the features of `parses`, which are batches of documents: of any word, or only of `public_words`."""
        vocabulary = ConceptVocabulary()
        sparse_blocks, dense_blocks = [], []
        for parse in progress.track_items("Extracting features", parses):
            tokens = find_candidate_tokens(parse, recipe)
            sparse_blocks.append(_extract_sparse_block(parse, tokens, recipe, vocabulary))
            dense_blocks.append(_extract_dense_block(parse, tokens, recipe, term_vectors))
        frequent_keys = _find_frequent_keys(sparse_blocks)
        parse = Parse.concatenate(parses)
        if public_words is not None:
            frequent_keys = remove_private_keys(frequent_keys, vocabulary, parse.words, public_words)
        vocabulary, canonical_keys = vocabulary.canonicalize_keys(frequent_keys)
        order = np.argsort(canonical_keys)
        # The extra last element maps an infrequent key, whose index is -1, to column -1.
        column_by_key_index = np.append(np.argsort(order), -1).astype(np.int32)
        sparse_features = scipy.sparse.vstack(
            [
                _remap_columns(matrix, column_by_key_index[find_keys(frequent_keys, keys)], len(order))
                for keys, matrix in sparse_blocks
            ],
            format="csr",
        )
        sparse_features.sort_indices()
        tokens = find_candidate_tokens(parse, recipe)
        return cls(
            parse, tokens, vocabulary, canonical_keys[order], sparse_features, np.vstack(dense_blocks), term_vectors
        )

    @cached_property
    def hypernym_closure(self) -> Ints:
        """The (concept id, ancestor id, distance) rows of `vocabulary`."""
        return compute_hypernym_closure(self.vocabulary.names)

    @cached_property
    def is_lexical_feature(self) -> Mask:
        """Whether the target of each key is the token's lemma, form or stem."""
        names = self.vocabulary.names
        is_lexical_concept = np.array([name[-2:-1] == "/" or name.startswith(("form:", "stem:")) for name in names])
        targets, _, _ = unpack_keys(self.keys)
        return np.asarray(is_lexical_concept[targets])

    @cached_property
    def is_adjacent(self) -> Mask:
        """Whether each row's token directly follows that of the previous row."""
        return is_adjacent_to_previous(self.parse, self.tokens)

    def build_design_matrix(self, rows: Ints, columns: Ints) -> Sparse:
        """Return the sparse `columns` and then all dense features of `rows`."""
        matrix = self.sparse_features[rows][:, columns].astype(np.float64)
        if not self.dense_features.size:
            return matrix
        return scipy.sparse.hstack([matrix, scipy.sparse.csr_array(self.dense_features[rows])], format="csr")


@dataclass(frozen=True)
class Labels:
    """The gold labels of the rows of `Examples`. `is_event` and `is_inside` together encode BIO tags.

    Attributes:
        is_event: Whether the token is in an event.
        is_inside: Whether it is in the same event as the previous token.
        class_index: The index of its event's class in `classes`, or -1 for no event or no class.
        classes: The sorted class names.
        sample_weights: The weight of the token's corpus.
    """

    is_event: Mask
    is_inside: Mask
    class_index: Ints
    classes: list[str]
    sample_weights: Floats

    @classmethod
    def from_documents(
        cls, documents: Sequence[Document], document_weights: Floats, examples: Examples, *, heads_only: bool
    ) -> Self:
        """Label the rows of `examples` with the events of `documents`. `heads_only` reduces each span to its head."""
        parse, tokens = examples.parse, examples.tokens
        events_by_document = [document.events or [] for document in documents]
        first_tokens, last_tokens = locate_events(parse, events_by_document)
        has_tokens = last_tokens >= first_tokens
        event_labels = np.array([event.label or "" for events in events_by_document for event in events], object)[
            has_tokens
        ]
        first_tokens, last_tokens = first_tokens[has_tokens], last_tokens[has_tokens]
        if heads_only:
            first_tokens = last_tokens = find_head_tokens(parse, first_tokens, last_tokens)
        classes = sorted(set(event_labels) - {""})
        lengths = last_tokens - first_tokens + 1
        event_index = np.full(len(parse), -1)
        event_index[concatenate_ranges(first_tokens, lengths)] = np.repeat(np.arange(len(lengths)), lengths)
        # The extra last element is the class of a token with event index -1.
        class_by_event = np.array([*(classes.index(label) if label else -1 for label in event_labels), -1])
        is_inside = (event_index >= 0) & (event_index == np.append(-1, event_index[:-1]))
        return cls(
            is_event=event_index[tokens] >= 0,
            is_inside=is_inside[tokens],
            class_index=class_by_event[event_index[tokens]],
            classes=classes,
            sample_weights=document_weights[parse.document_index[tokens]],
        )


def _extract_sparse_block(
    parse: Parse, tokens: Ints, recipe: TrainRecipe, vocabulary: ConceptVocabulary
) -> _FeatureBlock:
    rows, keys = collect_features(parse, tokens, recipe, vocabulary).get_features()
    unique_keys, columns = np.unique(keys, return_inverse=True)
    entries = np.ones(len(rows), bool), (rows.astype(np.int32), columns.astype(np.int32))
    return _FeatureBlock(unique_keys, scipy.sparse.csr_array(entries, shape=(len(tokens), len(unique_keys))))


def _extract_dense_block(
    parse: Parse, tokens: Ints, recipe: TrainRecipe, term_vectors: Sequence[TermVectors]
) -> Floats:
    blocks = [
        np.empty((len(tokens), 0), np.float32),
        *(group.get_token_vectors(parse, tokens) for group in term_vectors),
    ]
    if recipe.token_vectors:
        blocks.append(compute_scaled_token_vectors(parse, tokens))
    return np.hstack(blocks)


def _find_frequent_keys(blocks: list[_FeatureBlock]) -> Ints:
    """Return the sorted keys that occur at least `MIN_FEATURE_COUNT` times. Block counts are capped to save memory."""
    repeated_keys = np.concatenate(
        [
            np.repeat(keys, np.minimum(np.bincount(matrix.indices, minlength=len(keys)), MIN_FEATURE_COUNT))
            for keys, matrix in blocks
        ]
    )
    repeated_keys.sort()
    run_offsets = find_run_offsets(repeated_keys)
    return repeated_keys[run_offsets[:-1][np.diff(run_offsets) >= MIN_FEATURE_COUNT]]


def _remap_columns(matrix: Sparse, new_columns: Ints, column_count: int) -> Sparse:
    """Return `matrix` with column j moved to `new_columns[j]`, or dropped if that is -1."""
    indices = new_columns[matrix.indices]
    is_retained = indices >= 0
    indptr = np.append(0, np.cumsum(is_retained, dtype=np.int32))[matrix.indptr].astype(np.int32)
    csr_arrays = np.ones(indptr[-1], np.int8), indices[is_retained], indptr
    return scipy.sparse.csr_array(csr_arrays, shape=(matrix.shape[0], column_count))
