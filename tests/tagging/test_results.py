"""Iteration over `TaggedDocuments`."""

import pytest

from eventdb import Document
from eventdb.errors import UsageError
from tests import samples

DOCUMENTS = [Document("a", "The riot ended."), Document("b", "The teacher cleaned the desk.")]


@pytest.mark.parametrize("corpus", [None, "c"])
def test_result_for_a_list_can_be_iterated_twice(db, corpus):
    tagged_documents = db.tag(DOCUMENTS, corpus=corpus, model="creswell")
    for _ in range(2):
        assert [samples.get_spans(document) for document in tagged_documents] == [[("riot", "EVENT")], []]


def test_result_for_an_iterator_can_be_iterated_once(db, tmp_path):
    tagged_documents = db.tag(iter(DOCUMENTS), model="creswell")
    assert [document.id for document in tagged_documents] == ["a", "b"]
    with pytest.raises(UsageError, match="iterator, which is exhausted"):
        tagged_documents.write(output=tmp_path / "events.csv")
    assert not (tmp_path / "events.csv").exists()
