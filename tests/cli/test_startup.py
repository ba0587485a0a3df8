"""Imports dominate the time of a short command, so each command must import only what it uses."""

import subprocess
import sys

import pytest

from tests.support import CLI_COMMAND, PROJECT_ROOT

ALWAYS_UNUSED_MODULES = {"nltk", "sklearn", "alembic", "matplotlib"}


@pytest.mark.parametrize(
    ("arguments", "unused_modules"),
    [
        ("--help", {"numpy", "sqlalchemy"}),
        ("models list", {"scipy", "spacy"}),
        ("seeds show creswell", {"scipy", "spacy"}),
        ("concordance riot --corpus text", {"scipy", "spacy"}),
        ("explain --mention 1", {"scipy.sparse._base", "scipy.special._ufuncs", "spacy"}),
        ("explain creswell riot", {"scipy.sparse._base", "scipy.special._ufuncs", "spacy", "eventdb.tagging.stages"}),
        ("tag examples/texts", {"sqlalchemy", "psycopg", "dateutil"}),
    ],
)
def test_command_does_not_import_unused_modules(db, arguments, unused_modules):
    if "--mention" in arguments:
        db.tag(corpus="heldout", model="default-recogniser")
    command = [sys.executable, "-X", "importtime", *CLI_COMMAND[1:], *arguments.split()]
    process = subprocess.run(command, capture_output=True, text=True, cwd=PROJECT_ROOT, check=True)
    imported_modules = {line.rpartition("|")[2].strip() for line in process.stderr.splitlines()}
    assert "typer" in imported_modules
    assert imported_modules & (unused_modules | ALWAYS_UNUSED_MODULES) == set()
