"""Parsing of one long document in chunks of passages, so that the parser's memory is independent of its length."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from eventdb.arrays import Ints, compute_offsets
from eventdb.parsing.parse import Parse, Word
from eventdb.parsing.passages import Passages


class ParsedPassages(NamedTuple):
    """The parse of `passage_count` consecutive passages. Of its character offsets, only `end - start` is defined."""

    parse: Parse
    passage_count: int


ChunkParser: TypeAlias = Callable[[Sequence[str], int, int], ParsedPassages]
"""The signature of `eventdb.parsing.pipelines.Pipeline.parse_chunk`."""


def parse_long_document(passages: Passages, parse_chunk: ChunkParser, dtype: type[np.integer] = np.int32) -> Parse:
    """Return the parse of the document of `passages`, by calling `parse_chunk` until every passage is parsed.

    Its token arrays have the type `dtype`. The default halves their memory.
    """
    index_by_word: dict[Word, int] = {}
    index_by_relation: dict[str, int] = {}
    # The rows are the word index, length, head and relation index of each token.
    token_blocks: list[Ints] = [np.empty((4, 0), dtype)]
    sentence_lengths: list[Ints] = [np.empty(0, np.int64)]
    passage_count = token_count = 0
    while passage_count < len(passages.texts):
        chunk, chunk_passage_count = parse_chunk(passages.texts, passage_count, token_count)
        word_indices = [index_by_word.setdefault(word, len(index_by_word)) for word in chunk.words]
        relation_indices = [index_by_relation.setdefault(name, len(index_by_relation)) for name in chunk.relations]
        rows = [
            np.array(word_indices)[chunk.word_index],
            chunk.end - chunk.start,
            chunk.head + token_count,
            np.array(relation_indices)[chunk.relation_index],
        ]
        token_blocks.append(np.array(rows, dtype))
        sentence_lengths.append(np.diff(chunk.sentence_offsets))
        passage_count += chunk_passage_count
        token_count += len(chunk)

    word_index, token_lengths, head, relation_index = np.concatenate(token_blocks, axis=1)
    token_blocks.clear()
    start, end = passages.locate_tokens(token_lengths)
    return Parse(
        words=list(index_by_word),
        relations=list(index_by_relation),
        word_index=word_index,
        start=start.astype(dtype),
        end=end.astype(dtype),
        head=head,
        relation_index=relation_index,
        sentence_offsets=compute_offsets(np.concatenate(sentence_lengths)),
        document_offsets=np.array([0, token_count]),
    )
