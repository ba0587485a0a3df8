import pytest
from spacy.tokens import DocBin

from eventdb.parsing.pipelines import load_spacy
from tests.formats.support import TEXT, read_document


@pytest.mark.parametrize("missing_attribute", [None, "LEMMA", "POS", "TAG", "DEP"])
def test_parse_is_retained_only_if_complete(write_file, missing_attribute):
    attributes = [name for name in ("LEMMA", "POS", "TAG", "DEP", "HEAD") if name != missing_attribute]
    document = read_document(write_file("a.spacy", DocBin(attributes, docs=[load_spacy()(TEXT)]).to_bytes()))
    assert document.text == TEXT
    assert (document.sentences is not None) == (missing_attribute is None)


def test_whitespace_is_no_token(write_file):
    text = "They left on March\n3."
    [sentence] = read_document(write_file("a.spacy", DocBin(docs=[load_spacy()(text)]).to_bytes())).sentences
    assert [text[token.start : token.end] for token in sentence] == ["They", "left", "on", "March", "3", "."]
