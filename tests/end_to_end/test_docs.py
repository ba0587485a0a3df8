"""The reference pages: their coverage, their links, and the examples in `python.md` and `operations.md`."""

import os
import re
import uuid

import psycopg
import pytest

import eventdb
from eventdb.errors import DatabaseError
from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.models.linear.recipe import TrainRecipe
from tests.code_blocks import read_code_blocks, run_python_blocks
from tests.support import PROJECT_ROOT, list_commands

DOCS_DIRECTORY = PROJECT_ROOT / "docs"
PAGE_PATHS = [PROJECT_ROOT / "README.md", PROJECT_ROOT / "benchmarks/README.md", *sorted(DOCS_DIRECTORY.glob("*.md"))]


def read_prose(page_path):
    """Return a page without its fenced code blocks."""
    return re.sub(r"```.*?```", "", page_path.read_text(encoding="utf-8"), flags=re.DOTALL)


def list_anchors(page_path):
    """Return the anchor that GitHub generates for each heading."""
    headings = re.findall(r"^#+ (.*)", read_prose(page_path), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_command_is_documented():
    page = read_prose(DOCS_DIRECTORY / "cli.md")
    assert [path for path in list_commands() if f"`eventdb {path}" not in page] == []


@pytest.mark.parametrize("recipe_class", [BootstrapRecipe, TrainRecipe])
def test_every_recipe_parameter_is_documented(recipe_class):
    page = read_prose(DOCS_DIRECTORY / "methods.md")
    assert [name for name in recipe_class.model_fields if name != "recipe" and f"`{name}`" not in page] == []


def test_relative_links_resolve():
    links = [
        (page_path, target, anchor)
        for page_path in PAGE_PATHS
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read_prose(page_path))
    ]
    assert links
    for page_path, target, anchor in links:
        target_path = page_path.parent / target if target else page_path
        assert target_path.exists(), page_path
        if anchor:
            assert anchor in list_anchors(target_path), page_path


def test_python_examples_run(empty_db, tmp_path):
    run_python_blocks(DOCS_DIRECTORY / "python.md", os.environ["EVENTDB_URL"], tmp_path)
    assert {"text": "strike", "class": "OCCURRENCE"} in empty_db.sql("SELECT text, class FROM events")


def test_read_only_role_can_explain_and_cannot_write(db):
    role, url = f"analyst_{uuid.uuid4().hex}", os.environ["EVENTDB_URL"]
    analyst_db = eventdb.connect(f"{url}{'&' if '?' in url else '?'}options=-crole%3D{role}")
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(read_code_blocks(DOCS_DIRECTORY / "operations.md", "sql")[0].replace("analyst", role))
        try:
            explanation = analyst_db.explain("creswell", "riot")
            assert len(explanation.examples) == 3
            assert explanation == db.explain("creswell", "riot")
            with pytest.raises(DatabaseError, match="permission denied"):
                analyst_db.sql("DELETE FROM models", write=True)
        finally:
            connection.execute(f"DROP OWNED BY {role}; DROP ROLE {role}")
