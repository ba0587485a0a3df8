"""Conversion between a `Parse` and the packed rows of `sentences`."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from sqlalchemy import Connection

from eventdb.arrays import Ints, compute_offsets
from eventdb.corpus.vocabulary import Vocabulary
from eventdb.db.copy import copy_columns
from eventdb.db.queries import execute_sql, fetch_binary_rows, fetch_column, format_int_array, load_statements
from eventdb.parsing.parse import Parse, Word

BATCH_TOKEN_COUNT = 200_000

# One token in `sentences.parse`. The SQL function unpack_parse reads the same layout.
_TOKEN_DTYPE = np.dtype(
    [("word_id", ">i4"), ("start", ">i4"), ("length", ">u2"), ("head_offset", ">i2"), ("relation_id", ">u2")]
)
_MAX_TOKEN_LENGTH = 0xFFFF
_SQL = load_statements(__package__, "parses.sql")


def write_parse(
    connection: Connection, vocabulary: Vocabulary, parse: Parse, document_ids: Ints, texts: Sequence[str]
) -> None:
    """Insert a row of `sentences` for each sentence of `parse`. The caller must hold `Lock.WRITE`.

    Args:
        connection: The database connection.
        vocabulary: The source of word and relation ids.
        parse: The parse of the documents.
        document_ids: The database id of each document of `parse`, with shape `(n_documents,)`.
        texts: The text of each document of `parse`.
    """
    packed_tokens = _pack_tokens(connection, vocabulary, parse)
    byte_offsets = parse.sentence_offsets * _TOKEN_DTYPE.itemsize
    first_tokens = parse.sentence_offsets[:-1]
    document_indices = parse.document_index[first_tokens]
    spans = parse.get_sentence_spans(first_tokens)
    columns = {
        "document_id": document_ids[document_indices],
        "start_char": (start for start, _ in spans),
        "end_char": (end for _, end in spans),
        "number": np.arange(len(first_tokens)) - np.searchsorted(document_indices, document_indices),
        "parse": (packed_tokens[start:end] for start, end in pairwise(byte_offsets.tolist())),
        "text": (texts[index][start:end] for index, (start, end) in zip(document_indices.tolist(), spans, strict=True)),
    }
    copy_columns(connection, "sentences", columns)


def read_parse(connection: Connection, document_ids: Sequence[int]) -> Parse:
    """Return the stored parse of the documents `document_ids`, in that order."""
    rows = fetch_binary_rows(connection, _SQL["select_document_parses"], document_ids=list(document_ids))
    sentence_sizes = np.frombuffer(b"".join(packed_sizes for _, packed_sizes in rows), ">i4")
    return _unpack_parse(connection, [packed_tokens for packed_tokens, _ in rows], sentence_sizes)


def read_span_parse(connection: Connection, document_id: int, start: int, end: int) -> Parse:
    """Return a one-document parse of the sentences of `document_id` that overlap the characters `start` to `end`."""
    sentences = fetch_column(connection, _SQL["select_span_parses"], document_id=document_id, start=start, end=end)
    return _unpack_parse(connection, [b"".join(sentences)], np.array([len(sentence) for sentence in sentences]))


def read_word_ids(connection: Connection, document_ids: Sequence[int]) -> tuple[Ints, Ints]:
    """Return the word id and the document id of each token of the documents `document_ids`, as two arrays."""
    rows = fetch_binary_rows(connection, _SQL["select_document_parses"], document_ids=list(document_ids))
    tokens = np.frombuffer(b"".join(packed_tokens for packed_tokens, _ in rows), _TOKEN_DTYPE)
    token_counts = [len(packed_tokens) // _TOKEN_DTYPE.itemsize for packed_tokens, _ in rows]
    return tokens["word_id"].astype(np.int64), np.repeat(document_ids, token_counts)


def read_words(connection: Connection, word_ids: Ints) -> tuple[list[Word], Ints]:
    """Return the word types of the distinct `word_ids`, and the index of each id among them."""
    rows, word_index = _fetch_distinct_rows(connection, _SQL["select_words"], word_ids)
    return [Word(*row) for row in rows], word_index


def batch_document_ids(
    connection: Connection, document_ids: Sequence[int], target_token_count: int = BATCH_TOKEN_COUNT
) -> Iterator[list[int]]:
    """Yield consecutive batches of `document_ids` totalling about `target_token_count` tokens."""
    rows = execute_sql(connection, _SQL["select_token_counts"], document_ids=list(document_ids)).all()
    batch: list[int] = []
    batch_token_count = 0
    for document_id, token_count in rows:
        batch.append(document_id)
        batch_token_count += token_count + 1  # The extra token bounds a batch of empty documents.
        if batch_token_count >= target_token_count:
            yield batch
            batch, batch_token_count = [], 0
    if batch:
        yield batch


def _pack_tokens(connection: Connection, vocabulary: Vocabulary, parse: Parse) -> bytes:
    [word_ids] = vocabulary.words.get_ids(connection, parse.words)
    [relation_ids] = vocabulary.relations.get_ids(connection, parse.relations)
    tokens = np.empty(len(parse), _TOKEN_DTYPE)
    tokens["word_id"] = word_ids[parse.word_index]
    tokens["start"] = parse.start
    tokens["length"] = np.minimum(parse.end - parse.start, _MAX_TOKEN_LENGTH)
    tokens["head_offset"] = parse.head - np.arange(len(parse))
    tokens["relation_id"] = relation_ids[parse.relation_index]
    return tokens.tobytes()


def _unpack_parse(connection: Connection, packed_documents: Sequence[bytes], sentence_sizes: Ints) -> Parse:
    """Return the parse of `packed_documents`. `sentence_sizes` are in bytes, with shape `(n_sentences,)`."""
    tokens = np.frombuffer(b"".join(packed_documents), _TOKEN_DTYPE)
    words, word_index = read_words(connection, tokens["word_id"])
    relation_rows, relation_index = _fetch_distinct_rows(connection, _SQL["select_relations"], tokens["relation_id"])
    start = tokens["start"].astype(np.int64)
    return Parse(
        words=words,
        relations=[name for (name,) in relation_rows],
        word_index=word_index,
        start=start,
        end=start + tokens["length"],
        head=tokens["head_offset"] + np.arange(len(tokens)),
        relation_index=relation_index,
        sentence_offsets=compute_offsets(sentence_sizes // _TOKEN_DTYPE.itemsize),
        document_offsets=compute_offsets(len(document) // _TOKEN_DTYPE.itemsize for document in packed_documents),
    )


def _fetch_distinct_rows(connection: Connection, sql: str, ids: Ints) -> tuple[Sequence[Any], Ints]:
    """Return the rows that `sql` selects for the distinct `ids`, and the index of each id among them."""
    distinct_ids, row_indices = np.unique(ids.astype(np.int32), return_inverse=True)
    return execute_sql(connection, sql, ids=format_int_array(distinct_ids.tolist())).all(), row_indices
