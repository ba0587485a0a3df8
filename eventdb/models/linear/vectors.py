"""Dense features: the parser's token vectors, and a lexicon's scores and embedding of nouns."""

from collections.abc import Container
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import scipy

from eventdb.arrays import Floats, Ints
from eventdb.models.linear.recipe import TrainRecipe
from eventdb.names import is_verb
from eventdb.parsing.parse import Parse
from eventdb.parsing.pipelines import compute_token_vectors

if TYPE_CHECKING:
    from eventdb.models.lexicon.model import Lexicon

# The slot names are stored as concepts.
TOKEN_VECTOR_SLOT = "token vector"
LEXICON_SCORE_SLOT = "bootstrapped score"
NOUN_VECTOR_SLOT = "noun vector"

_TOKEN_VECTOR_SCALE = 0.125
_NOUN_VECTOR_SCALE = 2.0
_NOUN_DIMENSION_COUNT = 100
_SCORE_BASIS_CENTRES = np.arange(-4.0, 4.1, 2.0)
_MIN_TERM_COUNT = 10


@dataclass(frozen=True)
class TermVectors:
    """A dense vector for each noun in `terms`.

    After fitting, each vector's product with its weights is stored as the weight of one sparse feature in `slot`.
    """

    slot: str
    terms: list[str]
    vectors: Floats

    def get_token_vectors(self, parse: Parse, tokens: Ints) -> Floats:
        """Return the vector of each of `tokens`, which is zero unless the token is a common noun in `terms`."""
        row_by_concept = {format_noun_concept(term): row for row, term in enumerate(self.terms)}
        row_by_word = np.array([row_by_concept.get(concept, -1) for concept in list_noun_concepts(parse)], np.int64)
        rows = row_by_word[parse.word_index[tokens]]
        if not self.terms:
            return np.zeros((len(tokens), self.vectors.shape[1]), np.float32)
        return np.asarray(self.vectors[rows] * (rows >= 0)[:, None], np.float32)


def format_noun_concept(term: str) -> str:
    """Return the concept name of the common noun `term`."""
    return f"{term}/n"


def list_noun_concepts(parse: Parse) -> list[str]:
    """Return the concept of each word type that is a common noun, and for any other a name that no model has."""
    return [format_noun_concept(word.lemma.lower()) if word.pos == "NOUN" else "/" for word in parse.words]


def compute_scaled_token_vectors(parse: Parse, tokens: Ints) -> Floats:
    """Return the parser's vectors for `tokens`, scaled for use beside binary features."""
    return _TOKEN_VECTOR_SCALE * compute_token_vectors(parse)[tokens]


def compute_term_vectors(
    lexicon: "Lexicon", recipe: TrainRecipe, excluded_terms: Container[str] = ()
) -> list[TermVectors]:
    """Return the features that `recipe` takes from `lexicon`, for its frequent terms other than `excluded_terms`."""
    from eventdb.models.lexicon.vectors import compute_embedding

    is_included = np.array(
        [
            term in lexicon.row_by_term and not is_verb(term) and term not in excluded_terms
            for term in lexicon.counts.terms
        ]
    )
    rows = np.flatnonzero(is_included & (lexicon.counts.matrix.sum(axis=1) >= _MIN_TERM_COUNT))
    terms = [lexicon.counts.terms[row] for row in rows]
    term_vectors = []
    if recipe.lexicon_scores:
        # A sigmoid basis expansion, so that the classifier can learn a non-linear function of the score.
        scores = lexicon.scores[[lexicon.row_by_term[term] for term in terms]]
        basis_values = scipy.special.expit(2 * (scores[:, None] - _SCORE_BASIS_CENTRES))
        term_vectors.append(TermVectors(LEXICON_SCORE_SLOT, terms, basis_values))
    if recipe.noun_vectors:
        vectors = compute_embedding(lexicon.counts.matrix, _NOUN_DIMENSION_COUNT).vectors[rows]
        term_vectors.append(TermVectors(NOUN_VECTOR_SLOT, terms, _NOUN_VECTOR_SCALE * vectors))
    return term_vectors
