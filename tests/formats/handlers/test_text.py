import pytest

from eventdb import Document


@pytest.mark.parametrize(
    ("arguments", "expected_text"),
    [(("tag", "--model", "creswell", "--to", "text"), "The [riot EVENT] "), (("concordance", "riot"), "riot")],
    ids=["tag", "concordance"],
)
def test_terminal_escape_sequences_are_replaced(db, run_cli, arguments, expected_text):
    db.load([Document("\x1b[2J", "The riot \x1b]0;x\x07 ended.")], corpus="escapes")
    stdout = run_cli(*arguments, "--corpus", "escapes").stdout
    assert expected_text in stdout
    assert "\ufffd[2J" in stdout
    assert "\ufffd]0;x\ufffd ended." in stdout
    assert "\x1b" not in stdout
