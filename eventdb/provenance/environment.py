"""The code, libraries and platform that a result may depend on."""

import hashlib
import platform
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "spacy", "thinc", "nltk", "sqlalchemy", "psycopg")
# In a checkout the two subpackages are outside the directory of `eventdb`. In a wheel they are inside it.
_SOURCE_PACKAGES = ("eventdb", "eventdb.cli", "eventdb.migrations")
_SOURCE_SUFFIXES = (".py", ".sql")


@cache
def describe_environment() -> dict[str, str]:
    """Return the source hash, the platform, and the versions of eventdb, Python and the main libraries."""
    directories = {package.replace(".", "/"): Path(str(files(package))) for package in _SOURCE_PACKAGES}
    return {
        "eventdb": version("eventdb"),
        "source_sha256": compute_source_digest(directories),
        "python": platform.python_version(),
        "platform": f"{platform.system()} {platform.machine()}",
        **{library: version(library) for library in _LIBRARIES},
    }


def compute_source_digest(directories: Mapping[str, Path]) -> str:
    """Return the SHA-256 of the Python and SQL files under `directories`, whose keys are their installed paths."""
    source_files = {
        f"{installed_path}/{path.relative_to(directory).as_posix()}": path
        for installed_path, directory in directories.items()
        for path in directory.rglob("*")
        if path.suffix in _SOURCE_SUFFIXES
    }
    sha256 = hashlib.sha256()
    for _, path in sorted(source_files.items()):
        sha256.update(path.read_bytes())
    return sha256.hexdigest()
