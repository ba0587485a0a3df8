"""The mentions that a lexicon scores, each with its dependency contexts."""

from collections.abc import Container, Mapping
from dataclasses import dataclass

import numpy as np
import scipy

from eventdb.arrays import Ints, Sparse
from eventdb.models.lexicon.given_terms import find_given_terms
from eventdb.models.lexicon.pretrained import load_vocabulary
from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.names import is_verb
from eventdb.parsing.parse import Parse
from eventdb.parsing.triples import Feature, TermOccurrences, extract_contexts, find_terms


@dataclass(frozen=True)
class Mentions(TermOccurrences):
    """Term occurrences, with `contexts` as an `(n_mentions, len(features))` matrix of counts."""

    features: list[Feature]
    contexts: Sparse

    def get_term_rows(self, row_by_term: Mapping[str, int]) -> Ints:
        """Return the row of each mention's term in `row_by_term`, or -1 if the term is absent."""
        return np.array([row_by_term.get(term, -1) for term in self.terms], np.int64)[self.term_index]

    def project_contexts(self, column_by_feature: Mapping[Feature, int]) -> Sparse:
        """Return `contexts` with the columns of `column_by_feature`. Other features are dropped."""
        columns = np.array([column_by_feature.get(feature, -1) for feature in self.features], np.int64)
        entries = self.contexts.tocoo()
        is_known = columns[entries.col] >= 0
        coordinates = entries.row[is_known], columns[entries.col[is_known]]
        shape = len(self.term_index), len(column_by_feature)
        return scipy.sparse.csr_array((entries.data[is_known], coordinates), shape=shape, dtype=np.float64)


def list_occurrences(parse: Parse, recipe: BootstrapRecipe) -> list[TermOccurrences]:
    """Return the occurrences of each of the recipe's kinds of term, and last those of the terms that the user gave."""
    occurrences = [find_terms(parse, kind) for kind in recipe.term_kinds]
    if recipe.method == "kernel":
        vocabulary, terms = load_vocabulary(recipe.vocabulary), recipe.list_given_terms()
        if recipe.is_broad:  # Among hundreds of common words, most other tags are right: "World War" is a name.
            terms = [term for term in terms if term not in vocabulary.row_by_term]
        if "verb" not in recipe.pos and any(map(is_verb, recipe.list_given_terms())):
            occurrences.append(find_terms(parse, "verb"))
        occurrences.append(find_given_terms(parse, terms, vocabulary))
    return occurrences


def extract_mentions(parse: Parse, recipe: BootstrapRecipe, vocabulary: Container[str]) -> Mentions:
    """Return each common noun of `parse` or the longer term of `vocabulary` that contains it, and its other terms."""
    token_count = len(parse)
    terms: list[str] = []
    # For each token, the term that ends at it and that term's first token.
    term_index, first_token = np.full(token_count, -1), np.arange(token_count)
    for kind_index, occurrences in enumerate(list_occurrences(parse, recipe)):
        includes_unknown = kind_index == 0 and "noun" in recipe.pos  # Only common nouns are judged by context alone.
        is_known_term = np.array([includes_unknown or term in vocabulary for term in occurrences.terms], bool)
        is_known = is_known_term[occurrences.term_index]
        last_tokens = occurrences.last_token[is_known]
        term_index[last_tokens] = occurrences.term_index[is_known] + len(terms)
        first_token[last_tokens] = occurrences.first_token[is_known]
        terms += occurrences.terms
    # A token is inside a longer term if some term that ends after it starts at or before it.
    min_later_start = np.minimum.accumulate(np.append(first_token[1:], token_count)[::-1])[::-1][:token_count]
    is_nested = min_later_start <= np.arange(token_count)
    # "election results" reports no election, but "cancer patients" does name a disease.
    is_event_modifier = parse.match_tokens("relation", "compound") & (
        recipe.is_broad if recipe.method == "kernel" else recipe.is_for_all_events
    )
    last_tokens = np.flatnonzero((term_index >= 0) & ~is_nested & ~is_event_modifier)
    columns = terms, term_index[last_tokens], first_token[last_tokens], last_tokens
    return Mentions(*columns, *extract_contexts(parse, TermOccurrences(*columns)))
