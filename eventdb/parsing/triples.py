"""Terms, the dependency triples that they occur in, and the counts of those triples."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import scipy

from eventdb.arrays import Ints, Sparse, factorize
from eventdb.digests import compute_digest
from eventdb.names import VERB_PREFIX
from eventdb.parsing.chunks import split_parse
from eventdb.parsing.languages.english.compounds import find_noun_compounds, find_particles, find_proper_names
from eventdb.parsing.languages.english.links import PREPOSITION_PREFIX, extract_links
from eventdb.parsing.parse import Parse, Word

TermKind: TypeAlias = Literal["common", "compound", "proper", "verb"]
"""Common nouns ("attack"), two-noun compounds ("heart attack"), proper names ("new york") or verbs ("to walk out")."""

_ROLES = ("head", "dependent")
_NUMBER_PLACEHOLDER = "<number>"


class Feature(NamedTuple):
    """A dependency triple with a wildcard for the term.

    Attributes:
        role: The term's role in the triple: `head` or `dependent`.
        relation: The logical relation, such as `subject` or `prep_during`.
        other: The lower-case lemma of the triple's other word, or `<number>` for a numeral.
    """

    role: str
    relation: str
    other: str

    def __str__(self) -> str:
        """Return the triple as `(head, relation, dependent)`, with `*` for the term."""
        head, dependent = ("*", self.other) if self.role == "head" else (self.other, "*")
        return f"({head}, {self.relation}, {dependent})"

    def list_words(self) -> list[str]:
        """Return the words of the text that the feature contains: `other`, and any preposition in `relation`."""
        words = [] if self.other == _NUMBER_PLACEHOLDER else [self.other]
        if self.relation.startswith(PREPOSITION_PREFIX):
            words.append(self.relation.removeprefix(PREPOSITION_PREFIX))
        return words


@dataclass(frozen=True)
class TermOccurrences:
    """The occurrences of terms in a parse. Each array has shape `(n_occurrences,)`, and is in token order.

    Attributes:
        terms: The distinct terms.
        term_index: Each occurrence's index in `terms`.
        first_token: The index of each occurrence's first token.
        last_token: The index of each occurrence's last token, which is its head.
    """

    terms: list[str]
    term_index: Ints
    first_token: Ints
    last_token: Ints


@dataclass(frozen=True)
class Counts:
    """The co-occurrence counts of terms and features.

    Attributes:
        terms: The term of each row.
        features: The feature of each column.
        matrix: The counts, as a CSR array of shape `(n_terms, n_features)`.
    """

    terms: list[str]
    features: list[Feature]
    matrix: Sparse

    @classmethod
    def create_empty(cls) -> "Counts":
        """Return counts with no term."""
        return cls([], [], scipy.sparse.csr_array((0, 0), dtype=np.int32))

    def compute_digest(self) -> str:
        """Return the hexadecimal SHA-256 of the terms, features and counts, which depends on their order."""
        return compute_digest(self.terms, self.features, self.matrix.indptr, self.matrix.indices, self.matrix.data)


@dataclass(frozen=True)
class BatchCounts:
    """The counts of a batch of documents, and the location of each occurrence of a term.

    Attributes:
        counts: The counts, summed over the batch.
        term_index: Each occurrence's index in `counts.terms`, with shape `(n_occurrences,)`.
        document_index: The index in the batch of each occurrence's document.
        start: The character offset of each occurrence's head token.
    """

    counts: Counts
    term_index: Ints
    document_index: Ints
    start: Ints


def find_terms(parse: Parse, kind: TermKind) -> TermOccurrences:
    """Return the occurrences in `parse` of the terms of one `kind`.

    A term is the lemma of its head, preceded by the forms of its other tokens, in lower case. Nouns whose lemma has no
    letter are ignored. A verb's term has `VERB_PREFIX` and any particle, and its occurrence is the verb's token alone.
    """
    has_letter = np.array([any(map(str.isalpha, word.lemma)) for word in parse.words], bool)[parse.word_index]
    if kind == "verb":
        return _index_verbs(parse, np.flatnonzero(parse.match_tokens("pos", "VERB") & has_letter))
    is_noun = parse.match_tokens("pos", "PROPN" if kind == "proper" else "NOUN") & has_letter
    if kind == "common":
        return _index_single_word_terms(parse, np.flatnonzero(is_noun))
    find_spans = find_proper_names if kind == "proper" else find_noun_compounds
    return _index_multiword_terms(parse, *find_spans(parse, is_noun))


def extract_contexts(parse: Parse, occurrences: TermOccurrences) -> tuple[list[Feature], Sparse]:
    """Return the features of `occurrences` in `parse`, and their counts as a CSR `(n_occurrences, n_features)`."""
    column_by_feature: dict[Feature, int] = {}
    row_blocks, column_blocks = [], []
    for chunk, token_offset in split_parse(parse):
        start, end = occurrences.last_token.searchsorted([token_offset, token_offset + len(chunk)])
        first_tokens, last_tokens = occurrences.first_token[start:end], occurrences.last_token[start:end]
        features, rows, columns = _find_contexts(chunk, first_tokens - token_offset, last_tokens - token_offset)
        merged_columns = [column_by_feature.setdefault(feature, len(column_by_feature)) for feature in features]
        row_blocks.append(rows + start)
        column_blocks.append(np.array(merged_columns, np.int64)[columns])
    rows, columns = np.concatenate(row_blocks), np.concatenate(column_blocks)
    entries = np.ones(len(rows), np.int32), (rows, columns)
    shape = len(occurrences.last_token), len(column_by_feature)
    return list(column_by_feature), scipy.sparse.csr_array(entries, shape=shape)


def count_triples(parse: Parse, kind: TermKind = "common") -> BatchCounts:
    """Count the features of each term of one `kind` in `parse`."""
    occurrences = find_terms(parse, kind)
    features, occurrence_matrix = extract_contexts(parse, occurrences)
    entries = occurrence_matrix.tocoo()
    term_matrix = scipy.sparse.csr_array(
        (entries.data, (occurrences.term_index[entries.row], entries.col)),
        shape=(len(occurrences.terms), len(features)),
    )
    return BatchCounts(
        counts=Counts(occurrences.terms, features, term_matrix),
        term_index=occurrences.term_index,
        document_index=parse.document_index[occurrences.last_token],
        start=parse.start[occurrences.last_token],
    )


def _find_contexts(parse: Parse, first_tokens: Ints, last_tokens: Ints) -> tuple[list[Feature], Ints, Ints]:
    """Return the distinct features of some occurrences, and the occurrence index and feature index of each context."""
    links = extract_links(parse)
    row_by_token = np.full(len(parse), -1)
    row_by_token[last_tokens] = np.arange(len(last_tokens))

    # Each link is a candidate context twice, in the order of _ROLES: for its head, and for its dependent.
    term_tokens = np.concatenate([links.head, links.dependent])
    context_tokens = np.concatenate([links.dependent, links.head])
    candidates = np.flatnonzero(row_by_token[term_tokens] >= 0)
    term_tokens, context_tokens = term_tokens[candidates], context_tokens[candidates]
    rows = row_by_token[term_tokens]
    # The modifiers inside a multiword term are not contexts of that term.
    is_outside_term = (context_tokens > term_tokens) | (context_tokens < first_tokens[rows])
    candidates, context_tokens, rows = (array[is_outside_term] for array in (candidates, context_tokens, rows))

    lemmas, lemma_index_by_word = factorize(map(_get_context_lemma, parse.words))
    role_indices, link_indices = np.divmod(candidates, max(len(links.head), 1))
    lemma_indices = lemma_index_by_word[parse.word_index[context_tokens]]
    key_shape = (len(_ROLES), len(links.relations), max(len(lemmas), 1))
    keys = np.ravel_multi_index((role_indices, links.relation_index[link_indices], lemma_indices), key_shape)
    unique_keys, columns = np.unique(keys, return_inverse=True)
    features = [
        Feature(_ROLES[role_index], links.relations[relation_index], lemmas[lemma_index])
        for role_index, relation_index, lemma_index in np.transpose(np.unravel_index(unique_keys, key_shape)).tolist()
    ]
    return features, rows, columns


def _index_single_word_terms(parse: Parse, tokens: Ints) -> TermOccurrences:
    word_indices, inverse = np.unique(parse.word_index[tokens], return_inverse=True)
    terms, term_indices = factorize([parse.words[index].lemma.lower() for index in word_indices.tolist()])
    return TermOccurrences(terms, term_indices[inverse], tokens, tokens)


def _index_verbs(parse: Parse, tokens: Ints) -> TermOccurrences:
    particles = find_particles(parse)[tokens]
    word_pairs = np.stack([parse.word_index[tokens], np.where(particles >= 0, parse.word_index[particles], -1)], axis=1)
    unique_pairs, inverse = np.unique(word_pairs, axis=0, return_inverse=True)
    terms, term_indices = factorize(
        VERB_PREFIX + " ".join(parse.words[index].lemma for index in pair if index >= 0).lower()
        for pair in unique_pairs.tolist()
    )
    return TermOccurrences(terms, term_indices[inverse.ravel()], tokens, tokens)


def _index_multiword_terms(parse: Parse, first_tokens: Ints, last_tokens: Ints) -> TermOccurrences:
    token_words = [parse.words[index] for index in parse.word_index.tolist()]
    terms, term_index = factorize(
        " ".join([*(word.form for word in token_words[first_token:last_token]), token_words[last_token].lemma]).lower()
        for first_token, last_token in zip(first_tokens.tolist(), last_tokens.tolist(), strict=True)
    )
    return TermOccurrences(terms, term_index, first_tokens, last_tokens)


def _get_context_lemma(word: Word) -> str:
    return _NUMBER_PLACEHOLDER if word.pos == "NUM" else word.lemma.lower()
