import pytest

from tests.formats.support import read_document, read_problem
from tests.samples import get_spans

ANNOTATIONS = "T2\tBinding 5 10\tbinds\nT3\tEntity 11 14\tDNA\nE1\tBinding:T2 Theme:T1 Site:T3\n"


@pytest.fixture
def directory(write_file):
    write_file("a.txt", "Sp-1 binds DNA.")
    write_file("a.a1", "T1\tProtein 0 4\tSp-1\n")
    return write_file("a.a2", ANNOTATIONS).parent


@pytest.mark.parametrize("name", ["", "a.txt", "a.a2"])
def test_triggers_are_the_events(directory, name):
    assert get_spans(read_document(directory / name)) == [("binds", "Binding")]


def test_label_field_selects_span_types(directory):
    document = read_document(directory, label_field="Protein, Entity")
    assert get_spans(document) == [("Sp-1", "Protein"), ("DNA", "Entity")]


def test_missing_text_file_is_rejected(write_file):
    assert read_problem(write_file("a.a2", ANNOTATIONS)).message.startswith("BioNLP requires a .txt file")


@pytest.mark.parametrize("suffix", [".ann", ".a2"])
def test_label_field_must_match_a_type_in_the_directory(write_file, suffix):
    for stem, annotations in (("a", ANNOTATIONS), ("b", "")):
        write_file(f"{stem}.txt", "Sp-1 binds DNA.")
        path = write_file(stem + suffix, annotations)
    assert read_document(path, label_field="binding").events == []
    assert "one of Binding, Entity, none" in read_problem(path, label_field="Bindng").remedy.render()
