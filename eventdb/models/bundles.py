"""The bundle format: one version in a ZIP archive of JSON values and NumPy arrays, with no pickles."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eventdb.errors import InputError
from eventdb.files import write_atomically
from eventdb.models.base import BundleParts
from eventdb.names import STARTER, STARTER_NOUNS
from eventdb.provenance.versions import ModelReference, Version
from eventdb.remedies import Command, Remedy

BUNDLE_FORMAT = 2
BUNDLE_SUFFIX = ".eventdb"
MAX_UNPACKED_BYTES = 4 * 2**30

_FAST_COMPRESSION_MIN_BYTES = 8 * 2**20  # Level 1 takes a quarter of the time of level 6.
_MANIFEST_PART = "manifest"
_VERSION_FIELDS = ("family", "parser", "parameters", "summary", "digests", "name", "version", "origin")
_CORRUPTION_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RecursionError)


class BundleInput(NamedTuple):
    """An input snapshot's role and description. Its documents are not in the bundle."""

    role: str
    description: Any


@dataclass(frozen=True)
class Bundle:
    """The content of a bundle file. `parts` is the fitted model, as its family packs it."""

    version: Version
    inputs: list[BundleInput]
    parts: BundleParts


def is_bundle_path(model: ModelReference) -> bool:
    """Return whether `model` refers to a bundle file, and not to a stored version."""
    return str(model).endswith(BUNDLE_SUFFIX)


def get_built_in_bundle_path(name: str) -> Path:
    """Return the bundle of the built-in model `name`."""
    return Path(str(files("eventdb.data") / f"{name}{BUNDLE_SUFFIX}"))


def find_bundle_path(model: ModelReference) -> Path | None:
    """Return the bundle of `model` if it is a path or the name of a built-in model, and otherwise `None`."""
    if is_bundle_path(model):
        return Path(str(model))
    return get_built_in_bundle_path(str(model)) if str(model) in (STARTER, STARTER_NOUNS) else None


def is_bundle_file(path: Path) -> bool:
    """Return whether the file `path` is a ZIP archive with a manifest, as a bundle of any format is."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
    return f"{_MANIFEST_PART}.json" in names and all(name.endswith((".json", ".npy")) for name in names)


def write_bundle(path: Path, bundle: Bundle) -> None:
    """Write `bundle` to `path` atomically. Equal bundles give identical files."""
    manifest = {
        "format": BUNDLE_FORMAT,
        "fingerprint": bundle.version.fingerprint,
        **{field: getattr(bundle.version, field) for field in _VERSION_FIELDS},
        "inputs": bundle.inputs,
    }
    with write_atomically(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, part in {**bundle.parts, _MANIFEST_PART: manifest}.items():
            if isinstance(part, np.ndarray):
                member_name, content = f"{name}.npy", _serialize_array(part)
            else:
                member_name, content = f"{name}.json", json.dumps(part, separators=(",", ":")).encode()
            compression_level = 1 if len(content) > _FAST_COMPRESSION_MIN_BYTES else 6
            # A default ZipInfo has a constant timestamp.
            archive.writestr(zipfile.ZipInfo(member_name), content, zipfile.ZIP_DEFLATED, compression_level)


@contextmanager
def open_bundle(path: Path) -> Iterator[Bundle]:
    """Yield the bundle at `path`. Each part is read on access.

    Raises:
        InputError: The file is missing, too large or of a newer format, or the `with` block fails on invalid content.
    """
    if not path.is_file():
        raise InputError(f"There is no file {path}.", Remedy("Create a bundle with ", Command("models export"), "."))
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{path} unpacks to over {MAX_UNPACKED_BYTES // 2**30} GB, the limit for a bundle.")
            parts = _ArchiveParts(archive)
            manifest = parts[_MANIFEST_PART]
            if manifest["format"] > BUNDLE_FORMAT:
                raise InputError(
                    f"{path} has bundle format {manifest['format']}, which is newer than {BUNDLE_FORMAT}.",
                    Remedy("Upgrade eventdb."),
                )
            version = Version(**{field: manifest[field] for field in _VERSION_FIELDS})
            if version.fingerprint != manifest["fingerprint"]:
                raise ValueError("its fingerprint does not match")
            yield Bundle(version, list(map(BundleInput._make, manifest["inputs"])), parts)
    except _CORRUPTION_ERRORS as error:
        reason = str(error).partition("\n")[0] or type(error).__name__
        raise InputError(
            f"{path} is not a valid eventdb bundle ({reason}).", Remedy("Export or copy it again.")
        ) from error


class _ArchiveParts(Mapping[str, Any]):
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._member_names = {member_name.rpartition(".")[0]: member_name for member_name in archive.namelist()}

    def __getitem__(self, name: str) -> Any:
        content = self._archive.read(self._member_names[name])
        if self._member_names[name].endswith(".npy"):
            return np.load(io.BytesIO(content), allow_pickle=False)
        return json.loads(content)

    def __iter__(self) -> Iterator[str]:
        return iter(self._member_names)

    def __len__(self) -> int:
        return len(self._member_names)


def _serialize_array(array: NDArray[Any]) -> bytes:
    """Return `array` in NumPy's format, with integers in the smallest type that holds them."""
    if array.dtype.kind in "iu" and array.size:
        extreme_value = int(array.max()) if array.min() >= 0 else -int(np.abs(array).max()) - 1
        array = array.astype(np.min_scalar_type(extreme_value))
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()
