"""The public words of stored documents, from one scan of their word ids."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection

from eventdb import progress
from eventdb.arrays import Ints
from eventdb.corpus.parses import batch_document_ids, read_word_ids, read_words
from eventdb.corpus.public_words import PublicWords, find_distinct_pairs
from eventdb.db.queries import fetch_column, fetch_scalar, load_statements

_BATCH_TOKEN_COUNT = 1_000_000
_SQL = load_statements(__package__, "word_frequencies.sql")


def read_public_words(connection: Connection, document_ids: Sequence[int], min_document_count: int) -> PublicWords:
    """Return the public words of `document_ids`. Documents with identical text count once."""
    distinct_ids = fetch_column(connection, _SQL["select_distinct_texts"], document_ids=list(document_ids))
    document_counts = np.zeros(fetch_scalar(connection, _SQL["select_max_word_id"]) + 1, np.int64)
    word_blocks: list[Ints] = [np.empty(0, np.int64)]
    document_blocks: list[Ints] = [np.empty(0, np.int64)]
    batches = list(batch_document_ids(connection, distinct_ids, _BATCH_TOKEN_COUNT))
    for batch_ids in progress.track_items("Counting the documents of each word", batches):
        word_ids, token_document_ids = read_word_ids(connection, batch_ids)
        # A word that has reached the minimum needs no further pairs, so memory depends only on the vocabulary size.
        is_pending = document_counts[word_ids] < min_document_count
        word_ids, pair_document_ids = find_distinct_pairs(word_ids[is_pending], token_document_ids[is_pending])
        np.add.at(document_counts, word_ids, 1)
        word_blocks.append(word_ids)
        document_blocks.append(pair_document_ids)
    words, word_index = read_words(connection, np.concatenate(word_blocks))
    return PublicWords.from_occurrences(words, word_index, np.concatenate(document_blocks), min_document_count)
