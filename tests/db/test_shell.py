"""The start-up files of the shell."""

import pytest

from eventdb.db.embedded import BUNDLED_MAJOR_VERSION
from tests.support import spawn_cli


@pytest.mark.usefixtures("empty_db")
@pytest.mark.parametrize("suffix", ["", f"-{BUNDLED_MAJOR_VERSION}"])
def test_user_startup_file_runs_after_the_search_path_is_set(write_file, tmp_path, monkeypatch, suffix):
    write_file(f"ada's files/psqlrc{suffix}", "SELECT current_schema AS startup_schema \\gset\n")
    monkeypatch.setenv("PSQLRC", str(tmp_path / "ada's files/psqlrc"))
    result = spawn_cli("db", "shell", input=b"\\echo :startup_schema")
    assert result.stdout == "eventdb\n"
    assert "psql" not in result.stderr
