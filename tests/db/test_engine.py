"""Connection errors, and the redaction of passwords."""

import os

import pytest

from eventdb.db.engine import Server
from eventdb.db.repository import fetch_scalar

PASSWORD = "s3cret"


@pytest.mark.parametrize(
    ("url_template", "expected_exit_code", "expected_remedy"),
    [
        ("postgresql://u:s3cret@/d?host={}", 1, "--db"),
        ("postgresql://u@/d?password=s3cret&host={}", 1, "--db"),
        ("postgresql://u:a@s3cret@/d?host={}", 2, "Write it as"),
        ("postgres://u:s3cret%zz@/d?host={}", 2, "Write it as"),
        ("mysql://u:s3cret@/d", 2, "Write it as"),
    ],
)
def test_connection_error_has_a_remedy_and_no_password(
    run_cli, tmp_path, url_template, expected_exit_code, expected_remedy
):
    result = run_cli("models", "list", "--db", url_template.format(tmp_path))
    assert result.exit_code == expected_exit_code
    assert PASSWORD not in result.stdout + result.stderr
    assert expected_remedy in result.stderr


@pytest.mark.parametrize(
    ("url", "expected_url"),
    [
        ("postgresql+psycopg://u:s3cret@localhost:5433/d", "postgresql://u@localhost:5433/d"),
        ("postgresql:///d?host=/a%20b&sslpassword=s3cret", "postgresql:///d?host=/a%20b"),
    ],
)
def test_public_url_omits_passwords(url, expected_url):
    assert Server(url).get_public_url() == expected_url


def test_password_is_absent_from_output_and_provenance(db, run_cli):
    url = os.environ["EVENTDB_URL"]
    if "password" in Server(url).get_parameters():
        pytest.skip("the URL of the test server already has a password")
    url += f"{'&' if '?' in url else '?'}password={PASSWORD}"
    for arguments in [
        ("db", "url"),
        ("db", "status"),
        ("evaluate", "creswell", "--corpus", "gold"),
        ("sql", "SELECT r::text FROM runs r"),
    ]:
        result = run_cli("--db", url, *arguments)
        assert result.exit_code == 0, arguments
        assert PASSWORD not in result.stdout + result.stderr, arguments


def test_repeated_query_is_planned_each_time(server_url):
    with Server(server_url).connect() as connection:
        for number in range(20):
            fetch_scalar(connection, "SELECT CAST(:number AS integer)", number=number)
        assert fetch_scalar(connection, "SELECT count(*) FROM pg_prepared_statements") == 0
