"""Downloads from a mock conda channel."""

import asyncio
import hashlib
import shutil
from pathlib import Path

import pytest

from eventdb.conda import extract_package
from tests.servers import serve_directory


@pytest.fixture
def package_sha256(write_file, tmp_path, monkeypatch):
    """The hash of `noarch/mock-1-0.tar.bz2` in the channel that `EVENTDB_CONDA_CHANNEL` names."""
    content_directory = write_file("content/weights", "1234").parent
    path = shutil.make_archive(tmp_path / "channel/noarch/mock-1-0", "bztar", content_directory)
    with serve_directory(tmp_path) as port:
        monkeypatch.setenv("EVENTDB_CONDA_CHANNEL", f"http://127.0.0.1:{port}/channel")
        yield hashlib.sha256(Path(path).read_bytes()).hexdigest()


def test_package_is_extracted_inside_a_running_event_loop(package_sha256, tmp_path):
    async def run_notebook_cell():
        extract_package("noarch/mock-1-0.tar.bz2", package_sha256, tmp_path / "output")

    asyncio.run(run_notebook_cell())
    assert (tmp_path / "output/weights").read_text() == "1234"


def test_package_with_another_hash_is_rejected(package_sha256, tmp_path):
    with pytest.raises(ValueError, match=f"hash {package_sha256}, expected 00"):
        extract_package("noarch/mock-1-0.tar.bz2", "00", tmp_path / "output")
