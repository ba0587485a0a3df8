"""Resolution of the database location."""

import subprocess
import sys

from eventdb.db.location import resolve_location


def test_arguments_take_precedence_over_environment(monkeypatch, tmp_path):
    monkeypatch.setenv("EVENTDB_HOME", str(tmp_path / "default"))
    assert resolve_location() == tmp_path / "default"
    monkeypatch.setenv("EVENTDB_URL", "postgresql:///default")
    assert resolve_location() == "postgresql:///default"
    assert resolve_location(home=tmp_path) == tmp_path
    assert resolve_location("postgresql:///explicit", tmp_path) == "postgresql:///explicit"


def test_location_and_report_import_no_driver():
    script = """
import sys, eventdb.db.location, eventdb.corpus.report
print(sorted({"psycopg", "sqlalchemy"} & sys.modules.keys()))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
