"""Platform-independent hashes of JSON values and integer arrays."""

import hashlib
import json
from typing import Any

import numpy as np


def compute_digest(*parts: Any) -> str:
    """Return the hexadecimal SHA-256 of `parts`, each a JSON value or an integer array."""
    sha256 = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            sha256.update(part.astype("<i8", casting="same_kind").tobytes())
        else:
            sha256.update(json.dumps(part, sort_keys=True).encode())
        sha256.update(b"\n")
    return sha256.hexdigest()
