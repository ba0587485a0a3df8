import json
from datetime import date
from decimal import Decimal

import pyarrow as pa
import pytest
from pyarrow.parquet import read_schema, read_table, write_table

from eventdb import Document
from eventdb.formats.handlers import parquet
from eventdb.formats.writer import write_documents
from eventdb.remedies import Option
from tests.formats.support import TEXT, get_remedy_options, read_document, read_problem
from tests.samples import get_spans


def test_nested_and_typed_fields(tmp_path):
    columns = {
        "id": [7],
        "text": [TEXT],
        "events": [[{"start": 4, "end": 10, "class": "STATE"}]],
        "source": [{"day": date(2020, 3, 1), "tags": ["a"]}],
        "seen": pa.array([1_000_000_001], pa.timestamp("ns")),
        "counts": pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int8())),
    }
    write_table(pa.table(columns), tmp_path / "a.parquet")
    document = read_document(tmp_path / "a.parquet")
    assert document.id == "7"
    assert get_spans(document) == [("strike", "STATE")]
    assert document.metadata == {
        "source": {"day": "2020-03-01", "tags": ["a"]},
        "seen": "1970-01-01T00:00:01",
        "counts": {"a": 1},
    }


def test_missing_column_is_one_problem(tmp_path):
    write_table(pa.table({"body": [TEXT, TEXT]}), tmp_path / "a.parquet")
    assert get_remedy_options(read_problem(tmp_path / "a.parquet")) == [Option("text_field")]


def test_row_group_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "MAX_ROW_GROUP_SIZE", 1)
    write_table(pa.table({"text": [TEXT]}), tmp_path / "a.parquet")
    assert "a row group exceeds" in read_problem(tmp_path / "a.parquet").message


@pytest.mark.parametrize(
    ("first", "last", "expected"),
    [
        (None, 1, 1),
        (1, Decimal("0.5"), 0.5),
        (1, "a", "a"),
        ([], ["a"], ["a"]),
        ([], [1, 2], [1, 2]),
        (None, {"a": 1}, '{"a": 1}'),
        (1, Decimal(10**20), str(10**20)),
        (None, date(2020, 3, 1), date(2020, 3, 1)),
    ],
)
def test_column_type_fits_the_last_row(tmp_path, first, last, expected):
    parquet.write_rows(["a"], [[first]] * 1000 + [[last]], tmp_path / "a.parquet")
    assert read_table(tmp_path / "a.parquet")["a"][-1].as_py() == expected


def test_empty_event_table_has_typed_columns(tmp_path):
    write_documents([Document("a", TEXT, [])], "parquet", tmp_path / "a.parquet")
    assert read_schema(tmp_path / "a.parquet").field("score").type == pa.float64()


@pytest.mark.parametrize("feature", [{"feature": {"names": ["O", "B-X"]}}, [{"names": ["O", "B-X"]}]])
def test_hugging_face_token_lists_with_integer_tags(tmp_path, feature):
    metadata = {"huggingface": json.dumps({"info": {"features": {"ner_tags": feature}}})}
    columns = {"tokens": [["The", "strike", "ended"]], "ner_tags": [[0, 1, 0]]}
    write_table(pa.table(columns, metadata=metadata), tmp_path / "a.parquet")
    assert get_spans(read_document(tmp_path / "a.parquet")) == [("strike", "X")]
