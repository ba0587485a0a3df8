"""Invalid commands: the exit code, the message, and the stored versions."""

import pytest

from eventdb import Document

FAILURES = [
    ("load nowhere --corpus c", "No such file or directory: nowhere"),
    ("load bad.jsonl --corpus c", "bad.jsonl, line 1: the content is not valid JSON"),
    ("load bad.tml --corpus c", "bad.tml, line 1: the file is not well-formed XML"),
    ("bootstrap m --corpus text --positive a.txt --negative a.txt", "in both lists: zebra"),
    ("bootstrap m --corpus text --positive a.txt --recipe creswell2006", "none of the positive seeds"),
    ("bootstrap m --corpus text --positive nowhere", "No such file: nowhere"),
    ("bootstrap m --corpus nowhere", "no corpus 'nowhere'"),
    ("bootstrap m --corpus text --validate text", "'text' has no labelled documents"),
    ("tag a.txt --model nobody", "no model 'nobody'"),
    ("tag a.txt --model creswell --output bad.tml/x.csv", "bad.tml"),
    ("evaluate creswell --corpus text", "'text' has no labelled documents"),
    ("train m --corpus text --recipe jeong2013", "'text' has no labelled documents"),
    ("crossval --corpus heldout --recipe jeong2013 --folds 9", "8 labelled documents, too few for 9 folds"),
    ("explain --mention 12345", "no mention 12345"),
    ("seeds revise creswell --reject zebra", "no term 'zebra'"),
    ("seeds revise creswell a.txt", "no column 'term'"),
    ("explain creswell zebra", "creswell@1 has no term 'zebra'"),
    ("concordance zebra --corpus text", "'text' has no term 'zebra'"),
    ("models show creswell@7", "there are: creswell@1"),
    ("models import a.txt", "a.txt is not a valid eventdb bundle"),
    ("sql SELEC", "syntax error"),
    ("db restore a.txt", "a.txt is not a backup"),
]
USAGE_ERRORS = [
    ("load a.txt --corpus c --from rtf", "Set --from to one of text"),
    ("load a.txt --corpus c --encoding klingon", "Unknown encoding 'klingon'"),
    ("load a.txt --corpus starter", "'starter' is reserved"),
    ("bootstrap m --corpus text --label DISEASE", "with --positive"),
    ("bootstrap m --corpus text --recipe none", "Choose default, creswell2006"),
    ("bootstrap m --corpus text --set smoothing=2", "smoothing cannot be 2"),
    ("bootstrap m --corpus text --set colour=red", "no parameter 'colour'"),
    ("bootstrap m --corpus text --set smoothing", "--set takes NAME=VALUE"),
    ("bootstrap m --corpus text --set model=other", "model is not set with --set"),
    ("bootstrap m@2 --corpus text", "Invalid model name 'm@2'"),
    ("tag a.txt --model creswell --to brat", "with --output"),
    ("tag a.txt --column date", "Use --column with --to csv"),
    ("train m --corpus gold --weight text=2", "Add it with --corpus"),
    ("train m --corpus gold --lexicon jeong", "needs a bootstrapped one"),
    ("evaluate jeong --corpus gold --mode word", "is for bootstrapped models"),
    ("experiment modes --corpus text", "with --test"),
    ("features tree creswell", "needs a trained one"),
    ("features tree jeong --task OTHER", "no task 'OTHER'. Choose from"),
    ("seeds show creswell --round 99", "from 0 to 3"),
    ("models list --json --csv", "--json and --csv are mutually exclusive"),
    ("sql COPY", "COPY is not supported here. Use a SELECT statement"),
    ("sql ;", "The query is empty"),
    ("sql CHECKPOINT", "not a query. To execute it, add --write"),
    ("db stop", "Only the embedded server can be stopped"),
]


@pytest.fixture
def assert_rejected(db, run_cli, write_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in {"a.txt": "zebra", "bad.jsonl": "{", "bad.tml": "<TimeML>"}.items():
        write_file(name, content)

    def assert_command_is_rejected(command, expected_exit_code, expected_message):
        expected_versions = db.models.list()
        result = run_cli(*command.split())
        assert result.exit_code == expected_exit_code
        assert result.stderr.count("Error:") == 1
        assert expected_message in result.stderr
        assert db.models.list() == expected_versions

    return assert_command_is_rejected


@pytest.mark.parametrize(("command", "expected_message"), FAILURES)
def test_failure_exits_with_code_1(assert_rejected, command, expected_message):
    assert_rejected(command, 1, expected_message)


@pytest.mark.parametrize(("command", "expected_message"), USAGE_ERRORS)
def test_usage_error_exits_with_code_2(assert_rejected, command, expected_message):
    assert_rejected(command, 2, expected_message)


def test_small_corpus_error_suggests_the_starter_corpus(db, assert_rejected):
    db.load(Document("a", "The war ended."), corpus="tiny")
    expected_message = (
        "too small: its 4 tokens give 0 repeated contexts, and the minimum is 30. "
        "Load more text, ideally over a million words, or try --corpus starter."
    )
    assert_rejected("bootstrap m --corpus tiny", 1, expected_message)
