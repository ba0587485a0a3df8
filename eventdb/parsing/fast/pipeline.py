"""The optimised `en_core_web_sm` pipeline: tokenizer, encoder, tagger, parser and rules."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any, NamedTuple, cast

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from eventdb.arrays import Floats, Ints, compute_offsets
from eventdb.parsing import chunks
from eventdb.parsing.fast.encoder import EMBEDDED_ATTRIBUTES, Encoder
from eventdb.parsing.fast.rules import Categorical, RuleAnnotator
from eventdb.parsing.fast.transitions import TransitionParser
from eventdb.parsing.languages.english.orthography import ORTHOGRAPHY
from eventdb.parsing.long_documents import ParsedPassages
from eventdb.parsing.parse import Parse
from eventdb.parsing.passages import Passages

_PARSER_BATCH_TOKEN_COUNT = 16_000  # The parser processes this many tokens at once, at 4 KB each.
_TOKENIZER_CACHE_ENTRY_COUNT = 500_000


class _Block(NamedTuple):
    """The passages that are encoded in one matrix product: from index `start` to `end`, exclusive."""

    start: int
    end: int


class FastPipeline:
    """A pipeline that uses the tokenizer, weights and transition system of `nlp`, with vectorized arithmetic.

    Attributes:
        nlp: Version 3.8.0 of `en_core_web_sm`. Its tokenizer's cache size and lemma index are modified in place.
        encoder: The equivalent of its `tok2vec` component.
    """

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self.encoder = Encoder(nlp.get_pipe("tok2vec"))
        self._rule_annotator = RuleAnnotator(nlp)
        tagger = cast(Any, nlp.get_pipe("tagger"))
        softmax = tagger.model.get_ref("softmax")
        self._tags = list(tagger.labels)
        self._tag_weights = softmax.get_param("W").T.copy()
        self._tag_bias = softmax.get_param("b")
        self._parser = TransitionParser(nlp)
        cast(Any, nlp.tokenizer).max_cache_size = _TOKENIZER_CACHE_ENTRY_COUNT

    def parse(self, texts: Sequence[str]) -> Parse:
        """Return the parse of `texts`, each of which is one document."""
        passages_by_document = [Passages(text, ORTHOGRAPHY) for text in texts]
        docs = [self.nlp.tokenizer(text) for passages in passages_by_document for text in passages.texts]
        if not docs:
            return Parse.from_sentences((text, []) for text in texts)
        parse = self._parse_docs(docs, compute_offsets(len(passages.texts) for passages in passages_by_document))
        start, end = _locate_tokens(passages_by_document, parse.end - parse.start, parse.document_offsets)
        return replace(parse, start=start, end=end)

    def parse_chunk(self, passage_texts: Sequence[str], start: int, preceding_token_count: int) -> ParsedPassages:
        """See `Pipeline.parse_chunk`. A chunk ends with a whole block, so the blocks are those of `parse`."""
        end_block = (preceding_token_count + chunks.CHUNK_TOKEN_COUNT) // chunks.BLOCK_TOKEN_COUNT + 1
        docs: list[Doc] = []
        token_count = preceding_token_count
        while start + len(docs) < len(passage_texts) and token_count < end_block * chunks.BLOCK_TOKEN_COUNT:
            docs.append(self.nlp.tokenizer(passage_texts[start + len(docs)]))
            token_count += len(docs[-1])
        return ParsedPassages(self._parse_docs(docs, np.array([0, len(docs)]), preceding_token_count), len(docs))

    def compute_token_vectors(self, parse: Parse) -> Floats:
        """Encode each sentence of `parse` as a separate passage. Returns shape `(n_tokens, width)`."""
        word_doc = Doc(self.nlp.vocab, words=[word.form or "?" for word in parse.words])  # spaCy rejects empty words.
        word_attributes = _extract_attributes([word_doc], EMBEDDED_ATTRIBUTES).reshape(-1, len(EMBEDDED_ATTRIBUTES))
        token_attributes = word_attributes[parse.word_index]
        has_trailing_space = np.append(parse.start[1:], parse.next_token_start) > parse.end
        token_attributes[:, EMBEDDED_ATTRIBUTES.index("SPACY")] = has_trailing_space
        embedding_ids = self.encoder.embed_tokens(token_attributes)
        document_sentence_offsets = np.searchsorted(parse.sentence_offsets, parse.document_offsets)
        blocks = _split_into_blocks(parse.sentence_offsets, document_sentence_offsets, parse.preceding_token_count)
        vector_blocks = [self._encode_block(block, embedding_ids, parse.sentence_offsets) for block in blocks]
        return np.concatenate([np.empty((0, self.encoder.width), np.float32), *vector_blocks])

    def _parse_docs(self, docs: list[Doc], document_passage_offsets: Ints, preceding_token_count: int = 0) -> Parse:
        """Return the parse of the tokenized passages `docs`, in which every token starts at character 0."""
        passage_offsets = compute_offsets(map(len, docs))
        lexical_attributes = _extract_attributes(docs, ["ORTH", "LENGTH", *EMBEDDED_ATTRIBUTES])
        form_hashes, token_lengths = lexical_attributes[:, :2].T
        embedding_ids = self.encoder.embed_tokens(lexical_attributes[:, 2:])
        blocks = _split_into_blocks(passage_offsets, document_passage_offsets, preceding_token_count)
        tags = self._tag_and_parse_docs(docs, embedding_ids, passage_offsets, blocks)

        relation_hashes, relative_heads, sentence_starts = _extract_attributes(docs, ["DEP", "HEAD", "SENT_START"]).T
        forms, relations = self._decode_hashes(form_hashes), self._decode_hashes(relation_hashes)
        words, word_index = self._rule_annotator.assign_words(forms, tags, relations, passage_offsets)
        return Parse(
            words=words,
            relations=relations.values,
            word_index=word_index,
            start=np.zeros(len(word_index), np.int64),
            end=token_lengths.astype(np.int64),
            head=relative_heads.astype(np.int64) + np.arange(len(word_index)),
            relation_index=relations.codes,
            sentence_offsets=np.union1d(np.flatnonzero(sentence_starts == 1), passage_offsets),
            document_offsets=passage_offsets[document_passage_offsets],
        )

    def _tag_and_parse_docs(
        self, docs: list[Doc], embedding_ids: Ints, passage_offsets: Ints, all_blocks: list[_Block]
    ) -> Categorical:
        """Set the dependencies of `docs` in place, and return the tags of their tokens."""
        tag_codes = []
        for _, batch in groupby(
            all_blocks, key=lambda block: passage_offsets[block.start] // _PARSER_BATCH_TOKEN_COUNT
        ):
            blocks = list(batch)
            vector_blocks = [self._encode_block(block, embedding_ids, passage_offsets) for block in blocks]
            tag_codes += [(vectors @ self._tag_weights + self._tag_bias).argmax(axis=1) for vectors in vector_blocks]
            self._parser.annotate_docs(docs[blocks[0].start : blocks[-1].end], vector_blocks)
        return Categorical(self._tags, np.concatenate(tag_codes))

    def _encode_block(self, block: _Block, embedding_ids: Ints, passage_offsets: Ints) -> Floats:
        offsets = passage_offsets[block.start : block.end + 1]
        return self.encoder.encode_tokens(embedding_ids[offsets[0] : offsets[-1]], offsets - offsets[0])

    def _decode_hashes(self, string_hashes: Ints) -> Categorical:
        unique_hashes, codes = np.unique(string_hashes, return_inverse=True)
        string_store = self.nlp.vocab.strings
        return Categorical([string_store[string_hash] for string_hash in unique_hashes.tolist()], codes)


def _extract_attributes(docs: list[Doc], attribute_names: list[Any]) -> Ints:
    """Return the attributes of the tokens of `docs`, as `uint64` with shape `(n_tokens, n_attributes)`."""
    return np.concatenate([doc.to_array(attribute_names) for doc in docs])


def _locate_tokens(passages_by_document: list[Passages], token_lengths: Ints, document_offsets: Ints) -> Ints:
    """Return the start and end offsets of each token in its document's text, with shape `(2, n_tokens)`."""
    offsets_by_document = [
        passages.locate_tokens(token_lengths[start:end])
        for passages, (start, end) in zip(passages_by_document, pairwise(document_offsets), strict=True)
    ]
    return np.concatenate(offsets_by_document, axis=1)


def _split_into_blocks(
    passage_offsets: Ints, document_passage_offsets: Ints, preceding_token_count: int
) -> list[_Block]:
    block_offsets = chunks.find_block_offsets(passage_offsets, document_passage_offsets, preceding_token_count)
    return list(map(_Block._make, pairwise(block_offsets.tolist())))
