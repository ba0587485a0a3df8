"""Shared fixtures. Each test gets a new database on a real server: the embedded one, or `EVENTDB_TEST_URL`."""

import logging
import os
from pathlib import Path

import psycopg
import pytest
from hypothesis import settings

import eventdb
from eventdb.cli.main import run_command
from eventdb.cli.messages import MessageHandler
from eventdb.db.embedded import EmbeddedServer
from tests import samples
from tests.support import CommandResult, DatabaseFactory

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _isolate_environment(monkeypatch, tmp_path):
    """Prevent any test from reaching the user's database."""
    monkeypatch.delenv("EVENTDB_URL", raising=False)
    monkeypatch.setenv("EVENTDB_HOME", str(tmp_path / "home"))
    yield
    EmbeddedServer(tmp_path / "home").stop()


@pytest.fixture(scope="session")
def server_url(tmp_path_factory):
    if url := os.environ.get("EVENTDB_TEST_URL"):
        yield url
        return
    server = EmbeddedServer(tmp_path_factory.mktemp("server"))
    url = server.start()
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("ALTER SYSTEM SET fsync = off")
        connection.execute("SELECT pg_reload_conf()")
    yield url
    server.stop()


@pytest.fixture(scope="session")
def template_factory(server_url):
    factory = DatabaseFactory(server_url)
    yield factory
    factory.drop_all()


@pytest.fixture(scope="session")
def empty_template(template_factory):
    url = template_factory.create()
    eventdb.connect(url).db.migrate()
    return url


@pytest.fixture(scope="session")
def populated_template(template_factory, empty_template):
    url = template_factory.create(empty_template)
    db = eventdb.connect(url)
    db.load(samples.generate_corpus(), corpus="text")
    db.load(samples.generate_corpus(24, seed=1, labelled=True), corpus="gold")
    db.load(samples.generate_corpus(8, seed=2, labelled=True), corpus="heldout")
    seeds = {"positive": samples.POSITIVE, "negative": samples.NEGATIVE, "add_positive": 2, "add_negative": 3}
    db.bootstrap("creswell", corpus="text", recipe="creswell2006", rounds=3, **seeds)
    db.bootstrap("default-lexicon", corpus="text", rounds=3, **seeds)
    db.train("jeong", corpus="gold", recipe="jeong2013")
    db.train("default-recogniser", corpus="gold", lexicon="default-lexicon")
    return url


@pytest.fixture
def database_factory(server_url):
    factory = DatabaseFactory(server_url)
    yield factory
    factory.drop_all()


@pytest.fixture
def empty_db(database_factory, empty_template, monkeypatch):
    """A database with a schema and no data. `run_cli` and `spawn_cli` also use it."""
    monkeypatch.setenv("EVENTDB_URL", database_factory.create(empty_template))
    return eventdb.connect()


@pytest.fixture
def db(database_factory, populated_template, monkeypatch):
    """A database with three corpora and a version of each recipe. `run_cli` and `spawn_cli` also use it."""
    monkeypatch.setenv("EVENTDB_URL", database_factory.create(populated_template))
    return eventdb.connect()


@pytest.fixture
def other_db(database_factory, empty_template):
    """A second, empty database."""
    return eventdb.connect(database_factory.create(empty_template))


@pytest.fixture
def run_cli(capsys):
    """A function that runs a command in this process and returns its `CommandResult`."""
    logger, handler = logging.getLogger("eventdb"), MessageHandler()
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)

    def run_arguments(*arguments):
        capsys.readouterr()
        exit_code = run_command(list(map(str, arguments)))
        return CommandResult(exit_code, *capsys.readouterr())

    yield run_arguments
    logger.removeHandler(handler)


@pytest.fixture(scope="session")
def data_directory():
    """The directory of real corpora."""
    if not os.environ.get("EVENTDB_TEST_DATA"):
        pytest.skip("EVENTDB_TEST_DATA is not set to a directory of real corpora")
    return Path(os.environ["EVENTDB_TEST_DATA"])


@pytest.fixture
def write_file(tmp_path):
    """A function that writes text or bytes to a path under `tmp_path` and returns the path."""

    def write_content(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_content
