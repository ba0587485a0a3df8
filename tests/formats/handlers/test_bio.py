import pytest

from tests.formats.support import read_document, read_paths, read_problem
from tests.samples import get_spans

SEVEN_EMPTY_COLUMNS = "\t_" * 7
CONTENT_BY_DIALECT = {
    "token-numbers": "1\tThe\tO\n2\tstrike\tB-X\n3\tended\tI-X\n4\t.\tO\n",
    "text-comment": "# text = The strike ended in the US\nThe O\nstrike B-X\nended I-X\n. O\n",
    "zero-label": "The\t0\nstrike\tB-X\nended\tI-X\n.\t0\n",
    "lower-case": "The\to\nstrike\tb-X\nended\ti-X\n.\to\n",
    "header-row": "Token\tLabel\nThe\tO\nstrike\tB-X\nended\tI-X\n.\tO\n",
    "sentence-numbers": "1\t1\tThe\tO\n1\t2\tstrike\tB-X\n1\t3\tended\tI-X\n1\t4\t.\tO\n",
    "offsets": "1-1\t0-3\tThe\tO\n1-2\t4-10\tstrike\tB-X\n1-3\t11-16\tended\tI-X\n1-4\t16-17\t.\tO\n",
    "multiword-token": "1\tThe\tO\n2\tstrike\tB-X\n3-4\tended.\t_\n3\tended\tI-X\n4\t.\tO\n",
    "ten-columns": "".join(
        f"{number}\t{word}{SEVEN_EMPTY_COLUMNS}\t{label}\n"
        for number, word, label in ((1, "The", "_"), (2, "strike", "B-X"), (3, "ended", "I-X"), (4, ".", "_"))
    ),
}


def test_tokens_may_contain_spaces_or_be_a_comment_character(write_file):
    document = read_document(write_file("a.bio", "# sent_id=1\nNew York\tO\n# O\nwon VBD B-X\n"))
    assert document.text == "New York # won"
    assert get_spans(document) == [("won", "X")]


@pytest.mark.parametrize("dialect", CONTENT_BY_DIALECT)
def test_dialects_give_the_same_document(write_file, dialect):
    document = read_document(write_file("a.conll", CONTENT_BY_DIALECT[dialect]))
    assert document.text == "The strike ended ."
    assert get_spans(document) == [("strike ended", "X")]


@pytest.mark.parametrize(
    ("content", "expected_text"),
    [("Text\tEVENT\nme\tO\n", "Text me"), ("1\tCD\tO\n", "1"), ("Set\tO\n#x=1\tO\n", "Set #x=1")],
    ids=["header", "index", "comment"],
)
def test_token_that_resembles_a_header_index_or_comment_is_read(write_file, content, expected_text):
    assert read_paths(write_file("a.bio", content)).texts_by_id == {"a": expected_text}


def test_document_name_column_is_ignored(write_file):
    content = "".join(f"wsj/1 0 {number} go O\n" for number in range(11))
    assert read_paths(write_file("a.conll", content)).texts_by_id == {"a": " ".join(["go"] * 11)}


def test_last_column_without_outside_labels_is_rejected(write_file):
    problem = read_problem(write_file("a.conll", "The\tDT\nwar\tNN\n" * 6))
    assert problem.message == "the last column labels every token as an event"
