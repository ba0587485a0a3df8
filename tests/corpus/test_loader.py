"""Loading: stored content, idempotence, revisions, interruption and concurrency."""

import gzip
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from eventdb import Document, downloads
from eventdb.corpus import loader, repository, vocabulary
from eventdb.corpus.report import LoadReport
from eventdb.db.queries import fetch_scalar
from eventdb.errors import InputError, ResourceError, UsageError
from eventdb.formats.inventory import Inventory
from eventdb.parsing import batches
from eventdb.parsing.pipelines import DEFAULT_PARSER, parse_documents
from eventdb.parsing.triples import count_triples
from tests import samples
from tests.support import fetch_value, read_corpus_contents, spawn_cli


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_CHARACTER_COUNT", 2000)
    monkeypatch.setattr(loader, "SEGMENT_TOKENS", 500)


def load_on_connection(connection, corpus_name, documents):
    """Load `documents` with a new `Loader`, and return its report and the names of the documents that it lists."""
    sql = """INSERT INTO runs (command, arguments, status, username, environment)
             VALUES ('load', '{}', 'finished', 'test', '{}') RETURNING id"""
    corpus = repository.get_or_create_text_corpus(connection, corpus_name, DEFAULT_PARSER, require_parser=False)
    report = LoadReport(corpus_name)
    corpus_loader = loader.Loader(
        connection, corpus, fetch_scalar(connection, sql), report, loader.LoadOptions(workers=1)
    )
    corpus_loader.load(documents, Inventory())
    document_ids = corpus_loader.manifest.list_document_ids()
    return report, [repository.list_document_names(connection, [document_id])[0] for document_id in document_ids]


def interrupt_after(documents):
    yield from documents
    raise KeyboardInterrupt


def test_views_match_the_parse_and_its_triples(empty_db, small_batches):
    documents = [
        *samples.generate_corpus(12),
        Document("unicode", "🔥 The cafe\u0301’s\r\nstrike  ended."),
        Document("empty", ""),
    ]
    empty_db.load(documents, corpus="c", workers=1)
    parse = parse_documents(documents)
    expected_tokens = [
        (
            *(document.id, sentence_index, token_index, token.start, document.text[token.start : token.end]),
            *(token.lemma, token.tag, token_index + token.head, token.relation),
        )
        for document_index, document in enumerate(documents)
        for sentence_index, sentence in enumerate(parse.get_sentences(document_index))
        for token_index, token in enumerate(sentence)
    ]
    counts = count_triples(parse).counts
    expected_triples = [
        (counts.terms[row], *counts.features[column], count) for (row, column), count in counts.matrix.todok().items()
    ]
    tokens, triples = read_corpus_contents(empty_db, "c")
    assert tokens == sorted(expected_tokens)
    assert triples == sorted(expected_triples)
    assert fetch_value(empty_db, "SELECT count(*) FROM segments") > 1


def test_load_is_idempotent(empty_db, run_cli, tmp_path):
    path = samples.write_jsonl(tmp_path / "a.jsonl", samples.generate_corpus(5))
    assert run_cli("load", path, "--corpus", "c", "--json").json[0]["added"] == 5
    expected_contents = read_corpus_contents(empty_db, "c")
    [report] = run_cli("load", path, path, "--corpus", "c", "--json").json
    assert report["added"] == 0
    assert report["unchanged"] == 10
    assert read_corpus_contents(empty_db, "c") == expected_contents


def test_contents_are_independent_of_worker_count_and_input_order(empty_db, small_batches):
    empty_db.load(samples.generate_corpus(20), corpus="serial", workers=1)
    empty_db.load(samples.generate_corpus(20)[::-1], corpus="parallel", workers=2)
    assert read_corpus_contents(empty_db, "serial") == read_corpus_contents(empty_db, "parallel")


def test_contents_are_independent_of_id_cache_eviction(empty_db, small_batches, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(vocabulary, "MAX_CACHE_GENERATION_KEYS", 1)
        empty_db.load(samples.generate_corpus(20), corpus="c", workers=1)
    empty_db.load(samples.generate_corpus(20), corpus="reference", workers=1)
    assert read_corpus_contents(empty_db, "c") == read_corpus_contents(empty_db, "reference")


def test_new_revision_replaces_the_counts_of_the_previous_one(empty_db, write_file):
    for text in ("The riot ended.", "A war began.", "The riot ended.", "The trial began."):
        path = write_file("a.txt", text)
        empty_db.load(path, corpus="c")
    empty_db.load(path, corpus="reference")
    assert read_corpus_contents(empty_db, "c") == read_corpus_contents(empty_db, "reference")
    assert fetch_value(empty_db, "SELECT array_agg(revision ORDER BY id) FROM documents") == [1, 2, 3, 4, 1]
    assert fetch_value(empty_db, "SELECT count(*) FROM concordance('c', 'riot')") == 0
    assert empty_db.corpora.show("c")["tokens"] == 4


def test_consecutive_loads_share_a_connection(empty_db):
    first_documents = [Document("b", "The riot ended."), Document("a", "A war began.")]
    second_documents = [Document("c", "The trial began."), Document("a", "A parade began.")]
    with empty_db.connection() as connection:
        _, first_names = load_on_connection(connection, "c", first_documents)
        second_report, second_names = load_on_connection(connection, "c", second_documents)
    assert first_names == ["b", "a"]
    assert second_names == ["c", "a"]
    assert second_report == LoadReport("c", added=1, revised=1, tokens=8)
    empty_db.load([first_documents[0], *second_documents], corpus="reference")
    assert read_corpus_contents(empty_db, "c") == read_corpus_contents(empty_db, "reference")


def test_load_resumes_on_the_connection_of_a_failed_load(empty_db, small_batches):
    documents = samples.generate_corpus(20)
    with empty_db.connection() as connection:
        with pytest.raises(KeyboardInterrupt):
            load_on_connection(connection, "c", interrupt_after(documents[:15]))
        connection.rollback()
        _, names = load_on_connection(connection, "c", documents)
    assert names == [document.id for document in documents]


def test_interrupted_load_resumes(empty_db, small_batches):
    documents = samples.generate_corpus(20)
    with pytest.raises(KeyboardInterrupt):
        empty_db.load(interrupt_after(documents[:15]), corpus="c", workers=1)
    assert fetch_value(empty_db, "SELECT status FROM runs") == "failed"
    assert 0 < empty_db.load(documents, corpus="c", workers=1).added < 20
    empty_db.load(documents, corpus="reference", workers=1)
    assert read_corpus_contents(empty_db, "c") == read_corpus_contents(empty_db, "reference")


def test_keyboard_interrupt_during_copy_propagates(empty_db, monkeypatch, caplog):
    def raise_interrupt(_copy):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(psycopg.Copy, "__enter__", raise_interrupt)  # The server remains in COPY mode.
        with pytest.raises(KeyboardInterrupt):
            empty_db.load(samples.generate_corpus(3), corpus="c", workers=1)
    assert [record for record in caplog.records if record.exc_info] == []
    assert empty_db.sql("SELECT status, error FROM runs") == [{"status": "failed", "error": "KeyboardInterrupt"}]
    assert empty_db.load(samples.generate_corpus(3), corpus="c", workers=1).added == 3


def test_concurrent_loads_and_bootstraps_are_consistent(db, small_batches):
    documents = samples.generate_corpus(40, seed=5)
    seeds = {"positive": samples.POSITIVE, "negative": samples.NEGATIVE}
    overlapping_inputs = (documents[:30], documents[:9:-1])
    with ThreadPoolExecutor(4) as pool:
        loads = [pool.submit(db.load, inputs, corpus="text", workers=1) for inputs in overlapping_inputs]
        builds = [pool.submit(db.bootstrap, "m", corpus="text", recipe="creswell2006", **seeds) for _ in range(2)]
    assert sum(load.result().added for load in loads) == 40
    assert sorted(build.result().version for build in builds) == [1, 2]
    db.load(samples.generate_corpus() + documents, corpus="reference", workers=1)
    assert read_corpus_contents(db, "text") == read_corpus_contents(db, "reference")
    assert db.models.reproduce("m@1").matches


def test_compressed_jsonl_loads_from_standard_input(empty_db, tmp_path):
    content = gzip.compress(samples.write_jsonl(tmp_path / "a", samples.generate_corpus(3)).read_bytes())
    assert spawn_cli("load", "-", "--corpus", "c", "--json", input=content).json[0]["added"] == 3


def test_predictions_are_gold_only_with_as_gold(db, tmp_path):
    path = tmp_path / "predictions.jsonl"
    db.tag(samples.generate_corpus(2), model="creswell").write(output=path)
    db.load(path, corpus="predicted")
    with pytest.raises(InputError, match=r"predictions by creswell@1.*as_gold=True"):
        db.evaluate("creswell", corpus="predicted")
    db.load(path, corpus="predicted", as_gold=True)
    assert db.evaluate("creswell", corpus="predicted")["f1"] == 1


def test_custom_pipeline_loads_and_must_match_the_corpus(empty_db):
    pipeline_directory = str(downloads.get_pipeline_directory("en_core_web_sm"))
    empty_db.load(samples.generate_corpus(3), corpus="custom", parser=pipeline_directory)
    empty_db.load(samples.generate_corpus(3), corpus="default")
    assert read_corpus_contents(empty_db, "custom") == read_corpus_contents(empty_db, "default")
    with pytest.raises(UsageError, match="is parsed with"):
        empty_db.load(samples.generate_corpus(1), corpus="default", parser=pipeline_directory)


def test_unknown_pipeline_is_rejected(empty_db):
    with pytest.raises(ResourceError, match=r"spaCy pipeline.*en_core_web_none"):
        empty_db.load(samples.generate_corpus(1), corpus="new", parser="en_core_web_none")
