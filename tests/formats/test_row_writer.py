import codecs
from datetime import date

import pytest

from eventdb import Document, Event
from eventdb.formats.row_writer import write_rows
from eventdb.formats.writer import write_documents
from tests.formats.support import read_document


@pytest.mark.parametrize(
    ("name", "text", "has_mark"), [("a.csv", "café", True), ("a.csv", "cafe", False), ("a.txt", "café", False)]
)
def test_only_non_ascii_csv_file_has_a_byte_order_mark(tmp_path, name, text, has_mark):
    write_rows(["a"], [[text]], "csv", tmp_path / name)
    assert (tmp_path / name).read_bytes() == codecs.BOM_UTF8 * has_mark + f"a\r\n{text}\r\n".encode()


def test_standard_output_has_no_byte_order_mark(capsys):
    write_rows(["a"], [["café"]], "csv", None)
    assert capsys.readouterr().out == "a\r\ncafé\r\n"


def test_jsonl_has_only_json_values(capsys):
    write_rows(["a", "b"], [[date(2020, 3, 1), float("nan")]], "jsonl", None)
    assert capsys.readouterr().out == '{"a": "2020-03-01", "b": "NaN"}\n'


@pytest.mark.parametrize("format_name", ["csv", "xlsx", "parquet"])
def test_document_export_round_trip(tmp_path, format_name):
    document = Document("007", "'=Café shut.\r\n", [Event(7, 11, "STATE")], {"tags": ["a"]})
    write_documents([document], format_name, tmp_path / f"a.{format_name}", is_export=True)
    reloaded = read_document(tmp_path / f"a.{format_name}")
    assert reloaded.id == "007"
    assert reloaded.compute_digest() == document.compute_digest()


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "xlsx", "parquet"])
def test_query_output_loads_back(empty_db, run_cli, tmp_path, suffix):
    query = "SELECT 7 AS id, 'Café shut.' AS text, now() AS seen, 1.5 AS share, ARRAY[1] AS numbers"
    assert run_cli("sql", query, "--output", tmp_path / f"a.{suffix}").exit_code == 0
    document = read_document(tmp_path / f"a.{suffix}")
    assert document.id == "7"
    assert document.text == "Café shut."


@pytest.mark.parametrize(
    "arguments", [["--to", "xlsx"], ["--to", "brat"], ["--output", "a.pdf"], ["--to", "csv", "--write"]]
)
def test_invalid_query_output_options(empty_db, run_cli, arguments):
    assert run_cli("sql", "SELECT 1", *arguments).exit_code == 2
