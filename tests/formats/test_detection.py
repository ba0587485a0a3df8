import pytest

from tests.formats.support import CONLLU, TEXT, read_document, read_paths
from tests.samples import get_spans


def test_file_without_suffix_and_with_leading_blank_lines_is_text(write_file):
    content = "\n" * 100 + f"{TEXT}\n"
    assert read_paths(write_file("a", content)).texts_by_id == {"a": content}


def test_conll_file_with_conllu_columns_is_conllu(write_file):
    document = read_document(write_file("a.conll", CONLLU))
    assert document.text == "Riots weren't seen in town."
    assert document.events is None


@pytest.mark.parametrize("header", ["text\tlabel", "\ufeffToken\tTag"])
def test_token_tsv_with_header_is_bio(write_file, header):
    document = read_document(write_file("a.tsv", f"{header}\r\nThe\tO\r\nstrike\tB-X\r\n"))
    assert document.text == "The strike"
    assert get_spans(document) == [("strike", "X")]


def test_token_tsv_with_extra_whitespace_is_bio(write_file):
    path = write_file("a.tsv", "text\tlabel\t\nThe \t O\t\nstrike\tB-X\t\n")
    assert read_paths(path).texts_by_id == {"a": "The strike"}
