"""Named JSON values, arrays and sparse matrices in NumPy's `.npz` format, without pickles."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

import numpy as np
import scipy
from numpy.typing import NDArray

from eventdb.arrays import Sparse


class Archive:
    """The content of `file`, which `write_archive` wrote. Each part is read on access."""

    def __init__(self, file: Path | IO[bytes]) -> None:
        self._arrays = np.load(file, allow_pickle=False)

    def read_array(self, name: str) -> NDArray[Any]:
        """Return the array `name`."""
        return np.asarray(self._arrays[name])

    def read_json(self, name: str) -> Any:
        """Return the JSON value `name`."""
        return json.loads(self._arrays[name].tobytes())

    def read_sparse(self, name: str) -> Sparse:
        """Return the CSR matrix `name`, with the type of its values as it was stored."""
        shape = tuple(self._arrays[f"{name}/shape"].tolist())
        indices = self._arrays[f"{name}/steps"].cumsum(dtype=np.int64) % max(shape[1], 1)
        offsets = self._arrays[f"{name}/offsets"].astype(np.int32)
        return scipy.sparse.csr_array((self._arrays[f"{name}/data"], indices.astype(np.int32), offsets), shape=shape)


def write_archive(file: Path | IO[bytes], parts: Mapping[str, Any], *, compress: bool) -> None:
    """Write `parts`, each of which is an array, a CSR matrix or a JSON value, to `file`."""
    arrays: dict[str, Any] = {}
    for name, part in parts.items():
        if isinstance(part, np.ndarray):
            arrays[name] = part
        elif scipy.sparse.issparse(part):
            column_count = max(part.shape[1], 1)
            steps = np.diff(part.indices, prepend=0) % column_count  # Delta coding halves the compressed size.
            arrays[f"{name}/shape"] = np.array(part.shape)
            arrays[f"{name}/steps"] = steps.astype(np.min_scalar_type(column_count))
            arrays[f"{name}/offsets"] = part.indptr
            arrays[f"{name}/data"] = part.data
        else:
            arrays[name] = np.frombuffer(json.dumps(part, separators=(",", ":")).encode(), np.uint8)
    (np.savez_compressed if compress else np.savez)(file, **arrays)
