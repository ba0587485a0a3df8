import csv

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from eventdb.remedies import Option
from tests.formats.support import NON_BLANK_TEXTS, get_remedy_options, read_document, read_paths, read_problem


@pytest.mark.parametrize(
    "content",
    [
        "id,type,content\n1,image,A photo.\n2,text,The strike ended.\n3,text,The war began.\n",
        ",type,content\n0,text,The strike ended.\n1,text,The war began.\n",
        'id,body\n1,"Summary\nText\nThe war began."\n',
    ],
    ids=range(3),
)
def test_data_cell_equal_to_the_column_name_is_not_a_header(write_file, content):
    assert Option("text_field") in get_remedy_options(read_problem(write_file("a.csv", content)))


def test_unquoted_tsv_cell_retains_its_quotes(write_file):
    path = write_file("a.tsv", 'id\ttext\n1\t"We won," she said.\n')
    assert read_paths(path).texts_by_id == {"1": '"We won," she said.'}


def test_cells_are_verbatim_and_column_names_are_normalized(write_file):
    document = read_document(write_file("a.csv", 'id,"Pub\ndate",,text\n1,2020,x,  Indented.\n'))
    assert document.text == "  Indented."
    assert document.metadata == {"pub date": "2020", "column 3": "x"}


@given(texts=NON_BLANK_TEXTS, delimiter=st.sampled_from(",;\t"))
def test_arbitrary_text_is_read_unchanged(tmp_path_factory, texts, delimiter):
    # Lines that each have a tab are ambiguous in TSV, and are read as rows.
    assume(delimiter != "\t" or not any("\t" in text and {"\r", "\n"} & set(text) for text in texts))
    path = tmp_path_factory.mktemp("csv") / "a.csv"
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    assert list(read_paths(path).texts_by_id.values()) == texts


def test_query_output_escapes_formulas_but_not_negative_numbers(empty_db, run_cli):
    assert run_cli("sql", "SELECT '@x' AS a, -1 AS b", "--csv").stdout == "a,b\r\n'@x,-1\r\n"


@pytest.mark.parametrize(
    "texts",
    [
        ['"Go," he said.', '"Halt"', '"We will march.', "Talks began.", 'They failed."'],
        ['"We will march.', "Talks began.", 'They failed."'],
    ],
)
def test_quotes_do_not_merge_unquoted_tsv_rows(write_file, texts):
    content = "id\ttext\n" + "".join(f"{index}\t{text}\n" for index, text in enumerate(texts))
    assert list(read_paths(write_file("a.tsv", content)).texts_by_id.values()) == texts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_tab_separated_text_file_is_a_table(write_file, encoding):
    content = 'Port news\t\r\nID\tText\r\n1\t"Café ""Sol""\nshut."\r\n2\tTalks began.\r\n'
    path = write_file("a.txt", content.encode(encoding))
    assert read_paths(path).texts_by_id == {"1": 'Café "Sol"\nshut.', "2": "Talks began."}


@pytest.mark.parametrize(
    "content", ["\tText\nTalks began.\nThey failed.\nAll left.\n", "1\tTalks began.\n2\tThey failed.\n"]
)
def test_prose_with_tabs_is_one_document(write_file, content):
    assert read_document(write_file("a.txt", content)).text == content


def test_table_without_the_text_column_logs_the_option(write_file, caplog):
    read_document(write_file("a.txt", "id\tbody\n1\ta\n2\tb\n3\tc\n"))
    assert "text_field" in caplog.text
