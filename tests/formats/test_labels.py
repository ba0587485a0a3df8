import pytest

from tests.formats.support import read_document
from tests.samples import get_spans


def test_end_label_terminates_the_event(write_file):
    document = read_document(write_file("a.bio", "took B-X\noff E-X\nfell E-X\nriots e\nwars e\n"))
    assert [text for text, _ in get_spans(document)] == ["took off", "fell", "riots", "wars"]


@pytest.mark.parametrize(
    ("labels", "expected_spans"),
    [(("B-STATE", "I-STATE"), [("on board", "STATE")]), (("EVENT", "EVENT"), [("on", "EVENT"), ("board", "EVENT")])],
)
def test_only_prefixed_labels_form_multi_token_events(write_file, labels, expected_spans):
    document = read_document(write_file("a.tsv", '"\tO\n#\tO\non\t{}\nboard\t{}\n\nYes\tO\n'.format(*labels)))
    assert document.text == '" # on board\n\nYes'
    assert get_spans(document) == expected_spans
