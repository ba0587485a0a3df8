import pytest
import spacy
from spacy.tokens import Doc

from eventdb.documents import Document, Token
from eventdb.errors import ResourceError
from eventdb.parsing import pipelines
from tests.parsing.support import INFORMAL_TEXT, NORMALIZED_TEXT, parse_texts


def test_pipeline_is_reloaded_when_vocabulary_exceeds_limit(monkeypatch):
    cached_pipeline = pipelines.get_pipeline(pipelines.DEFAULT_PARSER)
    assert pipelines.get_pipeline(pipelines.DEFAULT_PARSER) is cached_pipeline
    monkeypatch.setattr(pipelines, "MAX_LEXEME_COUNT", 10)
    assert pipelines.get_pipeline(pipelines.DEFAULT_PARSER) is not cached_pipeline


def test_supplied_parse_is_preserved_in_mixed_batch():
    supplied_sentences = [[Token(0, 4, "rain", "VERB", "VB", 0, "ROOT")]]
    parse = pipelines.parse_documents(
        [Document("", NORMALIZED_TEXT), Document("", "Rain", sentences=supplied_sentences), Document("", INFORMAL_TEXT)]
    )
    assert parse.get_sentences(0) == parse_texts(NORMALIZED_TEXT).get_sentences(0)
    assert parse.get_sentences(1) == supplied_sentences
    assert parse.get_sentences(2) == parse_texts(INFORMAL_TEXT).get_sentences(0)


def test_pipeline_directory_resolves_to_absolute_path(write_file, tmp_path, monkeypatch):
    pipeline_directory = write_file("custom/config.cfg", "").parent
    monkeypatch.chdir(tmp_path)
    assert pipelines.resolve_parser_name("custom") == str(pipeline_directory.resolve())


def test_unknown_pipeline_error_lists_downloadable_pipelines():
    with pytest.raises(ResourceError, match=r"'missing'.* one of en_core_web_sm, en_core_web_md, en_core_web_lg\.$"):
        pipelines.resolve_parser_name("missing")


def test_extract_sentences_omits_whitespace_tokens():
    doc = Doc(
        spacy.blank("en").vocab,
        words=["Rain", "\n", "fell", "\n"],
        spaces=[False] * 4,
        lemmas=["rain", "\n", "fall", "\n"],
        pos=["NOUN", "SPACE", "VERB", "SPACE"],
        tags=["NN", "_SP", "VBD", "_SP"],
        heads=[2, 0, 2, 3],
        deps=["nsubj", "dep", "ROOT", "ROOT"],
    )
    expected_tokens = [Token(0, 4, "rain", "NOUN", "NN", 1, "nsubj"), Token(5, 9, "fall", "VERB", "VBD", 0, "ROOT")]
    assert pipelines.extract_sentences(doc) == [expected_tokens]


def test_extract_sentences_rejects_unparsed_doc():
    with pytest.raises(ResourceError, match="lacks dependencies"):
        pipelines.extract_sentences(Doc(spacy.blank("en").vocab, words=["Rain"]))
