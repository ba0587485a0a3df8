import pytest
from lxml import etree

from eventdb.formats.labels import TIMEML_CLASSES
from tests.formats.support import TIMEML, read_document, read_paths, read_problem
from tests.samples import get_spans


@pytest.mark.parametrize("definition", ['SYSTEM "{uri}"', '"ha"'], ids=["external", "internal"])
def test_xml_entities_are_rejected(write_file, definition):
    entity = definition.format(uri=write_file("private.txt", "secret").as_uri())
    path = write_file("a.tml", f"<!DOCTYPE TimeML [<!ENTITY x {entity}>]><TimeML><TEXT>&x;</TEXT></TimeML>")
    assert read_problem(path).message == "the file uses the entity &x;"


def test_adjacent_paragraphs_and_sentences_are_separated(write_file):
    content = "<TimeML><TEXT><P><s>Go.</s><s>Run.</s> <s>Stop.</s></P><P>'Sit'</P></TEXT></TimeML>"
    assert read_paths(write_file("a.tml", content)).texts_by_id == {"a": "Go. Run. Stop.\n\n'Sit'"}


def test_events_outside_text_or_with_children_or_padding_are_read(write_file):
    document = read_document(write_file("a.tml", TIMEML))
    assert document.text == "A lull\n\nR&D  took\noff ."
    assert get_spans(document) == [("lull", "STATE"), ("took\noff", "OCCURRENCE")]
    assert document.events[1].attributes == {"tense": "PAST"}


def test_output_is_valid_timeml(db, run_cli, write_file):
    path = write_file("a.txt", "The riot\x0c began & the <war> ended.")
    root = etree.fromstring(run_cli("tag", path, "--model", "creswell", "--to", "timeml").stdout.encode())
    events = list(root.iter("EVENT"))
    instances = list(root.iter("MAKEINSTANCE"))
    assert "".join(root.find("TEXT").itertext()) == "The riot  began & the <war> ended."
    assert events[0].text == "riot"
    assert {event.get("class") for event in events} <= set(TIMEML_CLASSES)
    assert [instance.get("eventID") for instance in instances] == [event.get("eid") for event in events]
    assert set(instances[0].attrib) == {"eiid", "eventID", "pos", "tense", "aspect", "polarity"}
