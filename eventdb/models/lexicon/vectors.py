"""The features of each term for the logistic learner: a context embedding, suffixes and WordNet classes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy
from threadpoolctl import threadpool_limits

from eventdb.arrays import Floats, Sparse, get_segment_ids
from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.names import VERB_PREFIX, is_verb
from eventdb.parsing.languages.english.wordnet import get_wordnet
from eventdb.parsing.triples import Counts

_SVD_TERM_COUNT = 8000  # The SVD is fitted to the most frequent terms, whose vectors have the least noise.
_CONTEXT_DISTRIBUTION_EXPONENT = 0.75
_SHRINKAGE_COUNT = 3  # The vector of a term with this many triples has length 0.5, which shrinks its score.
_SUFFIX_LENGTHS = (2, 3, 4)


@dataclass(frozen=True)
class Embedding:
    """Dense term vectors, with the factors that attribute a weight on them to individual contexts.

    Attributes:
        scaled_ppmi: A sparse matrix of shape `(n_terms, n_features)`.
        components: The SVD basis, of shape `(n_features, n_dimensions)`.
        vectors: `scaled_ppmi @ components`. No row is longer than 1.
    """

    scaled_ppmi: Sparse
    components: Floats
    vectors: Floats


class FeatureGroup(NamedTuple):
    """Sparse features of one kind. `matrix` has shape `(n_terms, len(names))`."""

    kind: str
    names: list[str]
    matrix: Sparse


class TermFeatures:
    """The features of every term. They are independent of the seeds, so several runs can share them.

    Attributes:
        embedding: The dense features.
        sparse_groups: The suffixes and, if the recipe allows, the WordNet classes.
        sparse_matrix: The matrices of `sparse_groups`, concatenated horizontally.
    """

    def __init__(self, counts: Counts, recipe: BootstrapRecipe) -> None:
        self.embedding = compute_embedding(counts.matrix, get_dimension_count(recipe))
        self.sparse_groups = [vectorize_features("suffix", map(_extract_suffixes, counts.terms), recipe.suffix_weight)]
        if recipe.wordnet:
            wordnet_classes = map(extract_wordnet_classes, counts.terms)
            self.sparse_groups.append(vectorize_features("wordnet", wordnet_classes, recipe.wordnet_weight))
        self.sparse_matrix = scipy.sparse.hstack([group.matrix for group in self.sparse_groups], format="csr")


def get_dimension_count(recipe: BootstrapRecipe) -> int:
    """Return the rank of the embedding for `recipe`."""
    return recipe.dimensions or (100 if recipe.negative else 300)


def compute_ppmi(counts: Sparse) -> Floats:
    """Return the positive pointwise mutual information of each element of `counts.data`."""
    term_totals = counts.sum(axis=1)[get_segment_ids(counts.indptr)]
    background = counts.sum(axis=0) ** _CONTEXT_DISTRIBUTION_EXPONENT
    return np.asarray(
        np.maximum(np.log(counts.data / term_totals / (background / background.sum())[counts.indices]), 0)
    )


def compute_embedding(counts: Sparse, dimension_count: int) -> Embedding:
    """Return the positive pointwise mutual information of `counts`, reduced by a truncated SVD."""
    from sklearn.utils.extmath import randomized_svd

    entry_rows, term_totals = get_segment_ids(counts.indptr), counts.sum(axis=1)
    ppmi = compute_ppmi(counts)
    ppmi /= np.maximum(np.sqrt(np.bincount(entry_rows, ppmi**2)), 1e-12)[entry_rows]
    scaled_ppmi = scipy.sparse.csr_array((ppmi, counts.indices, counts.indptr), shape=counts.shape)
    frequent_ppmi = scaled_ppmi[np.argsort(-term_totals, kind="stable")[:_SVD_TERM_COUNT]].astype(np.float32)
    rank = min(dimension_count, *frequent_ppmi.shape)
    with threadpool_limits(1):  # Rounding depends on the thread count, and in single precision could reorder seeds.
        _, _, components = randomized_svd(frequent_ppmi, rank, n_iter=3, random_state=0)
    components = np.ascontiguousarray(components.T, np.float64)
    vectors = scaled_ppmi @ components
    divisors = np.maximum(np.linalg.norm(vectors, axis=1), 1e-6) * (1 + _SHRINKAGE_COUNT / term_totals)
    scaled_ppmi.data /= divisors[entry_rows]
    return Embedding(scaled_ppmi, components, vectors / divisors[:, None])


def _extract_suffixes(term: str) -> Mapping[str, float]:
    """Return the value 1 for each of the term's suffixes."""
    return {f"-{term[-length:]}": 1.0 for length in _SUFFIX_LENGTHS if len(term) > length + 1}


def compute_sense_shares(term: str) -> dict[int, float]:
    """Return the estimated share of the term's occurrences that each of its WordNet synsets has."""
    wordnet = get_wordnet()
    if is_verb(term):
        senses = wordnet.get_senses(term.removeprefix(VERB_PREFIX), "v")
    else:
        senses = wordnet.get_senses(term, "n") or wordnet.get_senses(term.rpartition(" ")[2], "n")
    weights = [count + 1 / rank for rank, count in enumerate(senses.values(), 1)]
    return {synset: weight / sum(weights) for synset, weight in zip(senses, weights, strict=True)}


def extract_wordnet_classes(term: str) -> Mapping[str, float]:
    """Return the frequency-weighted fraction of the term's senses under each hypernym and lexicographer file."""
    wordnet = get_wordnet()
    fractions: dict[str, float] = defaultdict(float)
    for synset, share in compute_sense_shares(term).items():
        hypernyms = (wordnet.names[ancestor] for ancestor in wordnet.get_ancestors(synset))
        for name in (wordnet.categories[synset], *hypernyms):
            fractions[name] += share
    return fractions


def vectorize_features(kind: str, features_by_term: Iterable[Mapping[str, float]], scale: float) -> FeatureGroup:
    """Return the group `kind` with a row for each of `features_by_term`, multiplied by `scale`."""
    from sklearn.feature_extraction import DictVectorizer

    vectorizer = DictVectorizer(sort=False)
    matrix = scipy.sparse.csr_array(vectorizer.fit_transform(list(features_by_term)))
    return FeatureGroup(kind, vectorizer.feature_names_, matrix * scale)
