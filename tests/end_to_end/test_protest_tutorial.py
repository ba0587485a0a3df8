"""The commands of `docs/protests.md`, which run once, in order, on an empty database."""

import pytest

from tests.code_blocks import read_code_blocks, run_shell_blocks
from tests.support import PROJECT_ROOT

pytestmark = pytest.mark.slow

PAGE_PATH = PROJECT_ROOT / "docs/protests.md"


@pytest.fixture(scope="module")
def outputs(template_factory, empty_template, tmp_path_factory):
    url = template_factory.create(empty_template)
    return list(run_shell_blocks(PAGE_PATH, url, tmp_path_factory.mktemp("protests")).values())


def test_page_shows_the_example_seed_file():
    assert read_code_blocks(PAGE_PATH, "toml") == [(PROJECT_ROOT / "examples/types.toml").read_text(encoding="utf-8")]


def test_page_shows_the_first_records(outputs):
    table_lines = [line for line in PAGE_PATH.read_text(encoding="utf-8").splitlines() if line.startswith("| ")][:-1]
    expected_rows = [line.replace("|", " ").split() for line in table_lines]
    assert [line.split() for line in outputs[-2].splitlines()][: len(expected_rows)] == expected_rows


def test_page_shows_the_counts(outputs):
    assert outputs[-1].splitlines() == read_code_blocks(PAGE_PATH, "csv")[0].splitlines()
