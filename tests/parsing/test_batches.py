import pytest

from eventdb.documents import Document
from eventdb.parsing.batches import BATCH_CHARACTER_COUNT, BatchAnalyzer, batch_documents
from tests.parsing.support import build_sentence


@pytest.mark.parametrize(
    ("document", "document_count", "expected_sizes"),
    [
        (Document("", "x" * (BATCH_CHARACTER_COUNT // 2)), 5, [2, 2, 1]),
        (Document("", "", metadata={"html": "x" * 10 * BATCH_CHARACTER_COUNT}), 2, [1, 1]),
        (Document("", ""), 3000, [2134, 866]),
        (Document("", ""), 0, []),
    ],
    ids=["text", "metadata", "empty-documents", "no-documents"],
)
def test_batch_size_depends_on_estimated_cost(document, document_count, expected_sizes):
    assert [len(batch) for batch in batch_documents([document] * document_count)] == expected_sizes


def test_batch_analyzer_returns_parse_and_counts():
    text, tokens = build_sentence("Rain/NOUN/1/nsubj fell/VERB/1/ROOT")
    parse, batch_counts = BatchAnalyzer("en_core_web_sm")([Document("", text, sentences=[tokens])])
    assert parse.get_sentences(0) == [tokens]
    assert batch_counts.counts.terms == ["rain"]
