"""Reading, loading and parsing of the public corpora in `EVENTDB_TEST_DATA`."""

import json
import lzma
from collections import Counter
from itertools import islice

import pytest
from lxml import etree

from eventdb import Document
from eventdb.formats.reader import read_inputs
from eventdb.formats.source import ReadOptions
from eventdb.parsing.pipelines import StockPipeline, load_spacy, parse_documents
from tests.support import fetch_value

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("path", "expected_document_count", "expected_event_count"),
    [
        ("timebank-1.2", 183, 7935),
        ("tempeval3/timebank", 183, 6714),
        ("tempeval3/aquaint", 73, 4431),
        ("tempeval3/silver.tar.xz", 2452, 81329),
        ("litbank/train", 60, 4989),
        ("litbank/dev", 10, 696),
        ("litbank/dev-tsv", 10, 696),
        ("meantime.jsonl", 120, 2107),
        ("ecbplus.jsonl", 976, 6833),
        ("news", 37554, 0),
        ("wikipedia", 12980, 0),
        ("wikinews", 295, 0),
        ("ud-ewt", 318, 0),
    ],
)
def test_corpus_is_read_completely(data_directory, path, expected_document_count, expected_event_count):
    document_ids, event_count = set(), 0
    for document in read_inputs([data_directory / path], ReadOptions(), Counter()):
        document_ids.add(document.id)
        event_count += len(document.events or ())
    assert len(document_ids) == expected_document_count
    assert event_count == expected_event_count


def test_stored_timebank_offsets_select_the_annotated_text(empty_db, data_directory):
    empty_db.load(data_directory / "timebank-1.2", corpus="c")
    rows = empty_db.sql(
        """SELECT name, substr(text, start_char + 1, end_char - start_char)
           FROM annotations JOIN documents d ON d.id = document_id"""
    )
    expected_rows = [
        (path.stem, "".join(event.itertext()).strip())
        for path in (data_directory / "timebank-1.2").glob("*.tml")
        for event in etree.parse(path).iter("EVENT")
    ]
    assert len(rows) == 7935
    assert sorted(tuple(row.values()) for row in rows) == sorted(expected_rows)


def test_treebank_retains_its_tokens_and_yields_triples(empty_db, data_directory):
    assert empty_db.load(data_directory / "ud-ewt", corpus="c").tokens == 25147
    relations = fetch_value(empty_db, "SELECT array_agg(DISTINCT relation) FROM triples")
    assert {"subject", "object", "predicate", "prep_of", "possessor", "conjunction"} <= set(relations)


@pytest.mark.parametrize(
    ("shard", "document_count"), [("news/news-07.jsonl.xz", 60), ("wikipedia/wikipedia-07.jsonl.xz", 15)]
)
def test_fast_pipeline_agrees_with_spacy(data_directory, shard, document_count):
    def collect_tokens(parse):
        return {
            (index, token)
            for index in range(document_count)
            for sentence in parse.get_sentences(index)
            for token in sentence
        }

    with lzma.open(data_directory / shard) as lines:
        texts = [json.loads(line)["text"] for line in islice(lines, document_count)]
    fast_parse = parse_documents([Document("", text) for text in texts])
    stock_parse = StockPipeline(load_spacy()).parse(texts)
    assert len(stock_parse) > 20_000
    assert len(collect_tokens(fast_parse) & collect_tokens(stock_parse)) >= 0.999 * len(stock_parse)
