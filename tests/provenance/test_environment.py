"""The digest of the source code, and the description of the environment."""

import numpy as np
import pytest

from eventdb.provenance.environment import compute_source_digest, describe_environment
from tests.support import PROJECT_ROOT


@pytest.mark.parametrize(
    ("name", "is_source"),
    [("module.py", True), ("nested/queries.sql", True), ("module.pyc", False), ("notes.md", False)],
)
def test_source_digest_covers_python_and_sql_files(write_file, tmp_path, name, is_source):
    digests = set()
    for content in ("first", "second"):
        write_file(f"package/{name}", content)
        digests.add(compute_source_digest({"package": tmp_path / "package"}))
    assert len(digests) == (2 if is_source else 1)


def test_source_digest_is_equal_for_a_checkout_and_a_wheel(write_file, tmp_path):
    for name in ("checkout/package/main.py", "wheel/package/main.py"):
        write_file(name, "main")
    for name in ("checkout/cli/app.py", "wheel/package/cli/app.py"):
        write_file(name, "app")
    checkout = {"package": tmp_path / "checkout/package", "package/cli": tmp_path / "checkout/cli"}
    wheel = {"package": tmp_path / "wheel/package", "package/cli": tmp_path / "wheel/package/cli"}
    assert compute_source_digest(checkout) == compute_source_digest(wheel)


def test_environment_has_the_source_digest_and_library_versions():
    directories = {"eventdb": "eventdb", "eventdb/cli": "cli", "eventdb/migrations": "migrations"}
    environment = describe_environment.__wrapped__()
    assert environment["source_sha256"] == compute_source_digest(
        {installed_path: PROJECT_ROOT / name for installed_path, name in directories.items()}
    )
    assert environment["numpy"] == np.__version__
