"""A document that is parsed in chunks has the same parse as one that is parsed at once."""

from eventdb.parsing import passages, pipelines
from eventdb.parsing.languages.english.orthography import ORTHOGRAPHY
from eventdb.parsing.long_documents import parse_long_document
from tests.parsing.support import NORMALIZED_TEXT, generate_long_text, parse_texts, use_small_chunks


def list_sentences(parse):
    return [parse.get_sentences(index) for index in range(len(parse.document_offsets) - 1)]


def test_chunked_parse_is_identical(monkeypatch):
    texts = [NORMALIZED_TEXT, generate_long_text(50), " " * 2000, generate_long_text(20).replace("\n", " "), "Hi"]
    expected = list_sentences(parse_texts(*texts))
    use_small_chunks(monkeypatch)
    monkeypatch.setattr(passages, "_SCAN_WINDOW_LENGTH", 97)
    assert list_sentences(parse_texts(*texts)) == expected


def test_pipeline_is_reloaded_within_a_document(monkeypatch):
    text = generate_long_text(20)
    expected = list_sentences(parse_texts(text))
    use_small_chunks(monkeypatch)
    loaded_parsers, load_spacy = [], pipelines.load_spacy
    monkeypatch.setattr(pipelines, "MAX_LEXEME_COUNT", 0)
    monkeypatch.setattr(pipelines, "load_spacy", lambda parser: loaded_parsers.append(parser) or load_spacy(parser))
    assert list_sentences(parse_texts(text)) == expected
    assert len(loaded_parsers) == 2


def test_chunked_stock_parse_is_identical():
    text, pipeline = generate_long_text(8), pipelines.StockPipeline(pipelines.load_spacy())
    pipeline.nlp.batch_size = 3
    parse = parse_long_document(passages.Passages(text, ORTHOGRAPHY), pipeline.parse_chunk)
    assert list_sentences(parse) == list_sentences(pipeline.parse([text]))
