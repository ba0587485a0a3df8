"""The verification and the repair of cache entries."""

import os
import shutil

import pytest

from eventdb import downloads
from eventdb.cache import compute_entry_digest, get_or_create_cache_entry
from eventdb.errors import ResourceError
from eventdb.parsing.languages.english import wordnet
from eventdb.remedies import Remedy

PIPELINE = "en_core_web_sm"


@pytest.fixture(scope="module")
def original_cache():
    """The cache of the test session, with the default pipeline and all of WordNet. Tests do not modify it."""
    wordnet.get_wordnet()
    downloads.get_wordnet_directory()
    return downloads.get_pipeline_directory(PIPELINE).parent


@pytest.fixture
def cache_directory(tmp_path, monkeypatch):
    """An empty cache, with mirrors that have no packages."""
    monkeypatch.setenv("EVENTDB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("EVENTDB_CONDA_CHANNEL", (tmp_path / "channel").as_uri())
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", (tmp_path / "index").as_uri())
    return tmp_path / "cache"


@pytest.fixture
def copy_entry(original_cache, cache_directory):
    """A function that copies an entry to `cache_directory` without its manifest, as release 0.1.0 stored it."""
    return lambda name: shutil.copytree(
        original_cache / name, cache_directory / name, ignore=shutil.ignore_patterns(".*")
    )


def write_entry(output_directory):
    (output_directory / "weights").write_text("1234")
    return output_directory


def fail_download(_output_directory):
    raise ConnectionError("no route\nto http://ada:s3cret@localhost/file")


def get_entry(create_entry):
    return get_or_create_cache_entry("entry", create_entry, progress_message="Writing", remedy=Remedy("Retry."))


@pytest.mark.usefixtures("cache_directory")
def test_valid_entry_is_reused():
    entry_path = get_entry(write_entry)
    (entry_path / "unrelated").touch()
    assert get_entry(fail_download) == entry_path


@pytest.mark.usefixtures("cache_directory")
@pytest.mark.parametrize(
    ("file_name", "content"), [("weights", "12"), ("weights", "1235"), ("weights", None), (".checksums.json", "{")]
)
def test_corrupt_entry_is_replaced(file_name, content):
    path = get_entry(write_entry) / file_name
    original_content = path.read_text()
    path.unlink() if content is None else path.write_text(content)
    get_entry(write_entry)
    assert path.read_text() == original_content


def test_failed_repair_has_a_one_line_error_and_removes_nothing(cache_directory):
    entry_path = get_entry(write_entry)
    (entry_path / "weights").write_text("12")
    with pytest.raises(ResourceError) as error_info:
        get_entry(fail_download)
    assert str(error_info.value) == (
        f"Could not replace the corrupt cache entry {entry_path} (no route to http://localhost/file). Retry."
    )
    assert sorted(path.name for path in cache_directory.iterdir() if path.suffix != ".lock") == ["entry"]


def test_unwritable_cache_error_names_the_variable(write_file, monkeypatch):
    cache_directory = write_file("file", "") / "cache"  # Unlike permissions, this also stops root.
    monkeypatch.setenv("EVENTDB_CACHE", str(cache_directory))
    with pytest.raises(ResourceError) as error_info:
        get_entry(write_entry)
    assert str(error_info.value) == (
        f"Could not create the cache entry {cache_directory / 'entry'} (Not a directory). "
        "Set EVENTDB_CACHE to a writable directory with free space."
    )


def test_entries_without_a_manifest_are_used_without_a_write(copy_entry, cache_directory):
    names = [f"{PIPELINE}-3.8.0", "wordnet-3.0", "wordnet-3.0-tables-2"]
    entry_paths = list(map(copy_entry, names))
    assert downloads.get_pipeline_directory(PIPELINE) == entry_paths[0]
    assert downloads.get_wordnet_directory() == entry_paths[1]
    assert len(wordnet.get_wordnet.__wrapped__().names) == 117659
    assert sorted(cache_directory.iterdir()) == entry_paths


def test_truncated_pipeline_is_reported_by_path(copy_entry):
    entry_path = copy_entry(f"{PIPELINE}-3.8.0")
    os.truncate(entry_path / "parser/model", 1000)
    with pytest.raises(ResourceError, match=f"^Could not replace the corrupt cache entry {entry_path} [^\n]*$"):
        downloads.get_pipeline_directory(PIPELINE)


def test_tables_are_not_built_from_truncated_wordnet_files(copy_entry, cache_directory):
    entry_path = copy_entry("wordnet-3.0")
    os.truncate(entry_path / "cntlist.rev", 0)  # NLTK would report no error, and every sense count would be 0.
    with pytest.raises(ResourceError, match=f"^Could not replace the corrupt cache entry {entry_path} "):
        wordnet.get_wordnet.__wrapped__()
    assert not (cache_directory / "wordnet-3.0-tables-2").exists()


@pytest.mark.slow
def test_truncated_table_is_rebuilt(copy_entry, original_cache):
    copy_entry("wordnet-3.0")
    entry_path = copy_entry("wordnet-3.0-tables-2")
    os.truncate(entry_path / "senses.json", 1000)
    wordnet.get_wordnet.__wrapped__()
    assert compute_entry_digest(entry_path) == compute_entry_digest(original_cache / entry_path.name)
