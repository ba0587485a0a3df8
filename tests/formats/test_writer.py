"""Writer behaviour that is common to all formats."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventdb import Document, Event
from eventdb.errors import UsageError
from eventdb.formats.writer import resolve_output_format, write_documents
from eventdb.parsing.pipelines import parse_documents
from eventdb.remedies import Option
from tests import samples
from tests.formats.support import OUTPUT_NAMES_BY_FORMAT, get_remedy_options, read_document

TEXT_FRAGMENTS = st.sampled_from(
    ["strike", "ended", " ", "  ", "\n", "\r\n\r\n", ".", "<&>", '"', "=1+1", "#", "|\\", "é", "🔥", "\t", "'"]
)


@st.composite
def generate_tagged_document(draw):
    document_id = draw(st.sampled_from(["a", "../../up", "=x", "naïve id?>", "a.b"]))
    text = "Go " + "".join(draw(st.lists(TEXT_FRAGMENTS, max_size=14)))
    document = Document(document_id, text, [], {"k": ["v"]}, "m@2")
    document.sentences = parse_documents([document]).get_sentences(0)
    for sentence in document.sentences:
        for first_index in range(0, len(sentence), 2):
            if not document.events or draw(st.booleans()):
                last_token = sentence[min(first_index + draw(st.integers(0, 1)), len(sentence) - 1)]
                label = draw(st.sampled_from(["STATE", "EVENT", "my class"]))
                attributes = {"sentence": (sentence[0].start, sentence[-1].end)}
                document.events.append(Event(sentence[first_index].start, last_token.end, label, 0.75, attributes))
    return document


def get_offsets(document):
    return [(event.start, event.end) for event in document.events]


@pytest.mark.parametrize(("format_name", "output_name"), OUTPUT_NAMES_BY_FORMAT.items())
@settings(max_examples=25)
@given(document=generate_tagged_document())
def test_round_trip_preserves_the_document(tmp_path_factory, format_name, output_name, document):
    output_directory = tmp_path_factory.mktemp(format_name)
    write_documents([document], format_name, output_directory / output_name)
    assert [path.name for path in output_directory.iterdir()] == [output_name]
    reloaded = read_document(output_directory / output_name)
    assert reloaded.id == document.id
    assert reloaded.model == "m@2"
    assert reloaded.metadata == document.metadata
    assert get_offsets(reloaded) == get_offsets(document)
    assert samples.get_spans(reloaded) == samples.get_spans(document)
    if format_name not in ("csv", "xlsx", "parquet"):  # An event table contains only the sentences that have events.
        assert reloaded.text == document.text


@pytest.mark.parametrize("output_name", ["out.jsonl.gz", "out.csv.xz", "out.tml.bz2", "out.spacy.zst"])
def test_compressed_output_round_trip(tmp_path, output_name):
    document = Document("a", "Riots ended.", [Event(0, 5, "STATE", 0.75)])
    document.sentences = parse_documents([document]).get_sentences(0)
    output = tmp_path / output_name
    write_documents([document], resolve_output_format(None, output), output)
    assert samples.get_spans(read_document(output)) == [("Riots", "STATE")]


@pytest.mark.parametrize(
    ("to", "output", "columns", "expected_options"),
    [
        ("json", None, (), [Option("to")]),
        (None, Path("out.unknown"), (), [Option("to")]),
        ("brat", None, (), [Option("output")]),
        ("spacy", None, (), [Option("output")]),
        ("jsonl", None, ("date",), [Option("columns"), Option("to", "csv")]),
    ],
)
def test_invalid_output_options_are_named_in_the_remedy(to, output, columns, expected_options):
    with pytest.raises(UsageError) as exception_info:
        resolve_output_format(to, output, columns=columns)
    assert get_remedy_options(exception_info.value) == expected_options


def test_output_cannot_overwrite_an_input(db, run_cli, tmp_path):
    path = samples.write_jsonl(tmp_path / "a.jsonl", samples.generate_corpus(1))
    original_content = path.read_text()
    db.load(path, corpus="c")
    for input_arguments in ([path], [tmp_path], ["--corpus", "c"]):
        result = run_cli("tag", *input_arguments, "--model", "creswell", "--output", path)
        assert result.exit_code == 2
        assert f"Writing to {path} could overwrite the input" in result.stderr
    assert path.read_text() == original_content
