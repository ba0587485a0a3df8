"""The experiments of Jeong and Myaeng (2013)."""

OPTIONS = (
    *("--corpus", "heldout", "--folds", 2, "--recipe", "jeong2013", "--json"),
    *("--set", "feature_counts=[50, 400]", "--set", "strengths=[1]"),
)


def test_selection_tables_agree_with_cross_validation(db, run_cli, tmp_path):
    tables = run_cli("experiment", "jeong2013", *OPTIONS, "--plots", tmp_path, "--plot-format", "png").json
    row_counts = {name: len(rows) for name, rows in tables.items()}
    assert row_counts == {"selections": 16, "nouns_and_verbs": 8, "classes": 5, "cuts": 30, "equal_counts": 6}

    rows = {(row["task"], row["classifier"], row["selection"]): row for row in tables["selections"]}
    expected_metrics = run_cli("crossval", *OPTIONS).json
    assert rows["recognition", "maxent", "tsel+chi2"]["f1"] == expected_metrics["f1"]
    assert rows["class", "maxent", "tsel+chi2"]["f1"] == expected_metrics["class_f1"]
    assert (tmp_path / "cuts-class.png").read_bytes().startswith(b"\x89PNG")
