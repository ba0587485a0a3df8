"""Helpers that tests in several packages import. Fixtures are in `conftest.py`."""

import json
import re
import subprocess
import sys
import uuid
from pathlib import Path
from typing import NamedTuple

import psycopg
import typer.main

from eventdb.cli.main import app

PROJECT_ROOT = Path(__file__).parents[1]
CLI_COMMAND = [sys.executable, "-m", "eventdb.cli"]


class CommandResult(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        """The parsed standard output of a command that succeeded."""
        assert self.exit_code == 0, self.stderr
        return json.loads(self.stdout)


class DatabaseFactory:
    """Creates uniquely named databases on the server at `server_url`."""

    def __init__(self, server_url):
        self._server_url = server_url
        self._names = []

    def create(self, template_url=None):
        """Create a database, empty or as a copy of `template_url`, and return its URL."""
        name = f"eventdb_test_{uuid.uuid4().hex}"
        template = re.search(r"eventdb_test_\w+", template_url)[0] if template_url else "template0"
        self._execute_sql(f"CREATE DATABASE {name} TEMPLATE {template} ENCODING 'UTF8'")
        self._names.append(name)
        return re.sub(r"^(\w+://[^/?]*)/?[^?]*", rf"\1/{name}", self._server_url)

    def drop_all(self):
        while self._names:
            self._execute_sql(f"DROP DATABASE {self._names.pop()} WITH (FORCE)")

    def _execute_sql(self, statement):
        with psycopg.connect(self._server_url, autocommit=True) as connection:
            connection.execute(statement)


def spawn_cli(*arguments, **subprocess_options):
    """Run a command in a subprocess."""
    command = [*CLI_COMMAND, *map(str, arguments)]
    process = subprocess.run(command, capture_output=True, timeout=300, **subprocess_options)
    return CommandResult(process.returncode, process.stdout.decode(), process.stderr.decode())


def fetch_value(db, query, *parameters):
    """Return the only value of a query that gives one row and one column."""
    [row] = db.sql(query, parameters or None)
    [value] = row.values()
    return value


def read_corpus_contents(db, corpus):
    """Return the sorted tokens and triples of `corpus`, without database ids."""
    queries = (
        "SELECT document, sentence, token, start_char, text, lemma, tag, head, relation FROM tokens",
        "SELECT term, role, relation, other, count FROM triples",
    )
    return [sorted(tuple(row.values()) for row in db.sql(f"{query} WHERE corpus = %s", [corpus])) for query in queries]


def list_commands():
    """Return each command of the command line, by its path such as `models list`."""

    def iterate_commands(command, path):
        if not hasattr(command, "commands"):
            yield " ".join(path), command
        for name, subcommand in getattr(command, "commands", {}).items():
            yield from iterate_commands(subcommand, (*path, name))

    return dict(iterate_commands(typer.main.get_command(app), ()))
