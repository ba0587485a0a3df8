import pytest

from eventdb.formats import validation
from eventdb.remedies import Remedy
from tests.formats.support import CONLLU, TEXT, read_document, read_paths, read_problem
from tests.samples import get_spans


def test_unstorable_values_are_replaced_and_offsets_are_preserved(write_file):
    line = r'{"text": "a\u0000b \ud800 riot", "n": NaN, "k\u0000": 1, "events": [{"start": 6, "end": 10}]}'
    result = read_paths(write_file("x.jsonl", line))
    [document] = result.documents
    assert document.text == "a\ufffdb \ufffd riot"
    assert get_spans(document) == [("riot", None)]
    assert document.metadata == {"n": None, "k\ufffd": 1}
    assert result.notes == {validation.REPLACED_CHARACTERS_NOTE: 3}


def test_text_length_limit(write_file, monkeypatch):
    monkeypatch.setattr(validation, "MAX_CHARACTERS", 10)
    problem = read_problem(write_file("a.txt", TEXT))
    assert problem.message == "the text exceeds 10 characters"
    assert problem.remedy == Remedy("Split it.")


@pytest.mark.parametrize(("column_index", "value"), [(2, "_"), (3, "_"), (4, "_"), (4, "S")])
def test_incomplete_parse_is_discarded(write_file, column_index, value):
    rows = [line.split("\t") for line in CONLLU.splitlines()[1:]]
    for row in rows:
        row[column_index] = value
    result = read_paths(write_file("a.conllu", "\n".join(map("\t".join, rows))))
    [document] = result.documents
    assert document.text == "Riots weren't seen in town."
    assert document.sentences is None
    assert result.notes == {validation.INCOMPLETE_PARSE_NOTE: 1}


def test_missing_lemma_defaults_to_the_token_text(write_file):
    document = read_document(write_file("a.conllu", CONLLU.replace("\triot\t", "\t_\t")))
    assert [token.lemma for token in document.sentences[0][:2]] == ["Riots", "be"]
