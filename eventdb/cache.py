"""The cache of downloaded and derived files. An entry is a directory that is verified on use, and replaced if corrupt.

The checksums detect accidental damage, such as an incomplete copy. They are CRC-32, which takes 5 ms for the default
pipeline. The authenticity of a download is verified separately, by SHA-256.
"""

import json
import logging
import os
import re
import shutil
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs
from filelock import FileLock

from eventdb.digests import compute_digest
from eventdb.errors import ResourceError
from eventdb.remedies import Remedy

logger = logging.getLogger(__name__)

_MANIFEST_NAME = ".checksums.json"
_READ_BYTE_COUNT = 2**18


def get_cache_directory() -> Path:
    """Return `EVENTDB_CACHE`, or the platform's cache directory for the current user."""
    return Path(os.environ.get("EVENTDB_CACHE") or platformdirs.user_cache_dir("eventdb"))


def get_or_create_cache_entry(
    name: str,
    create_entry: Callable[[Path], Path],
    *,
    progress_message: str,
    remedy: Remedy,
    known_digest: str | None = None,
) -> Path:
    """Return the path of a verified cache entry, creating the entry under a file lock if it is missing or corrupt.

    An interrupted attempt never leaves an incomplete entry, and a failed one never removes an existing entry. Nothing
    is written if the entry is valid, so a complete cache may be read-only.

    Args:
        name: The entry's name in the cache directory.
        create_entry: A function that writes the entry to an empty temporary directory, and returns the path to
            rename: that directory or a directory in it.
        progress_message: The message to log before `create_entry` is called.
        remedy: The remedy to report if `create_entry` fails.
        known_digest: The `compute_entry_digest` that verifies an entry without a manifest, such as a user's copy.

    Raises:
        ResourceError: The cache directory is not writable, or `create_entry` failed.
    """
    entry_path = get_cache_directory() / name
    if _is_valid(entry_path, known_digest):
        return entry_path
    is_corrupt = os.path.lexists(entry_path)
    try:
        entry_path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(entry_path.with_name(f"{name}.lock")):
            if not _is_valid(entry_path, known_digest):  # Another process may have created it in the meantime.
                logger.info("%s (%s)", progress_message, f"{entry_path} is corrupt" if is_corrupt else "first use only")
                _replace_entry(entry_path, create_entry, remedy)
    except OSError as error:
        raise ResourceError(
            f"Could not {'replace the corrupt' if is_corrupt else 'create the'} cache entry {entry_path} "
            f"({error.strerror or error}).",
            Remedy("Set EVENTDB_CACHE to a writable directory with free space."),
        ) from error
    return entry_path


def compute_entry_digest(entry_path: Path) -> str:
    """Return a digest of the names and contents of the files in `entry_path`, except hidden files."""
    return compute_digest(_build_manifest(entry_path))[:16]


def _is_valid(entry_path: Path, known_digest: str | None) -> bool:
    try:
        if manifest := _read_manifest(entry_path):
            return all(_compute_checksum(entry_path / name) == checksum for name, checksum in manifest.items())
        return compute_entry_digest(entry_path) == known_digest
    except OSError:
        return False


def _read_manifest(entry_path: Path) -> dict[str, int]:
    """Return the recorded checksum of each file by relative path. It is empty if the manifest is missing or corrupt."""
    with suppress(FileNotFoundError, TypeError, ValueError):
        return dict(json.loads((entry_path / _MANIFEST_NAME).read_bytes()))
    return {}


def _build_manifest(entry_path: Path) -> dict[str, int]:
    paths = (path for path in entry_path.rglob("[!.]*") if path.is_file())
    return {path.relative_to(entry_path).as_posix(): _compute_checksum(path) for path in paths}


def _compute_checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as stream:
        while block := stream.read(_READ_BYTE_COUNT):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _replace_entry(entry_path: Path, create_entry: Callable[[Path], Path], remedy: Remedy) -> None:
    temporary_directory = entry_path.with_name(f"{entry_path.name}.partial")
    shutil.rmtree(temporary_directory, ignore_errors=True)
    (temporary_directory / "new").mkdir(parents=True)
    has_previous_entry = os.path.lexists(entry_path)
    try:
        try:
            new_entry_path = create_entry(temporary_directory / "new")
        except ResourceError:
            raise
        except Exception as error:  # The download clients' exceptions have no narrower common base class.
            action = "replace the corrupt" if has_previous_entry else "fetch the"
            message = f"Could not {action} cache entry {entry_path} ({_summarize_error(error)})."
            raise ResourceError(message, remedy) from error
        (new_entry_path / _MANIFEST_NAME).write_text(json.dumps(_build_manifest(new_entry_path)))
        if has_previous_entry:
            entry_path.rename(temporary_directory / "previous")
        new_entry_path.rename(entry_path)
    finally:
        shutil.rmtree(temporary_directory, ignore_errors=True)


def _summarize_error(error: Exception) -> str:
    """Return the message of `error` on one line, without the credentials of any URL."""
    return re.sub(r"//[^/\s]*@", "//", " ".join(str(error).split())) or type(error).__name__
