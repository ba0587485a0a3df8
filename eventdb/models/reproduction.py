"""The comparison of a stored version with a model that is fitted again from the same inputs."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection

from eventdb.arrays import Floats
from eventdb.corpus.records import SnapshotRecord
from eventdb.corpus.snapshots import compute_documents_digest, list_pinned_document_ids
from eventdb.models.base import Check, ModelFamily, ModelT, TrainingSpec
from eventdb.provenance.environment import describe_environment
from eventdb.provenance.repository import get_build_info, get_inputs, get_parents
from eventdb.provenance.versions import Version
from eventdb.rows import Rows

WEIGHT_TOLERANCE = 1e-3
"""The largest accepted difference of a weight or a score: absolute up to a magnitude of 1, and relative above it."""


@dataclass(frozen=True)
class Reproduction:
    """The result of fitting a version again.

    Attributes:
        model: The version, as `name@3`.
        fingerprint: Its stored fingerprint.
        checks: Each part, and whether it is the `same`, `differs`, or was `not checked`.
        reproduced_parts: The parts of the model itself that were rebuilt and are the same. Its documents are not
            among them.
    """

    model: str
    fingerprint: str
    checks: Rows[Check]
    reproduced_parts: list[str]

    @property
    def matches(self) -> bool:
        """Whether some part of the model was rebuilt, and no check found a difference."""
        return self.failure_message is None

    @property
    def failure_message(self) -> str | None:
        """Why the version does not match, or `None` if it does."""
        if _has_difference(self.checks):
            return f"{self.model} did not reproduce. The table says what differs."
        if not self.reproduced_parts:
            return (
                f"Nothing could be rebuilt: the documents of {self.model} are not in this database. "
                "Reproduce it in the database where it was built."
            )
        return None


def read_training_spec(connection: Connection, version: Version) -> TrainingSpec:
    """Return the parameters, inputs and parents that `version` was fitted from."""
    inputs, parents = get_inputs(connection, version), get_parents(connection, version)
    return TrainingSpec(version.parameters, inputs, version.parser, parents)


def reproduce_version(connection: Connection, family: ModelFamily[ModelT], version: Version) -> Reproduction:
    """Check the pinned documents of `version`, and then its model. After a mismatch, also compare the environment."""
    checks = Rows(_check_documents(connection, *version_input) for version_input in get_inputs(connection, version))
    model_checks = family.verify(connection, version)
    checks += model_checks
    if _has_difference(checks):
        checks.append(_check_environment(connection, version))
    reproduced_parts = [check["part"] for check in model_checks if check["result"] == "same"]
    return Reproduction(str(version), version.fingerprint, checks, reproduced_parts)


def compare_models(
    version: Version, stored_model: ModelT, rebuilt_model: ModelT | None, reused_components: Collection[str] = ()
) -> list[Check]:
    """Compare each component of a model with its reproduction. This serves `ModelFamily.verify`.

    Args:
        version: The version, with the expected digests.
        stored_model: Its model, as loaded from the database.
        rebuilt_model: The model that was fitted again, or `None` if the inputs are not in this database. The stored
            model is then only checked against the digests.
        reused_components: The components that `rebuilt_model` took from `stored_model` and did not recompute.
    """
    model = stored_model if rebuilt_model is None else rebuilt_model
    checks = []
    for component, digest in model.compute_digests().items():
        if digest != version.digests[component]:
            checks.append(_create_check(component, False, stored_model.describe_difference(model, component)))
        elif rebuilt_model is None or component in reused_components:
            checks.append(_create_check(component, None, "intact, but cannot be rebuilt without the sentences"))
        else:
            checks.append(_create_check(component, True, ""))
    if rebuilt_model is not None:
        rebuilt_weights = rebuilt_model.get_weights()
        for component, weights in stored_model.get_weights().items():
            if weights.size or rebuilt_weights[component].size:
                checks.append(_check_weights(component, weights, rebuilt_weights[component]))
    return checks


def _has_difference(checks: Collection[Check]) -> bool:
    return any(check["result"] == "differs" for check in checks)


def _check_documents(connection: Connection, role: str, snapshot: SnapshotRecord) -> Check:
    part = f"{role} documents"
    if snapshot.imported or not snapshot.documents:
        return _create_check(part, None, "there are no sentences in this database")
    digest = compute_documents_digest(connection, list_pinned_document_ids(connection, snapshot))
    return _create_check(part, digest == snapshot.documents_sha256, f"{snapshot.documents:,} pinned")


def _check_weights(component: str, expected: Floats, actual: Floats) -> Check:
    difference = np.inf
    if expected.shape == actual.shape:
        difference = np.max(np.abs(expected - actual) / np.maximum(np.abs(expected), 1))
    return _create_check(component, bool(difference <= WEIGHT_TOLERANCE), f"largest difference {difference:.1e}")


def _check_environment(connection: Connection, version: Version) -> Check:
    build_environment = get_build_info(connection, version)["environment"]
    changes = [
        f"{name} was {build_environment.get(name)}, is {value}"
        for name, value in describe_environment().items()
        if build_environment.get(name) != value
    ]
    return _create_check("code and platform", not changes, "; ".join(changes))


def _create_check(part: str, is_equal: bool | None, detail: str) -> Check:
    if is_equal is None:
        return {"part": part, "result": "not checked", "detail": detail}
    return {"part": part, "result": "same" if is_equal else "differs", "detail": detail}
