"""Reader behaviour that is common to all formats."""

import bz2
import gzip
import json
import lzma
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventdb.errors import InputError
from eventdb.formats.reader import read_inputs
from eventdb.formats.registry import FORMATS
from eventdb.formats.source import ReadOptions
from tests.formats.support import CONLLU, TEXT, TIMEML, read_paths

EVENT_TABLE = "document,start_char,end_char,text,score\na,0,3,The,1\n"
JSON_RECORD = '{"text": "ab", "events": [{"start": 0, "end": 1}]}'
SAMPLES_BY_FORMAT = {
    "timeml": TIMEML,
    "conllu": CONLLU,
    "bio": "a\tB-X\n\nb\tO\n",
    "brat": "T1\tEVENT 4 6;7 10\tst ike\n",
    "csv": EVENT_TABLE,
    "tsv": EVENT_TABLE,
}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", TEXT),
        ("a.TXT", "\ufeff" + TEXT),
        ("a.txt.gz", gzip.compress(TEXT.encode(), mtime=0)),
        ("a.txt.bz2", bz2.compress(TEXT.encode())),
        ("x.jsonl.xz", lzma.compress(json.dumps({"id": "a", "text": TEXT}).encode())),
        ("x.jsonl", f'\ufeff\r\n{{"id": "a", "text": "{TEXT}"}}\r\n\r\n'),
        ("x.json", json.dumps([{"id": "a", "text": TEXT}], indent=2)),
        ("x.csv", f"id,text\na,{TEXT}\n"),
        ("x.csv", f"\ufeffOur articles;\r\n;\r\n ID ;Text\r\n;\r\na;{TEXT}\r\n;\r\n"),
        ("x.csv", f'id, text,,\na, "{TEXT}",,\n'),
        ("x.tsv", f"id\ttext\na\t{TEXT}\n"),
    ],
    ids=range(11),
)
def test_document_is_independent_of_format_and_compression(write_file, name, content):
    result = read_paths(write_file(name, content))
    assert result.texts_by_id == {"a": TEXT}
    assert result.problems == []
    assert result.documents[0].events is None


@pytest.mark.parametrize(
    ("name", "content", "expected_message"),
    [
        ("b.tml", "<TimeML><TEXT>open</TimeML>", "well-formed"),
        ("b.xml", "<html/>", "<TimeML>"),
        ("b.txt", "Café shut.".encode("cp1252"), "`encoding`"),
        ("b.txt", TEXT.encode("utf-16-le"), "`encoding='utf-16-le'`"),
        ("b.txt.gz", gzip.compress(TEXT.encode() * 50, mtime=0)[:30], "ended before"),
        ("b.csv", "id,body\n1,a\n", "`text_field`"),
        ("b.zip", b"PK broken", "not a zip file"),
        ("b.spacy", b"not msgpack", "DocBin"),
        ("b.conllu", "1\tword\n", "ten columns"),
        ("b.ann", "T1\tEVENT 0 3\tThe\n", "same directory"),
    ],
    ids=range(10),
)
def test_malformed_file_is_reported_and_other_files_are_read(write_file, tmp_path, name, content, expected_message):
    write_file("a.txt", TEXT)
    write_file(name, content)
    write_file("c.txt", TEXT)
    result = read_paths(tmp_path)
    assert list(result.texts_by_id) == ["a", "c"]
    [problem] = result.problems
    assert name in problem.source
    assert expected_message in str(problem)


@pytest.mark.parametrize(
    ("name", "content", "expected_line", "expected_message"),
    [
        ("x.jsonl", b'{"text": "a"}\n{"text": \n{"text": "b"}\n', 2, "not valid JSON"),
        ("x.jsonl", b'{"text": "a"}\n{"text": "caf\xe9"}\n{"text": "b"}\n', 2, "`encoding`"),
        ("x.jsonl", b'{"text": "a"}\n{"body": "c"}\n{"text": "b"}\n', 2, "`text_field`"),
        ("x.jsonl", b'{"text": "a"}\n{"text": "c", "events": [3]}\n{"text": "b"}\n', 2, "'start'"),
        ("x.jsonl", b'{"text": "a"}\n' + b"[" * 100_000 + b'\n{"text": "b"}\n', 2, "nested"),
        ("x.json", b'[{"text": "a"}, {"body": "c"}, {"text": "b"}]', None, "`text_field`"),
        ("x.csv", b"id,text\n1,a\n2,one, two\n3,b\n", 3, "in quotes"),
        ("x.csv", b'id,text\n1,a\n2,"open\n3,"b"\n', 3, "unbalanced or unescaped quote"),
        ("x.csv", b"id,text\n1,a\n2,caf\xe9\n3,b\n", 3, "`encoding`"),
    ],
    ids=range(9),
)
def test_malformed_record_is_reported_and_other_records_are_read(
    write_file, name, content, expected_line, expected_message
):
    result = read_paths(write_file(name, content))
    assert list(result.texts_by_id.values()) == ["a", "b"]
    [problem] = result.problems
    assert problem.line == expected_line
    assert expected_message in str(problem)


@pytest.mark.parametrize("format_name", FORMATS)
@given(data=st.data())
def test_corrupted_file_raises_no_exception(tmp_path_factory, format_name, data):
    sample = SAMPLES_BY_FORMAT.get(format_name, JSON_RECORD)
    offset = data.draw(st.integers(0, len(sample)))
    inserted_bytes = data.draw(st.binary(max_size=3) | st.sampled_from([b"\n", b'"', b"9"]))
    deleted_length = data.draw(st.integers(0, 3))
    path = tmp_path_factory.mktemp("corrupted") / f"a{next(iter(FORMATS[format_name].suffixes), '.txt')}"
    path.with_suffix(".txt").write_text(TEXT)
    path.write_bytes(sample[:offset].encode() + inserted_bytes + sample[offset + deleted_length :].encode())
    for document in read_paths(path).documents:
        assert all(document.text[event.start : event.end].strip() for event in document.events or ())


def test_missing_path_raises_before_iteration(write_file, tmp_path):
    with pytest.raises(InputError, match=r"No such file or directory: .*nonexistent"):
        read_inputs([write_file("a.txt", TEXT), tmp_path / "nonexistent"], ReadOptions(), Counter())
