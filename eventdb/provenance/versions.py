"""A model version, as the public interface returns it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias, TypedDict

from eventdb.digests import compute_digest

JsonObject: TypeAlias = dict[str, Any]
"""A stored JSON object whose keys depend on the model family."""


class ParentReference(TypedDict):
    """A parent version, identified across databases by its fingerprint."""

    model: str
    fingerprint: str


class BuildInfo(TypedDict):
    """The original name of a version, when and in which environment it was built, and its parents by role."""

    model: str
    built_at: str
    environment: dict[str, str]
    parents: dict[str, ParentReference]


@dataclass(frozen=True)
class Version:
    """The metadata of a model version. `str(version)` is `name@3`, and any call accepts it as a model name.

    Attributes:
        family: The model family: `bootstrapped` or `trained`.
        parser: The spaCy pipeline that parsed its training data.
        parameters: The recipe, with every parameter resolved.
        summary: Its sizes, and the hyperparameters that were tuned.
        digests: A hash of each input and each discrete result. Weights are excluded: they match within a tolerance.
        name: The model name.
        version: The version number under that name, from 1.
        origin: For an imported version, where it was built. Otherwise `None`.
        id: Its row id in this database, or 0 if it was read from a bundle.
    """

    family: str
    parser: str
    parameters: JsonObject
    summary: JsonObject
    digests: dict[str, str]
    name: str = ""
    version: int = 0
    origin: BuildInfo | None = None
    id: int = field(default=0, compare=False)

    @property
    def fingerprint(self) -> str:
        """The hash of `digests`, which is equal for equal data, parameters and results."""
        return compute_digest(self.digests)

    def __str__(self) -> str:
        return f"{self.name}@{self.version}"


ModelReference: TypeAlias = str | Path | Version
"""A model name, `name@3`, a `Version` or, where a bundle is accepted, its path."""
