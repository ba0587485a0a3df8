from datetime import date, datetime

import pytest
from python_calamine import CalamineWorkbook
from xlsxwriter import Workbook

from eventdb.errors import InputError
from eventdb.formats.handlers import xlsx
from eventdb.formats.words import read_words
from eventdb.remedies import Option
from tests.formats.support import TEXT, get_remedy_options, read_document, read_paths, read_problem
from tests.samples import get_spans


def write_workbook(path, **rows_by_sheet):
    with Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as workbook:
        for name, rows in rows_by_sheet.items():
            sheet = workbook.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return path


def read_cells(path):
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()


def test_typed_cells_below_a_title(tmp_path):
    header = ["ID", "Text", "Date", "Seen", "Share"]
    rows = [[], ["Port news"], [], header, [7, TEXT, date(2020, 3, 1), datetime(2020, 3, 2, 9, 30), 0.5]]
    document = read_document(write_workbook(tmp_path / "a.xlsx", news=rows))
    assert document.id == "7"
    assert document.text == TEXT
    assert document.metadata == {"date": "2020-03-01", "seen": "2020-03-02T09:30:00", "share": 0.5}
    assert document.line == 5


def test_every_sheet_with_the_column_is_read(tmp_path, caplog):
    path = write_workbook(tmp_path / "a.xlsx", notes=[["About"]], may=[["Body"], [TEXT]], june=[["Body"], [1984]])
    documents = read_paths(path, text_field="Body").documents
    assert [document.text for document in documents] == [TEXT, "1984"]
    assert [document.metadata for document in documents] == [{"sheet": "may"}, {"sheet": "june"}]
    assert "'notes'" in caplog.text


def test_added_sheet_of_notes_changes_no_document(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", notes=[["About"]], news=[["text"], [TEXT]])
    assert read_document(path).metadata == {}


@pytest.mark.parametrize(("value", "expected"), [(43891, "2020-03-01"), (2020, 2020)])
def test_serial_number_in_the_date_column_is_a_date(tmp_path, value, expected):
    path = write_workbook(tmp_path / "a.xlsx", news=[["text", "date"], [TEXT, value]])
    assert read_document(path).metadata == {"date": expected}


def test_missing_column_names_the_option(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", news=[["body"], [TEXT]])
    assert get_remedy_options(read_problem(path)) == [Option("text_field")]


def test_used_range_limit(tmp_path):
    with Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD5000", "x")
    assert "A1:XFD5000" in read_problem(tmp_path / "a.xlsx").message


def test_seed_table(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", seeds=[["Word", "Notes"], ["rifle", "long"], ["sword"]])
    assert read_words(path) == ("rifle", "sword")


@pytest.mark.parametrize(
    "text",
    ["=1+1", "{=1+1}", "https://example.org", "007", "<r><t>x</t></r>", "<r>&</r>", "a\r\nb\x01", "_x0041_", " a "],
)
def test_text_is_written_verbatim(tmp_path, text):
    xlsx.write_rows(["a"], [[text]], tmp_path / "a.xlsx")
    assert read_cells(tmp_path / "a.xlsx") == [["a"], [text]]


def test_values_are_typed_unless_excel_would_change_them(tmp_path):
    xlsx.write_rows("abcdef", [[1, True, date(2020, 3, 1), 2**60, date(1850, 1, 1), float("nan")]], tmp_path / "a.xlsx")
    assert read_cells(tmp_path / "a.xlsx")[1] == [1, True, date(2020, 3, 1), str(2**60), "1850-01-01", "nan"]


@pytest.mark.parametrize(("rows", "message"), [([["🔥" * 20_000]], "32,767 characters"), ([[1], [2]], "2 rows")])
def test_excel_limits_leave_the_output_unchanged(write_file, monkeypatch, rows, message):
    monkeypatch.setattr(xlsx, "MAX_ROW_COUNT", 2)
    path = write_file("a.xlsx", "previous")
    with pytest.raises(InputError, match=message):
        xlsx.write_rows(["a"], rows, path)
    assert path.read_text() == "previous"


@pytest.mark.parametrize("label_field", [None, "Events"])
def test_column_of_events_is_read(tmp_path, label_field):
    rows = [["text", "events"], [TEXT, '[{"start": 4, "end": 10, "class": "X"}]'], ["Calm.", "[]"], ["Later.", ""]]
    result = read_paths(write_workbook(tmp_path / "a.xlsx", news=rows), label_field=label_field)
    labelled, empty, unlabelled = result.documents
    assert (get_spans(labelled), empty.events, unlabelled.events) == ([("strike", "X")], [], None)
