from unittest.mock import Mock

import pytest

from eventdb.formats import discovery
from eventdb.formats.handlers.brat import SKIPPED_ENTITIES_NOTE
from eventdb.formats.validation import EMPTY_SPANS_NOTE
from tests.formats.support import TEXT, read_document, read_paths
from tests.samples import get_spans


@pytest.mark.parametrize("is_directory_input", [True, False])
def test_entities_are_skipped_only_in_a_directory_with_event_frames(write_file, tmp_path, is_directory_input):
    for stem, frame in (("framed/a", ""), ("framed/b", "E1\tX:T1\n"), ("plain/c", "")):
        write_file(f"{stem}.txt", TEXT)
        write_file(f"{stem}.ann", f"T1\tX 4 10\tstrike\nT2\tY 0 3\tThe\n{frame}")
    result = read_paths(tmp_path) if is_directory_input else read_paths(*sorted(tmp_path.glob("*/*.ann")))
    labels = [[event.label for event in document.events] for document in result.documents]
    assert labels == [["X"], ["X"], ["Y", "X"]]
    assert result.notes == {SKIPPED_ENTITIES_NOTE: 2}


def test_directory_is_listed_once_for_several_input_files(write_file, tmp_path, monkeypatch):
    for stem in "abc":
        write_file(f"{stem}.txt", TEXT)
        write_file(f"{stem}.ann", "")
    list_annotation_files = Mock(return_value=[])
    monkeypatch.setattr(discovery, "_list_annotation_files", list_annotation_files)
    assert list(read_paths(*sorted(tmp_path.glob("*.ann"))).texts_by_id) == ["a", "b", "c"]
    assert list_annotation_files.call_count == 1


@pytest.mark.parametrize(("prefix", "start"), [("\ufeff", 5), ("🔥🔥 ", 9)], ids=["byte-order-mark", "utf-16"])
def test_offsets_in_other_units_are_converted(write_file, prefix, start):
    write_file("a.txt", prefix + TEXT)
    document = read_document(write_file("a.ann", f"T1\tX {start} {start + 6}\tstrike\n"))
    assert get_spans(document) == [("strike", "X")]


@pytest.mark.parametrize("line_ending", ["\n", "\r\n"])
def test_empty_spans_are_skipped_and_counted(write_file, tmp_path, line_ending):
    annotations = [
        "T1\tEVENT 6 16\tbroke down",
        "T1\tEVENT 6 9\tbro",
        "#1\tnote",
        "T3\tEVENT 2 2\t",
    ]
    write_file("a.txt", f"Talks{line_ending}broke down.")
    write_file("a.ann", line_ending.join(annotations))
    result = read_paths(tmp_path)
    assert get_spans(result.documents[0]) == [("bro", "EVENT"), ("broke down", "EVENT")]
    assert result.notes == {EMPTY_SPANS_NOTE: 1}
