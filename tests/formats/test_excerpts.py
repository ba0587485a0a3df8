"""Reconstruction of text, tested by round trips through an event table."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventdb import Document, Event
from eventdb.formats.handlers.table import UNALIGNED_SENTENCE_NOTE
from eventdb.formats.writer import write_documents
from tests.formats.support import read_paths
from tests.samples import get_spans


def create_document(marked_text):
    """Return a document from text in which | separates sentences and * prefixes each event."""
    text = ""
    events = []
    for sentence in marked_text.split("|"):
        attributes = {"sentence": (len(text), len(text) + len(sentence.replace("*", "")))}
        for word in sentence.split():
            start = len(text)
            text += f"{word.lstrip('*')} "
            if word.startswith("*"):
                events.append(Event(start, len(text) - 1, "STATE", 0.75, attributes))
    return Document("d", text, events)


def round_trip_csv(directory, *documents):
    write_documents(documents, "csv", directory / "out.csv")
    return read_paths(directory / "out.csv")


@pytest.mark.parametrize("is_reversed", [False, True])
@pytest.mark.parametrize(
    ("marked_text", "expected_text", "expected_unaligned_count"),
    [
        ("Nothing to see here at all|The planet has a *plan", " " * 27 + "The planet has a plan", 0),
        ("The report card says they *report *losses", "The report card says they report losses", 0),
        ("It *ended|A vote is a *vote|It *began", "It ended A vote is a vote It began", 0),
        (
            "Nothing to see|A vote is a *vote|A war is a *war|It *began",
            " " * 15 + "A vote is a vote A war is a war It began",
            0,
        ),
        ("It *ended|It *ended", "It ended It ended", 0),
        ("Nothing to see|A vote is a *vote", " " * 27 + "vote", 1),
    ],
)
def test_sentence_is_restored_at_its_offset_or_omitted(
    tmp_path, marked_text, expected_text, expected_unaligned_count, is_reversed
):
    document = create_document(marked_text)
    if is_reversed:
        document.events.reverse()
    result = round_trip_csv(tmp_path, document)
    assert result.problems == []
    assert result.texts_by_id == {"d": expected_text}
    assert result.notes[UNALIGNED_SENTENCE_NOTE] == expected_unaligned_count


@given(st.lists(st.lists(st.sampled_from(["a", "*a", "ab", "*ab", "ba", "c"]), min_size=1, max_size=5), max_size=5))
def test_reconstructed_characters_are_original_or_blank(tmp_path_factory, sentences):
    document = create_document("|".join(map(" ".join, [*sentences, ["*c"]])))
    [reloaded] = round_trip_csv(tmp_path_factory.mktemp("csv"), document).documents
    assert all(actual in (original, " ") for original, actual in zip(document.text, reloaded.text, strict=False))
    assert get_spans(reloaded) == get_spans(document)


def test_conflicting_documents_with_one_id_are_reported(tmp_path):
    result = round_trip_csv(tmp_path, create_document("The *strike ended"), create_document("The *war began"))
    assert result.documents == []
    [problem] = result.problems
    assert "two documents have the id 'd'" in problem.remedy.render()
