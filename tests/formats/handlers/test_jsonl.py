import json

import pytest
from hypothesis import given

from eventdb.formats.attributes import RECORD_KEYS
from tests.formats.support import NON_BLANK_TEXTS, TEXT, read_document, read_paths
from tests.samples import get_spans


@pytest.mark.parametrize("class_key", ["class", "label", "type"])
def test_event_class_key_aliases(write_file, class_key):
    line = json.dumps({"text": TEXT, "events": [{"start": 4, "end": 10, "text": None, class_key: "X"}]})
    assert get_spans(read_document(write_file("a.jsonl", line))) == [("strike", "X")]


@given(texts=NON_BLANK_TEXTS)
def test_arbitrary_text_is_read_unchanged(tmp_path_factory, texts):
    directory = tmp_path_factory.mktemp("json")
    records = [{"id": index, "text": text} for index, text in enumerate(texts)]
    lines = [json.dumps(record, ensure_ascii=False) for record in records]
    (directory / "a.json").write_text(json.dumps(records))
    (directory / "a.jsonl").write_bytes("\n".join(lines).encode())
    for path in directory.iterdir():
        assert list(read_paths(path).texts_by_id.values()) == texts


def test_output_record_has_the_documented_fields(db, run_cli, write_file):
    path = write_file("a.jsonl", '{"id": "a1", "text": "The riot ended.", "date": "2020"}')
    record = run_cli("tag", path, "--model", "creswell", "--to", "jsonl").json
    [event] = record.pop("events")
    assert 0.5 < event.pop("score") <= 1
    for key in set(RECORD_KEYS) - {"event_time"}:
        del event[key]
    assert event == {"start": 4, "end": 8, "text": "riot", "class": "EVENT"}
    assert record.pop("time_expressions") == []
    assert record == {"id": "a1", "text": "The riot ended.", "model": "creswell@1", "date": "2020"}
