"""The values that each command prints, as JSON, CSV and text."""

import csv
import io
import re

import pytest

# Each command, with some fields of one row of its result.
TABLE_ROWS = {
    "models list": {"name": "jeong", "version": 1, "family": "trained", "recipe": "jeong2013"},
    "models diff creswell default-lexicon": {"name": "method", "first": "mixture", "second": "kernel"},
    "models diff jeong default-recogniser": {"name": "select", "first": "tsel+chi2", "second": "none"},
    "models reproduce creswell": {"part": "corpus documents", "result": "same", "detail": "30 pinned"},
    "corpora list": {"corpus": "gold", "kind": "text", "tokens": 2096, "gold_events": 392},
    "seeds show creswell": {"round": 0, "term": "desk", "label": "NONEVENT", "source": "given"},
    "seeds diff creswell default-lexicon": {"change": "added", "term": "pistol", "round": 1},
    "concordance riot --corpus text": {"document": "s0-1", "start_char": 221, "end_char": 225, "text": "riot"},
    "explain default-lexicon riot": {"kind": "context", "evidence": "(witness, object, *)"},
    "explain default-recogniser riot": {"kind": "feature", "evidence": "event.n.01", "class": "OCCURRENCE"},
    "features tree jeong": {"feature": "word-2=tag:DT", "total": 439, "positive": 289, "reason": "kept"},
    "features selected default-recogniser --task STATE": {"feature": "word+1=board/n", "total": 31, "positive": 31},
}
# Each command, with some fields of its result.
RECORD_FIELDS = {
    "models show default-lexicon": {"name": "default-lexicon", "version": 1, "family": "bootstrapped"},
    "corpora show gold": {"corpus": "gold", "documents": 24, "tokens": 2096, "gold_events": 392},
    "evaluate default-lexicon --corpus gold --threshold 0": {"model": "default-lexicon@1", "gold": 392, "nouns": 619},
    "db status": {"embedded": False, "running": True},
}


def select_fields(row, names):
    return {name: row[name] for name in names}


def format_fields(fields):
    return {name: str(value) for name, value in fields.items()}


def parse_csv(result):
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout)))


def parse_text(result):
    """Return the cells of each line, which are separated by two or more spaces."""
    assert result.exit_code == 0, result.stderr
    return [re.split(r" {2,}", line.strip()) for line in result.stdout.splitlines()]


@pytest.mark.parametrize(("command", "expected_row"), TABLE_ROWS.items(), ids=TABLE_ROWS)
def test_table_has_the_same_values_in_each_format(db, run_cli, command, expected_row):
    json_rows = run_cli(*command.split(), "--json").json
    assert expected_row in [select_fields(row, expected_row) for row in json_rows]

    csv_rows = parse_csv(run_cli(*command.split(), "--csv"))
    assert len(csv_rows) == len(json_rows)
    assert format_fields(expected_row) in [select_fields(row, expected_row) for row in csv_rows]

    lines = parse_text(run_cli(*command.split()))
    for expected_cells in (list(expected_row), list(format_fields(expected_row).values())):
        assert expected_cells in [[cell for cell in line if cell in expected_cells] for line in lines]


@pytest.mark.parametrize(("command", "expected_fields"), RECORD_FIELDS.items(), ids=RECORD_FIELDS)
def test_record_has_the_same_values_in_each_format(db, run_cli, command, expected_fields):
    assert select_fields(run_cli(*command.split(), "--json").json, expected_fields) == expected_fields

    [csv_row] = parse_csv(run_cli(*command.split(), "--csv"))
    assert select_fields(csv_row, expected_fields) == format_fields(expected_fields)

    lines = parse_text(run_cli(*command.split()))
    for name, value in format_fields(expected_fields).items():
        assert [name, value] in lines


def test_evaluate_lists_errors_in_each_format(db, run_cli):
    arguments = ("evaluate", "default-lexicon", "--corpus", "gold", "--errors", "--threshold", 0)
    errors = run_cli(*arguments, "--json").json["errors"]
    # At threshold 0, all 619 nouns are predicted, and 104 of them are events.
    assert sum(error["error"] == "spurious" for error in errors) == 619 - 104
    assert [row["text"] for row in parse_csv(run_cli(*arguments, "--csv"))] == [error["text"] for error in errors]
    assert sum(line[0] == "spurious" for line in parse_text(run_cli(*arguments))) == 619 - 104


def test_seeds_export_prints_csv_unless_json_is_requested(db, run_cli):
    expected_fields = {"term": "riot", "label": "EVENT", "example": "The [riot] ended at night."}
    json_rows = run_cli("seeds", "export", "creswell", "--json").json
    csv_rows = parse_csv(run_cli("seeds", "export", "creswell", "--csv"))
    assert expected_fields in [select_fields(row, expected_fields) for row in json_rows]
    assert expected_fields in [select_fields(row, expected_fields) for row in csv_rows]
    assert parse_csv(run_cli("seeds", "export", "creswell")) == csv_rows


def test_feature_tree_text_is_indented_by_depth(db, run_cli):
    nodes = db.features.tree("jeong")
    _, *lines = run_cli("features", "tree", "jeong").stdout.splitlines()
    assert {node["depth"] for node in nodes} == {0, 1, 2}
    assert [len(line) - len(line.lstrip()) for line in lines] == [2 * node["depth"] for node in nodes]
