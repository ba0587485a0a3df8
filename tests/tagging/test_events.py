"""The attributes that a predicted event takes from the parse."""

import pytest

from eventdb import Document

TEXT = "The teacher cleaned the desk. A farmer witnessed the sudden riot."


@pytest.mark.parametrize("corpus", [None, "c"], ids=["in memory", "stored"])
def test_event_has_the_attributes_of_its_head_token(db, corpus):
    [document] = db.tag(Document("a", TEXT), corpus=corpus, model="default-recogniser")
    attributes_by_text = {TEXT[event.start : event.end]: event.attributes for event in document.events}
    verb_attributes = attributes_by_text["witnessed"]
    assert verb_attributes["lemma"] == "witness"
    assert verb_attributes["pos"] == "VERB"
    assert verb_attributes["subject"] == "farmer"
    assert verb_attributes["object"] == "riot"
    assert TEXT[slice(*verb_attributes["sentence"])] == "A farmer witnessed the sudden riot."
    assert attributes_by_text["riot"]["subject"] is None
