"""The selection and the invocation of PostgreSQL's client programs."""

from pathlib import Path

import pytest

from eventdb.db import programs
from eventdb.db.embedded import BUNDLED_MAJOR_VERSION, get_program_path
from eventdb.db.programs import Program, Target, describe_target, find_program, prepare_invocation
from eventdb.db.repository import GssapiStatus


@pytest.fixture
def install_programs(write_file, monkeypatch):
    """A function that sets `PATH` to one mock pg_dump for each given `--version` output, and returns their paths."""

    def install_mocks(*outputs):
        paths = [write_file(f"{index}/pg_dump", f"#!/bin/sh\necho '{text}'") for index, text in enumerate(outputs)]
        for path in paths:
            path.chmod(0o755)
        monkeypatch.setenv("PATH", ":".join(str(path.parent) for path in paths))
        return paths

    return install_mocks


def test_bundled_program_is_preferred_without_encryption(install_programs):
    install_programs("pg_dump (PostgreSQL) 99.1")
    program = find_program("pg_dump", BUNDLED_MAJOR_VERSION, needs_security_libraries=False)
    assert program.path == get_program_path("pg_dump")


def test_encryption_selects_an_installed_program(install_programs):
    [path] = install_programs("pg_dump (PostgreSQL) 16.4 (Debian 16.4-1)")
    assert find_program("pg_dump", 15, needs_security_libraries=True) == Program(path, "16.4")


def test_newer_server_selects_the_first_program_that_is_new_enough(install_programs):
    paths = install_programs("no version", "pg_dump (PostgreSQL) 98.1", "pg_dump (PostgreSQL) 99beta1")
    assert find_program("pg_dump", 99, needs_security_libraries=False) == Program(paths[2], "99")


@pytest.mark.parametrize(
    ("parameters", "expected_version"),
    [
        ({"sslrootcert": "/ca.crt"}, 0),
        ({"sslrootcert": "system"}, 16),
        ({"require_auth": "scram-sha-256", "sslnegotiation": "direct"}, 17),
    ],
)
def test_parameters_determine_the_oldest_libpq(parameters, expected_version):
    assert Target(parameters, 15, True).min_libpq_version == expected_version


def test_gssapi_encryption_is_required_of_programs(empty_db, monkeypatch):
    monkeypatch.setattr(programs, "get_gssapi_status", lambda _: GssapiStatus(True, True))
    with empty_db.connection() as connection:
        target = describe_target(connection)
    assert target.parameters["gssencmode"] == "require"
    assert target.needs_security_libraries is True


def test_secrets_are_absent_from_the_command_line():
    target = Target({"host": "/socket", "password": "first", "sslpassword": "second"}, 15, True)
    with prepare_invocation(Program(Path("psql"), "15.1"), target) as invocation:
        assert invocation["args"] == [Path("psql"), "--dbname=host=/socket service=eventdb"]
        assert invocation["env"]["PGPASSWORD"] == "first"
        assert Path(invocation["env"]["PGSERVICEFILE"]).read_text() == "[eventdb]\nsslpassword=second\n"
