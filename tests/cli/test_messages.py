"""Remedies in command-line syntax."""

import pytest

from eventdb.cli.messages import format_cli_reference
from eventdb.remedies import Command, Option


@pytest.mark.parametrize(
    ("reference", "expected_text"),
    [
        (Option("text_field"), "--text-field"),
        (Option("as_gold", True), "--as-gold"),
        (Option("format", "json"), "--from json"),
        (Option("corpus", "two words"), "--corpus 'two words'"),
        (Command("models list"), "`eventdb models list`"),
        (Command("models delete", ("a@1", "my model@2")), "`eventdb models delete a@1 'my model@2'`"),
    ],
)
def test_reference_is_formatted_for_a_shell(reference, expected_text):
    assert format_cli_reference(reference) == expected_text


def test_control_characters_in_a_message_are_replaced(run_cli):
    assert "No such file or directory: a\ufffd[2J" in run_cli("tag", "a\x1b[2J").stderr
