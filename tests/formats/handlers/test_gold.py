"""Which spans of the non-JSON formats are gold, and the round trips that depend on their writers."""

import pytest
from lxml import etree
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from eventdb import Document
from eventdb.documents import Event, Token
from eventdb.formats.handlers import bio, docbin
from eventdb.formats.writer import write_documents
from tests.formats.support import TEXT, TIMEML, get_suggested_options, read_document, read_paths, read_problem
from tests.samples import get_spans

EVENTLESS_TIMEML = "<TimeML><DOCID>b</DOCID><TEXT>Results: none.</TEXT></TimeML>"


@pytest.mark.parametrize(
    ("annotation", "expected_text"),
    [
        ("11 16;4 10\tended strike", "strike ended"),
        ("0 3;4 10;11 16\tThe strike ended", "The strike ended"),
        ("11 16;0 3\tended The", "The"),
        ("4 10;11 16\tstrikeended", "strike ended"),
        ("4 10\tstrike\ta comment", "strike"),
        ("4  10\tstrike comment", "strike"),
    ],
)
def test_brat_span_variants_are_read(write_file, annotation, expected_text):
    write_file("a.txt", TEXT)
    assert get_spans(read_document(write_file("a.ann", f"T1\tX {annotation}\n"))) == [(expected_text, "X")]


@pytest.mark.parametrize("annotation", ["90 95\tgone", "0 3\tother", "90 95"])
def test_brat_span_with_invalid_offsets_is_rejected(write_file, annotation):
    write_file("a.txt", TEXT)
    path = write_file("a.ann", f"T1\tX {annotation}\n")
    assert read_document(path, **get_suggested_options(read_problem(path).remedy.parts)).events is None


def test_several_bio_label_columns_need_a_label_field(write_file):
    path = write_file("a.tsv", "token\tevent\tentity\nAnn\tO\tB-PER\nleft\tB-X\tO\n")
    options = get_suggested_options(read_problem(path).remedy.parts)
    assert get_spans(read_document(path, **options)) == [("left", "X")]
    assert get_spans(read_document(path, label_field="Event")) == [("left", "X")]


def test_bio_columns_of_chunks_and_entities_are_not_candidates(write_file):
    path = write_file("a.conll", "Ann NNP B-NP B-PER O\nleft VBD B-VP O B-X\n")
    assert get_spans(read_document(path)) == [("left", "X")]


@pytest.mark.parametrize("brackets", [("(0)", "-"), ("(0|(1)", "0)"), ("-", "-")])
def test_coreference_brackets_are_not_gold(write_file, brackets):
    content = "#begin document (d); part 0\nd 0 0 Ann NNP {}\nd 0 1 left VBD {}\n\n#end document\n".format(*brackets)
    result = read_paths(write_file("a.conll", content))
    assert result.texts_by_id == {"a": "Ann left"}
    assert result.documents[0].events is None
    assert result.notes == {bio.BRACKETS_NOTE: 1}


def test_note_names_the_option_that_reads_a_conllu_attribute(write_file):
    path = write_file("a.conllu", "1\tWar\twar\tNOUN\tNN\t_\t0\troot\t_\tTrigger=B-X\n")
    [note] = read_paths(path).notes
    assert get_spans(read_document(path, **get_suggested_options(note.parts))) == [("War", "X")]


def test_conllu_escapes_unicode_spaces(tmp_path):
    tokens = [Token(0, 2, "it", "PRON", "PRP", 1, "nsubj"), Token(3, 6, "run", "VERB", "VBD", 0, "ROOT")]
    path = tmp_path / "a.conllu"
    write_documents([Document("a", "It\xa0ran\u2028", sentences=[tokens])], "conllu", path)
    assert "SpacesAfter=\\u00A0\n" in path.read_text()
    assert read_document(path).text == "It\xa0ran\u2028"


@pytest.mark.parametrize("key", ["ents", "sc"])
@pytest.mark.parametrize(("label", "is_detected"), [("OCCURRENCE", True), ("ORG", False)])
def test_docbin_spans_are_read_or_reported(write_file, key, label, is_detected):
    doc = Doc(Vocab(), words=["The", "strike"])
    if key == "ents":
        doc.ents = [Span(doc, 1, 2, label)]
    else:
        doc.spans[key] = [Span(doc, 1, 2, label)]
    path = write_file("a.spacy", DocBin(docs=[doc]).to_bytes())
    options = {} if is_detected else get_suggested_options(next(iter(read_paths(path).notes)).parts)
    assert get_spans(read_document(path, **options)) == [("strike", label)]


def test_docbin_parse_without_heads_is_discarded(write_file):
    columns = {"lemmas": ["it", "run"], "pos": ["PRON", "VERB"], "tags": ["PRP", "VBD"], "deps": ["nsubj", "ROOT"]}
    doc = Doc(Vocab(), words=["It", "ran"], heads=[1, 1], **columns)
    result = read_paths(write_file("a.spacy", DocBin(["LEMMA", "POS", "TAG", "DEP"], docs=[doc]).to_bytes()))
    assert result.documents[0].sentences is None
    assert result.notes == {docbin.MISSING_HEADS_NOTE: 1}


@pytest.mark.parametrize(
    ("content", "other_content", "expected_events"),
    [
        (EVENTLESS_TIMEML, TIMEML, []),
        (EVENTLESS_TIMEML, EVENTLESS_TIMEML, None),
        ("<TimeML>It ended.</TimeML>", TIMEML, None),
    ],
)
def test_timeml_without_events_is_gold_only_in_a_corpus_of_events(write_file, content, other_content, expected_events):
    write_file("b.tml", other_content)
    path = write_file("a.tml", content)
    assert read_document(path).events == expected_events
    assert read_paths(path.parent).documents[0].events == expected_events


def write_timeml(directory, metadata):
    events = [Event(4, 10, "Protest ?>", 0.75, {"timeml": {"pos": "?"}}), Event(11, 16, "ASPECTUAL", 0.5)]
    write_documents([Document("x/1", TEXT, events, metadata, "m@1")], "timeml", directory / "a.tml")
    return directory / "a.tml"


@pytest.mark.parametrize(
    ("date", "expected_value"),
    [
        ("March 2, 2020", "2020-03-02"),
        ("2020-03-02T10:30:05Z", "2020-03-02T10:30:05"),
        ("2020-03", "2020-03"),
        (2020, "2020"),
        ("05/07/2020", "XXXX-XX-XX"),
        ("Monday", "XXXX-XX-XX"),
        (None, "XXXX-XX-XX"),
    ],
)
def test_timeml_creation_time_is_the_metadata_date(tmp_path, date, expected_value):
    assert etree.parse(write_timeml(tmp_path, {"date": date})).find("DCT/TIMEX3").get("value") == expected_value


def test_timeml_output_conforms_to_the_tempeval3_schema(tmp_path, data_directory):
    schema = etree.XMLSchema(file=str(data_directory / "schemas" / "tempeval3.xsd"))
    schema.assertValid(etree.parse(write_timeml(tmp_path, {})))


def test_timeml_round_trip_keeps_scores_classes_and_metadata(tmp_path):
    document = read_document(write_timeml(tmp_path, {"source": "wire"}))
    assert [(event.label, event.score) for event in document.events] == [("Protest ?>", 0.75), ("ASPECTUAL", 0.5)]
    assert document.id == "x/1"
    assert document.metadata == {"source": "wire"}


def test_timeml_comment_of_the_first_release_is_read(write_file):
    content = """<TimeML><EVENT eid="e1" class="STATE" comment='{"score": 0.5, "class": "X"}'>War</EVENT></TimeML>"""
    [event] = read_document(write_file("a.tml", content)).events
    assert event.label == "X"
    assert event.score == 0.5
