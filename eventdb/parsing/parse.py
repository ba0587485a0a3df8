"""The parse of a batch of documents, stored as one array for each token attribute."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from eventdb.arrays import Ints, Mask, compute_offsets, factorize, get_segment_ids
from eventdb.documents import Token
from eventdb.parsing.passages import MAX_WORD_LENGTH, normalize_text


class Word(NamedTuple):
    """A word type.

    Attributes:
        form: The normalized text of its tokens.
        lemma: The lemma.
        pos: The universal part of speech.
        tag: The language-specific part-of-speech tag.
    """

    form: str
    lemma: str
    pos: str
    tag: str


@dataclass(frozen=True)
class Parse:
    """The tokens of a batch of documents, indexed consecutively across the batch.

    Attributes:
        words: The distinct word types.
        relations: The distinct dependency relations.
        word_index: Each token's index in `words`, with shape `(n_tokens,)`, as are the next four arrays.
        start: The offset of each token's first character in its document's text.
        end: The offset after each token's last character.
        head: The token index of each token's head. A root is its own head.
        relation_index: The index in `relations` of each token's relation to its head.
        sentence_offsets: The first token of each sentence and then `n_tokens`, with shape `(n_sentences + 1,)`.
        document_offsets: The first token of each document and then `n_tokens`, with shape `(n_documents + 1,)`.
        preceding_token_count: For a chunk of a larger parse, the tokens of its first document that precede it.
        next_token_start: For such a chunk, the `start` of the token that follows it, or 0 if there is none.
    """

    words: list[Word]
    relations: list[str]
    word_index: Ints
    start: Ints
    end: Ints
    head: Ints
    relation_index: Ints
    sentence_offsets: Ints
    document_offsets: Ints
    preceding_token_count: int = 0
    next_token_start: int = 0

    @classmethod
    def from_sentences(cls, documents: Iterable[tuple[str, list[list[Token]]]]) -> Self:
        """Build a parse from `documents`, each a text and its sentences. This is the inverse of `get_sentences`.

        Strings are normalized, and truncated to `MAX_WORD_LENGTH`.
        """
        document_list = list(documents)
        text_token_pairs = [
            (text, token) for text, sentences in document_list for sentence in sentences for token in sentence
        ]
        tokens = [token for _, token in text_token_pairs]
        # Factorize twice, so that each distinct word is normalized only once.
        raw_words, raw_word_index = factorize(
            (text[token.start : token.end], token.lemma, token.pos, token.tag) for text, token in text_token_pairs
        )
        words, word_index_by_raw_index = factorize(
            Word(*(normalize_text(value)[:MAX_WORD_LENGTH] for value in raw_word)) for raw_word in raw_words
        )
        relations, relation_index = factorize(token.relation[:MAX_WORD_LENGTH] for token in tokens)
        integer_fields = np.array([(token.start, token.end, token.head) for token in tokens], np.int64)
        start, end, relative_head = integer_fields.reshape(-1, 3).T
        return cls(
            words=words,
            relations=relations,
            word_index=word_index_by_raw_index[raw_word_index],
            start=start,
            end=end,
            head=relative_head + np.arange(len(tokens)),
            relation_index=relation_index,
            sentence_offsets=compute_offsets(len(sentence) for _, sentences in document_list for sentence in sentences),
            document_offsets=compute_offsets(sum(map(len, sentences)) for _, sentences in document_list),
        )

    @classmethod
    def concatenate(cls, parses: Sequence[Self]) -> Self:
        """Return one parse of the documents of all `parses`, in order. `parses` must not be empty."""
        if len(parses) == 1:
            return parses[0]
        words, merged_word_index = factorize(word for parse in parses for word in parse.words)
        relations, merged_relation_index = factorize(relation for parse in parses for relation in parse.relations)
        word_index = _concatenate_indices([(parse.word_index, len(parse.words)) for parse in parses])
        relation_index = _concatenate_indices([(parse.relation_index, len(parse.relations)) for parse in parses])
        return cls(
            words=words,
            relations=relations,
            word_index=merged_word_index[word_index],
            start=np.concatenate([parse.start for parse in parses]),
            end=np.concatenate([parse.end for parse in parses]),
            head=_concatenate_indices([(parse.head, len(parse)) for parse in parses]),
            relation_index=merged_relation_index[relation_index],
            sentence_offsets=compute_offsets(np.concatenate([np.diff(parse.sentence_offsets) for parse in parses])),
            document_offsets=compute_offsets(np.concatenate([np.diff(parse.document_offsets) for parse in parses])),
        )

    def select_documents(self, indices: Sequence[int]) -> Self:
        """Return the parse of the documents at `indices`, which must be in ascending order."""
        is_selected = np.isin(self.document_index, indices)
        new_indices = compute_offsets(is_selected.astype(np.int64))
        used_words, word_index = np.unique(self.word_index[is_selected], return_inverse=True)
        return type(self)(
            words=[self.words[index] for index in used_words.tolist()],
            relations=self.relations,
            word_index=word_index,
            start=self.start[is_selected],
            end=self.end[is_selected],
            head=new_indices[self.head[is_selected]],
            relation_index=self.relation_index[is_selected],
            sentence_offsets=np.unique(new_indices[self.sentence_offsets]),
            document_offsets=compute_offsets(np.diff(self.document_offsets)[list(indices)]),
        )

    def __len__(self) -> int:
        """Return the number of tokens."""
        return len(self.word_index)

    @cached_property
    def document_index(self) -> Ints:
        """The index of each token's document, with shape `(n_tokens,)`."""
        return get_segment_ids(self.document_offsets)

    @cached_property
    def sentence_index(self) -> Ints:
        """The index of each token's sentence, with shape `(n_tokens,)`."""
        return get_segment_ids(self.sentence_offsets)

    def match_tokens(self, field: str, *values: str) -> Mask:
        """Return a mask of the tokens whose `field` (`relation`, `lemma`, `pos` or `tag`) is one of `values`."""
        if field == "relation":
            return np.array([relation in values for relation in self.relations], bool).take(self.relation_index)
        code_by_value, word_codes = self._word_field_codes[field]
        is_match = np.zeros(len(code_by_value), bool)
        is_match[[code_by_value[value] for value in values if value in code_by_value]] = True
        return is_match.take(word_codes).take(self.word_index)

    def find_documents(self, token_indices: Ints) -> Ints:
        """Return the index of the document of each of `token_indices`, without computing `document_index`."""
        return self.document_offsets.searchsorted(token_indices, "right") - 1

    def get_sentence_spans(self, token_indices: Ints) -> list[tuple[int, int]]:
        """Return the start and end character offsets of the sentence of each of `token_indices`."""
        token_sentences = self.sentence_offsets.searchsorted(token_indices, "right") - 1
        sentence_indices, inverse = np.unique(token_sentences, return_inverse=True)
        starts = self.start[self.sentence_offsets[sentence_indices]]
        ends = self.end[self.sentence_offsets[sentence_indices + 1] - 1]
        spans = list(zip(starts.tolist(), ends.tolist(), strict=True))
        return [spans[index] for index in inverse.tolist()]  # The tokens of one sentence share a tuple, to save memory.

    def get_sentences(self, document_index: int) -> list[list[Token]]:
        """Return the sentences of the document at `document_index`, each as a list of tokens."""
        token_start, token_end = self.document_offsets[document_index : document_index + 2].tolist()
        token_slice = slice(token_start, token_end)
        tokens = [
            Token(start, end, word.lemma, word.pos, word.tag, relative_head, self.relations[relation_index])
            for word, start, end, relative_head, relation_index in zip(
                [self.words[index] for index in self.word_index[token_slice].tolist()],
                self.start[token_slice].tolist(),
                self.end[token_slice].tolist(),
                (self.head[token_slice] - np.arange(token_start, token_end)).tolist(),
                self.relation_index[token_slice].tolist(),
                strict=True,
            )
        ]
        sentence_start, sentence_end = np.searchsorted(self.sentence_offsets, [token_start, token_end])
        local_offsets = self.sentence_offsets[sentence_start : sentence_end + 1] - token_start
        return [tokens[start:end] for start, end in pairwise(local_offsets.tolist())]

    @cached_property
    def _word_field_codes(self) -> dict[str, tuple[dict[str, int], Ints]]:
        """For each field of `Word` except `form`: the code of each distinct value, and the code of each word."""
        codes_by_field = {}
        for field_index, field in enumerate(Word._fields[1:], 1):
            values, word_codes = factorize([word[field_index] for word in self.words])
            codes_by_field[field] = dict(zip(values, range(len(values)), strict=True)), word_codes
        return codes_by_field


def _concatenate_indices(index_size_pairs: Sequence[tuple[Ints, int]]) -> Ints:
    """Convert indices into separate sequences, each paired with its size, to indices into their concatenation."""
    index_arrays, sizes = zip(*index_size_pairs, strict=True)
    offsets = compute_offsets(sizes)[:-1]
    return np.concatenate([offset + indices for offset, indices in zip(offsets, index_arrays, strict=True)])
