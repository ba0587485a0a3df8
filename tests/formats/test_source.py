import json

from eventdb.formats import source
from eventdb.remedies import Remedy
from tests.formats.support import TEXT, read_paths, read_problem


def test_encoding_option_selects_the_codec(write_file):
    path = write_file("a.txt", "café".encode("cp1252"))
    assert read_paths(path, encoding="cp1252").texts_by_id == {"a": "café"}


def test_record_length_limit(write_file, monkeypatch):
    monkeypatch.setattr(source, "MAX_RECORD_LENGTH", 10)
    problem = read_problem(write_file("a.jsonl", json.dumps({"text": TEXT})))
    assert problem.message == "the line exceeds 10 characters"
    assert problem.remedy == Remedy("Split it, or use JSONL.")
