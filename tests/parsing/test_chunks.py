"""Operations on the chunks of a parse give the same results as on the entire parse."""

import numpy as np
import pytest

from eventdb.parsing.chunks import find_block_offsets, map_tokens, split_parse
from eventdb.parsing.pipelines import compute_token_vectors
from eventdb.parsing.triples import count_triples
from tests.parsing.support import NORMALIZED_TEXT, generate_long_text, parse_texts, use_small_chunks


@pytest.fixture(scope="module")
def parse():
    return parse_texts("", NORMALIZED_TEXT, generate_long_text(50), "", generate_long_text(20), "")


def list_forms(parse, tokens):
    return [parse.words[index].form for index in parse.word_index[tokens]]


def count_cells(parse, kind):
    counts = count_triples(parse, kind).counts
    return {(counts.terms[row], counts.features[column]): n for (row, column), n in counts.matrix.todok().items()}


def test_small_parse_is_not_divided(parse):
    [chunk] = split_parse(parse)
    assert chunk.parse is parse


def test_blocks_restart_in_each_document_and_continue_after_preceding_tokens():
    passage_offsets, document_passage_offsets = np.array([0, 400, 800, 1200, 2800, 2900]), np.array([0, 3, 3, 5])
    assert find_block_offsets(passage_offsets, document_passage_offsets).tolist() == [0, 3, 4, 5]
    assert find_block_offsets(passage_offsets, document_passage_offsets, 1000).tolist() == [0, 2, 3, 4, 5]


def test_chunked_token_vectors_are_identical(parse, monkeypatch):
    use_small_chunks(monkeypatch)
    vector_blocks = [compute_token_vectors(chunk) for chunk, _ in split_parse(parse)]
    assert len(vector_blocks) > 3
    np.testing.assert_array_equal(np.concatenate(vector_blocks), compute_token_vectors(parse))


def test_map_tokens_preserves_the_order_of_unsorted_tokens(parse, monkeypatch):
    use_small_chunks(monkeypatch)
    tokens = np.random.default_rng(0).permutation(len(parse))
    assert map_tokens(list_forms, parse, tokens) == list_forms(parse, tokens)


@pytest.mark.parametrize("kind", ["common", "compound", "proper"])
def test_chunked_triple_counts_are_identical(parse, monkeypatch, kind):
    expected = count_cells(parse, kind)
    use_small_chunks(monkeypatch)
    assert count_cells(parse, kind) == expected
