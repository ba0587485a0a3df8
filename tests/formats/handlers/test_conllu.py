import pytest

from eventdb import Document, Event
from eventdb.documents import Token
from eventdb.formats.writer import write_documents
from tests.formats.support import CONLLU, read_document, read_paths


def test_outside_label_marks_a_document_as_labelled(write_file):
    assert read_document(write_file("a.conllu", CONLLU.replace("SpaceAfter=No", "Event=O"))).events == []


def test_universal_dependencies_are_converted_to_spacy_relations(write_file):
    document = read_document(write_file("a.conllu", CONLLU))
    assert document.id == "d1"
    assert document.text == "Riots weren't seen in town."
    assert [
        (document.text[token.start : token.end], token.head, token.relation) for token in document.sentences[0]
    ] == [
        ("Riots", 3, "nsubjpass"),
        ("were", 2, "auxpass"),
        ("n't", 1, "neg"),
        ("seen", 0, "ROOT"),
        ("in", -1, "prep"),
        ("town", -1, "pobj"),
        (".", -3, "punct"),
    ]


@pytest.mark.parametrize(
    ("original", "replacement", "expected_line"),
    [
        ("\tSpaceAfter=No", "", 9),
        ("SpaceAfter=No", "_\t_", 9),
        ("SpaceAfter=No", "Score=_", 9),
        ("5\tin", "9\tin", 8),
        ("\t6\tcase", "\t60\tcase", 2),
    ],
    ids=["nine-columns", "eleven-columns", "empty-score", "non-consecutive-id", "head-out-of-range"],
)
def test_malformed_document_is_reported_with_its_line_number(write_file, original, replacement, expected_line):
    result = read_paths(write_file("a.conllu", CONLLU.replace(original, replacement) + CONLLU.replace("d1", "d2")))
    assert [problem.line for problem in result.problems] == [expected_line]
    assert list(result.texts_by_id) == ["d2"]


def test_output_encodes_events_and_whitespace_in_misc(tmp_path):
    tokens = [Token(1, 6, "riot", "NOUN", "NNS", 1, "nsubj"), Token(7, 12, "", "VERB", "VBD", 0, "ROOT")]
    document = Document("a", " Riots\nended", [Event(1, 6, "STATE", 0.75)], model="m@1", sentences=[tokens])
    write_documents([document], "conllu", tmp_path / "out.conllu")
    assert (tmp_path / "out.conllu").read_text() == (
        "# newdoc id = a\n"
        '# eventdb = {"id": "a", "model": "m@1", "metadata": {}}\n'
        "# sent_id = 1-1\n"
        "# text = Riots ended\n"
        "1\tRiots\triot\tNOUN\tNNS\t_\t2\tnsubj\t_\tEvent=B-STATE|Score=0.75|SpacesBefore=\\s|SpacesAfter=\\n\n"
        "2\tended\t_\tVERB\tVBD\t_\t0\troot\t_\tSpaceAfter=No\n"
        "\n"
    )
