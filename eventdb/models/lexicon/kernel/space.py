"""The feature space of one run: the terms of the pretrained vocabulary, of the corpus and of the seeds."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from eventdb.arrays import Floats, Ints, Sparse, get_segment_ids
from eventdb.models.lexicon.kernel.corpus_vectors import CorpusVectors, gather_rows
from eventdb.models.lexicon.pretrained import (
    DEPENDENCY_COLUMNS,
    MEANING_COLUMNS,
    QUANTIZATION_SCALE,
    PretrainedVocabulary,
)
from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.models.lexicon.vectors import extract_wordnet_classes
from eventdb.names import VERB_PREFIX, is_verb
from eventdb.parsing.triples import Feature

_HEAD_WEIGHT, _MODIFIER_WEIGHT = 0.7, 0.3
_TYPICAL_COUNT = 100
_LIGHT_VERB_COUNT = 10_000


class _ViewWeights(NamedTuple):
    """The factor of each view's features, and the exponent with which a term's frequency lowers its score."""

    dependency: float
    context: float
    wordnet: float
    generality: float


_NARROW_WEIGHTS = _ViewWeights(dependency=0.0, context=0.7, wordnet=0.8, generality=0.05)
_BROAD_WEIGHTS = _ViewWeights(dependency=1.6, context=0.3, wordnet=0.32, generality=0.0)


class View(NamedTuple):
    """One source of evidence.

    Attributes:
        kind: The kind of its rows in `explain`.
        names: The name of each column of a sparse `matrix`, or the one name of a dense `matrix`.
        matrix: Its weighted features, with a row for each term.
    """

    kind: str
    names: Sequence[str]
    matrix: Floats | Sparse


class TermSpace:
    """The features of every term.

    Args:
        corpus: The vectors of the training snapshot.
        vocabulary: The pretrained vocabulary.
        recipe: The parameters, with the seeds resolved.

    Attributes:
        terms: The terms of `vocabulary`, followed by the others of `corpus` and of the seeds.
        row_by_term: The index of each term.
        totals: Each term's triple count in the corpus.
        is_eligible: Whether each term has a part of speech that the recipe includes.
        is_verb: Whether each term is a verb.
        meanings: The unit vector of each term's meaning, or a shorter estimate of it.
        frequencies: Each term's triple count in the vocabulary, or a typical count if it is unknown.
        is_light_verb: Whether each term is a frequent and ambiguous verb, such as "to go", which says little alone.
        ambiguities: The entropy of each term's senses, or 0 if it is unknown.
        specificity: A factor of each term's score, which is lower for a frequent term.
        views: The sources of evidence.
    """

    def __init__(self, corpus: CorpusVectors, vocabulary: PretrainedVocabulary, recipe: BootstrapRecipe) -> None:
        self._corpus, self._vocabulary = corpus, vocabulary
        self.row_by_term = dict(vocabulary.row_by_term)
        for term in (*corpus.terms, *recipe.list_given_terms()):
            self.row_by_term.setdefault(term, len(self.row_by_term))
        self.terms = list(self.row_by_term)
        self._corpus_indices = np.full(len(self.terms), -1)
        self._corpus_indices[self.get_rows(corpus.terms)] = np.arange(len(corpus.terms))
        self.totals = np.append(corpus.totals, 0)[self._corpus_indices]
        self.is_verb = np.array(list(map(is_verb, self.terms)))
        self.is_eligible = np.where(self.is_verb, "verb" in recipe.pos, "noun" in recipe.pos)

        weights = _BROAD_WEIGHTS if recipe.is_broad else _NARROW_WEIGHTS
        self.frequencies = np.full(len(self.terms), _TYPICAL_COUNT)
        self.frequencies[: len(vocabulary.terms)] = np.maximum(vocabulary.totals, _TYPICAL_COUNT // 4)
        self.specificity = (self.frequencies / _TYPICAL_COUNT) ** -weights.generality
        self.ambiguities = np.zeros(len(self.terms))
        self.ambiguities[: len(vocabulary.terms)] = vocabulary.ambiguities
        self.is_light_verb = self.is_verb & (self.frequencies > _LIGHT_VERB_COUNT) & (self.ambiguities > 1)
        vectors = self._build_vectors()
        self.meanings = vectors[:, MEANING_COLUMNS] / QUANTIZATION_SCALE
        self.views = [
            View("pretrained vector", ["meaning"], self.meanings),
            View("context", corpus.context_names, gather_rows(corpus.contexts, self._corpus_indices) * weights.context),
        ]
        if weights.dependency:
            dependencies = vectors[:, DEPENDENCY_COLUMNS] * (weights.dependency / QUANTIZATION_SCALE)
            self.views.append(View("pretrained vector", ["contexts in Wikipedia"], dependencies))
        if recipe.wordnet:
            classes = self._build_wordnet_classes(recipe.list_given_terms(), normalize=not recipe.is_broad)
            self.views.append(View("wordnet", vocabulary.wordnet_names, classes * weights.wordnet))

    def get_rows(self, terms: Iterable[str]) -> Ints:
        """Return the index of each of `terms`, or -1 for one that is absent."""
        return np.array([self.row_by_term.get(term, -1) for term in terms], np.int64)

    @cached_property
    def view_means(self) -> list[Floats]:
        """The mean of each of `views` over the eligible terms."""
        weights = self.is_eligible / self.is_eligible.sum()
        return [weights @ view.matrix for view in self.views]

    @cached_property
    def mean_products(self) -> Floats:
        """The product of each term's features with `view_means`."""
        return np.asarray(sum(view.matrix @ mean for view, mean in zip(self.views, self.view_means, strict=True)))

    @cached_property
    def concreteness(self) -> Floats:
        """The share of each term's senses that are physical objects or people, or 0 if that is unknown."""
        return self.compute_sense_shares("object.n.01")

    def compute_sense_shares(self, *names: str) -> Floats:
        """Return the share of each term's senses that lie under each of the WordNet classes `names`, summed."""
        columns = list(map(self._vocabulary.wordnet_names.index, names))
        shares = self._vocabulary.wordnet_classes[:, columns].sum(axis=1)
        return np.pad(shares / 100, (0, len(self.terms) - len(shares)))

    @cached_property
    def features(self) -> list[Feature]:
        """The columns of `get_counts`."""
        return [*self._vocabulary.features, *self._corpus.new_features]

    def get_counts(self, rows: Ints) -> Sparse:
        """Return the repeated triples of the terms `rows`, each with its higher count of corpus and vocabulary."""
        vocabulary_rows = np.where(rows < len(self._vocabulary.terms), rows, -1)
        corpus_counts = gather_rows(self._corpus.excess_counts, self._corpus_indices[rows])
        vocabulary_counts = gather_rows(self._vocabulary.repeated_counts, vocabulary_rows)
        vocabulary_counts.resize(corpus_counts.shape)
        return corpus_counts + vocabulary_counts

    def _build_vectors(self) -> NDArray[np.int8]:
        """Return the quantized vectors. That of an unknown phrase is composed from those of its words."""
        vocabulary, estimates = self._vocabulary, self._corpus.estimated_vectors
        vectors = np.zeros((len(self.terms), estimates.shape[1]), np.int8)
        vectors[: len(vocabulary.terms) + len(estimates)] = np.concatenate([vocabulary.vectors, estimates])
        for row, term in enumerate(self.terms[len(vocabulary.terms) :], len(vocabulary.terms)):
            words = term.removeprefix(VERB_PREFIX).split()
            if len(words) > 1:
                head = VERB_PREFIX + words.pop(0) if is_verb(term) else words.pop(0 if "of" in words[1:] else -1)
                weight_by_word = dict.fromkeys(words, _MODIFIER_WEIGHT / len(words)) | {head: _HEAD_WEIGHT}
                known_words = [word for word in weight_by_word if word in vocabulary.row_by_term]
                word_weights = np.array([weight_by_word[word] for word in known_words])
                composed = word_weights @ vectors[self.get_rows(known_words)] + vectors[row] / 2
                vectors[row] = np.clip(composed, -127, 127)
        return vectors

    def _build_wordnet_classes(self, given_terms: Iterable[str], *, normalize: bool) -> Sparse:
        """Return the classes of the vocabulary's terms and of the given ones. WordNet has few of the others.

        For a narrow class, `normalize` weights each class by its rarity, and gives each row the length 1.
        """
        known_classes = self._vocabulary.wordnet_classes
        new_terms = self.terms[known_classes.shape[0] :]
        new_classes = scipy.sparse.lil_array((len(new_terms), known_classes.shape[1]))
        if unknown_terms := set(given_terms).intersection(new_terms):
            column_by_name = {name: column for column, name in enumerate(self._vocabulary.wordnet_names)}
            for term in unknown_terms:
                for name, share in extract_wordnet_classes(term).items():
                    if name in column_by_name:
                        new_classes[self.row_by_term[term] - known_classes.shape[0], column_by_name[name]] = share
        classes = scipy.sparse.vstack([known_classes / 100, new_classes.tocsr()], format="csr", dtype=np.float64)
        if normalize:
            entry_rows = get_segment_ids(classes.indptr)
            classes.data *= np.log(known_classes.shape[0] / (known_classes.sum(axis=0) / 100 + 10))[classes.indices]
            classes.data /= np.sqrt(np.bincount(entry_rows, classes.data**2))[entry_rows]
        return classes
