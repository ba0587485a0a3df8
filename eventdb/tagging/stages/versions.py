"""The version of a stage, which provenance records."""

import hashlib
from importlib.resources.abc import Traversable

_DIGEST_LENGTH = 8


def compute_stage_version(revision: int, *data_paths: Traversable) -> str:
    """Return `revision`, which a maintainer increments when the code's output changes, and a digest of `data_paths`.

    Line endings in text files are normalized, so that the version does not depend on how Git checked them out.
    """
    sha256 = hashlib.sha256()
    for path in data_paths:
        content = path.read_bytes()
        sha256.update(content if path.name.endswith(".npz") else content.replace(b"\r\n", b"\n"))
    return f"{revision}-{sha256.hexdigest()[:_DIGEST_LENGTH]}"
