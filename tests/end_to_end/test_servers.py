"""Backups, restores and the shell on a server with TLS, behind a pooler, and at the default socket directory."""

import pytest
from psycopg.conninfo import conninfo_to_dict

import eventdb
from eventdb.db import programs
from eventdb.errors import DatabaseError, ResourceError
from tests.releases.sample import RELEASES_DIRECTORY
from tests.servers import PASSWORD, run_pgbouncer, run_tls_server
from tests.support import DatabaseFactory, fetch_value, spawn_cli

TLS_QUERY = b"COPY (SELECT ssl, current_schema FROM pg_stat_ssl WHERE pid = pg_backend_pid()) TO STDOUT;"


@pytest.fixture(scope="module")
def server():
    with run_tls_server() as server:
        eventdb.connect(server.socket_url).db.restore(RELEASES_DIRECTORY / "0.1.0/database.dump")
        yield server


@pytest.fixture
def new_database_name(server):
    return conninfo_to_dict(DatabaseFactory(server.socket_url).create())["dbname"]


@pytest.fixture
def _no_installed_programs(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(programs, "_INSTALLATION_PATTERNS", ())


def build_url(server, sslmode=None, database_name="postgres"):
    query = f"&sslmode={sslmode}" if sslmode else ""
    if sslmode == "verify-full":
        query += f"&sslrootcert={server.directory / 'server.crt'}"
    return f"postgresql://postgres:{PASSWORD}@localhost:{server.port}/{database_name}?hostaddr=127.0.0.1{query}"


@pytest.mark.parametrize(
    ("sslmode", "has_path"), [(None, True), (None, False), ("require", False), ("verify-full", False)]
)
def test_backup_and_restore_use_tls(server, new_database_name, tmp_path, monkeypatch, sslmode, has_path):
    if not has_path:
        monkeypatch.setenv("PATH", "")
    source_db = eventdb.connect(build_url(server, sslmode))
    target_db = eventdb.connect(build_url(server, sslmode, new_database_name))
    previous_line_count = len(server.read_connection_log())
    target_db.db.restore(source_db.db.backup(tmp_path / "backup.dump"))
    lines = server.read_connection_log()[previous_line_count:]
    assert len(lines) == 4  # The check of the schema, the connection that pg_dump copies, pg_dump, and the restore.
    assert [line for line in lines if "SSL enabled" not in line] == []
    assert target_db.models.list() == source_db.models.list()


@pytest.mark.parametrize(("sslmode", "expected_ssl"), [(None, "t"), ("verify-full", "t"), ("disable", "f")])
def test_shell_has_the_encryption_of_the_library(server, monkeypatch, sslmode, expected_ssl):
    monkeypatch.setenv("PATH", "")
    result = spawn_cli("--db", build_url(server, sslmode), "db", "shell", input=TLS_QUERY)
    assert result.stdout.split() == [expected_ssl, "eventdb"], result.stderr


@pytest.mark.parametrize(
    ("sslmode", "expected_sslmode"), [(None, "require"), ("prefer", "require"), ("verify-full", "verify-full")]
)
def test_program_cannot_fall_back_to_plaintext(server, sslmode, expected_sslmode):
    with eventdb.connect(build_url(server, sslmode)).connection() as connection:
        assert programs.describe_target(connection).parameters["sslmode"] == expected_sslmode


def test_verification_from_the_environment_applies_to_programs(server, monkeypatch):
    monkeypatch.setenv("PGSSLMODE", "verify-full")
    monkeypatch.setenv("PGSSLROOTCERT", str(server.directory / "server.crt"))
    with eventdb.connect(build_url(server)).connection() as connection:
        parameters = programs.describe_target(connection).parameters
    assert parameters["sslmode"] == "verify-full"
    assert parameters["sslrootcert"] == str(server.directory / "server.crt")


def test_certificate_of_another_host_is_rejected(server, tmp_path):
    db = eventdb.connect(build_url(server, "verify-full").replace("localhost", "127.0.0.1"))
    with pytest.raises(DatabaseError, match="does not match host name"):
        db.db.backup(tmp_path / "backup.dump")


@pytest.mark.usefixtures("_no_installed_programs")
def test_backup_downloads_pg_dump_if_none_is_installed(server, new_database_name, tmp_path):
    source_db = eventdb.connect(build_url(server, "verify-full"))
    path = source_db.db.backup(tmp_path / "backup.dump")
    assert "SSL enabled" in server.read_connection_log()[-1]
    target_db = eventdb.connect(build_url(server, database_name=new_database_name))
    target_db.db.restore(path)
    assert target_db.models.list() == source_db.models.list()


@pytest.mark.usefixtures("_no_installed_programs")
def test_backup_fails_if_no_pg_dump_has_tls(server, tmp_path, monkeypatch):
    monkeypatch.setenv("EVENTDB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("EVENTDB_CONDA_CHANNEL", (tmp_path / "missing").as_uri())
    with pytest.raises(ResourceError, match=r"requires pg_dump 15 or later with TLS\. Install"):
        eventdb.connect(build_url(server)).db.backup(tmp_path / "backup.dump")
    assert not (tmp_path / "backup.dump").exists()


def test_backup_uses_the_socket_directory_of_the_library(server, tmp_path):
    if not server.has_default_socket:
        pytest.skip("only root can start a server in the default socket directory")
    db = eventdb.connect(f"postgresql://postgres@/postgres?port={server.port}")
    assert db.db.backup(tmp_path / "backup.dump").read_bytes().startswith(b"PGDMP")


def test_sslmode_has_no_effect_on_a_socket(server, tmp_path):
    db = eventdb.connect(f"{server.socket_url}&sslmode=require")
    assert db.db.backup(tmp_path / "backup.dump").read_bytes().startswith(b"PGDMP")


@pytest.mark.slow
def test_shell_backup_and_restore_work_behind_pgbouncer(server, new_database_name, tmp_path):
    with run_pgbouncer(server) as port:
        source_url, target_url = (
            f"postgresql://postgres@127.0.0.1:{port}/{name}" for name in ("postgres", new_database_name)
        )
        target_db = eventdb.connect(target_url)
        target_db.db.restore(eventdb.connect(source_url).db.backup(tmp_path / "backup.dump"))
        result = spawn_cli("--db", target_url, "db", "shell", input=b"COPY (SELECT count(*) FROM models) TO STDOUT;")
        assert result.stdout == "6\n", result.stderr
        assert fetch_value(target_db, "SELECT count(*) FROM models") == 6
