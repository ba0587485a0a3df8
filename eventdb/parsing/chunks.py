"""Division of a large parse into chunks of whole sentences, which bounds the memory of operations on it."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from eventdb.arrays import Ints, find_run_offsets, get_segment_ids
from eventdb.parsing.parse import Parse

ResultT = TypeVar("ResultT")

BLOCK_TOKEN_COUNT = 1500
"""The size of a block: the tokens that are encoded in one matrix product, whose activations fit in the CPU cache."""
CHUNK_TOKEN_COUNT = 48_000
"""The target size of a chunk."""
MAX_UNCHUNKED_TOKEN_COUNT = 300_000
"""The size above which a parse is divided. A batch of documents of up to 100,000 tokens each is smaller."""


class Chunk(NamedTuple):
    """Consecutive sentences of a larger parse. Token i of `parse` is token `token_offset + i` of the larger one."""

    parse: Parse
    token_offset: int


def split_parse(parse: Parse) -> Iterator[Chunk]:
    """Yield `parse` itself if it is small, and otherwise chunks of about `CHUNK_TOKEN_COUNT` tokens."""
    if len(parse) <= MAX_UNCHUNKED_TOKEN_COUNT:
        yield Chunk(parse, 0)
        return
    # A chunk consists of whole blocks, so that its token vectors are rounded as those of the entire parse are.
    document_sentence_offsets = np.searchsorted(parse.sentence_offsets, parse.document_offsets)
    block_offsets = find_block_offsets(parse.sentence_offsets, document_sentence_offsets)
    chunk_indices = parse.sentence_offsets[block_offsets[:-1]] // CHUNK_TOKEN_COUNT
    for start, end in pairwise(block_offsets[find_run_offsets(chunk_indices)].tolist()):
        yield Chunk(_slice_sentences(parse, start, end), int(parse.sentence_offsets[start]))


def map_tokens(function: Callable[[Parse, Ints], list[ResultT]], parse: Parse, tokens: Ints) -> list[ResultT]:
    """Return `function(parse, tokens)`, computed chunk by chunk. It must return one result for each token."""
    order = np.argsort(tokens, kind="stable")
    sorted_tokens = tokens[order]
    results: list[ResultT] = []
    for chunk, token_offset in split_parse(parse):
        end = sorted_tokens.searchsorted(token_offset + len(chunk))
        results += function(chunk, sorted_tokens[len(results) : end] - token_offset)
    return [results[index] for index in np.argsort(order).tolist()]


def find_block_offsets(passage_offsets: Ints, document_passage_offsets: Ints, preceding_token_count: int = 0) -> Ints:
    """Group consecutive passages or sentences into blocks of about `BLOCK_TOKEN_COUNT` tokens.

    A block never spans two documents. BLAS rounds a row differently depending on the adjacent rows, and a document's
    parse must not depend on any other document.

    Args:
        passage_offsets: The first token of each passage and then `n_tokens`, with shape `(n_passages + 1,)`.
        document_passage_offsets: The first passage of each document and then `n_passages`.
        preceding_token_count: The number of tokens of the first document that precede the first passage.

    Returns:
        The first passage of each block and then `n_passages`.
    """
    document_index = get_segment_ids(document_passage_offsets)
    document_starts = passage_offsets[document_passage_offsets[:-1]]
    document_starts[:1] -= preceding_token_count
    block_indices = (passage_offsets[:-1] - document_starts[document_index]) // BLOCK_TOKEN_COUNT
    return np.union1d(find_run_offsets(block_indices), document_passage_offsets)


def _slice_sentences(parse: Parse, start: int, end: int) -> Parse:
    """Return the sentences from `start` to `end`, exclusive, with only the word types that occur in them."""
    sentence_offsets = parse.sentence_offsets[start : end + 1]
    token_start, token_end = int(sentence_offsets[0]), int(sentence_offsets[-1])
    tokens = slice(token_start, token_end)
    used_words, word_index = np.unique(parse.word_index[tokens], return_inverse=True)
    document_start = parse.document_offsets[parse.document_offsets.searchsorted(token_start, "right") - 1]
    return Parse(
        words=[parse.words[index] for index in used_words.tolist()],
        relations=parse.relations,
        word_index=word_index,
        start=parse.start[tokens],
        end=parse.end[tokens],
        head=parse.head[tokens] - token_start,
        relation_index=parse.relation_index[tokens],
        sentence_offsets=sentence_offsets - token_start,
        document_offsets=np.unique(parse.document_offsets.clip(token_start, token_end)) - token_start,
        preceding_token_count=token_start - int(document_start),
        next_token_start=int(parse.start[token_end]) if token_end < len(parse) else 0,
    )
