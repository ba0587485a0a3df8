"""The spaCy pipeline component."""

import pytest
import spacy
from spacy.tokens import Doc

from eventdb.parsing.pipelines import load_spacy
from tests.models.support import SAMPLE_TEXT, list_event_spans


@pytest.mark.parametrize("model", ["default-lexicon", "default-recogniser"])
def test_saved_component_matches_the_tagger_without_its_bundle(db, tmp_path, model):
    nlp = load_spacy()
    nlp.add_pipe("eventdb", config={"model": str(db.models.export(model, tmp_path / "m.eventdb"))})
    nlp.to_disk(tmp_path / "pipeline")
    (tmp_path / "m.eventdb").unlink()
    doc, empty_doc = spacy.load(tmp_path / "pipeline").pipe([SAMPLE_TEXT, ""])
    events = db.tagger(model)(SAMPLE_TEXT)
    assert doc.spans["events"][-1].text == "riot"
    assert [(span.text, span.label_) for span in doc.spans["events"]] == list_event_spans(SAMPLE_TEXT, events)
    assert doc.spans["events"].attrs["scores"] == pytest.approx([event.score for event in events])
    assert not empty_doc.spans["events"]


def test_components_share_a_key_without_overwriting(db, tmp_path):
    nlp = load_spacy()
    for name, spans_key in (("jeong", "events"), ("creswell", "events"), ("default-lexicon", "nouns")):
        config = {"model": str(db.models.export(name, tmp_path / f"{name}.eventdb")), "spans_key": spans_key}
        nlp.add_pipe("eventdb", name=name, config=config)
    doc = nlp(nlp("A mayor witnessed the sudden riot."))
    assert [span.text for span in doc.spans["events"]] == ["witnessed", "riot", "riot"]
    assert sorted(doc.spans["events"].attrs["models"]) == ["creswell@1", "jeong@1", "jeong@1"]
    assert [span.text for span in doc.spans["nouns"]] == ["riot"]


def test_saving_the_starter_removes_the_bundle_of_an_earlier_pipeline(db, tmp_path):
    for model in (str(db.models.export("creswell", tmp_path / "m.eventdb")), "starter"):
        nlp = load_spacy()
        nlp.add_pipe("eventdb", config={"model": model})
        nlp.to_disk(tmp_path / "pipeline")
    assert spacy.load(tmp_path / "pipeline")("The strike ended.").spans["events"].attrs["model"] == "starter@1"


def test_component_finds_events_in_prose_only():
    nlp = load_spacy()
    nlp.add_pipe("eventdb")
    doc = nlp("She was re-elected.\n\n```\nThe build failed.\n```")
    assert [span.text for span in doc.spans["events"]] == ["re-elected"]
    assert nlp("A table.").spans["events"].attrs["records"] == []


@pytest.fixture(scope="module")
def dated_doc():
    nlp = load_spacy()
    nlp.add_pipe("eventdb")
    doc = nlp.make_doc("Nurses protested on Tuesday.\n\n```\nUpdated on 2020-01-02\n```")
    doc.user_data["date"] = "2020-05-07"
    return Doc(nlp.vocab).from_bytes(nlp(doc).to_bytes())


def test_component_gives_serializable_records(dated_doc):
    [record] = dated_doc.spans["events"].attrs["records"]
    assert record["arguments"][0]["text"] == "Nurses"
    assert record["date_start"] == "2020-05-05"


def test_component_finds_time_expressions_in_prose_only(dated_doc):
    expressions = dated_doc.spans["time_expressions"]
    assert [(span.text, span.label_) for span in expressions] == [("Tuesday", "DATE")]
    assert expressions.attrs["values"] == ["2020-05-05"]
