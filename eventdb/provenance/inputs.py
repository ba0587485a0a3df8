"""The snapshots that a version pins, each with its role."""

from typing import NamedTuple

from eventdb.corpus.records import SnapshotRecord
from eventdb.digests import compute_digest

# The values are stored in `model_inputs.role`, and are part of each fingerprint.
TRAINING_ROLE = "corpus"
VALIDATION_ROLE = "validate"
CANDIDATES_ROLE = "candidates"
TEST_ROLE = "test"


class VersionInput(NamedTuple):
    """One snapshot, and what the version used it for."""

    role: str
    snapshot: SnapshotRecord


class VersionInputs(tuple[VersionInput, ...]):
    """The inputs of a version, in their stored order. At least one has `TRAINING_ROLE`."""

    @property
    def snapshots(self) -> list[SnapshotRecord]:
        """Every snapshot, whatever its role."""
        return [snapshot for _, snapshot in self]

    @property
    def training_snapshot(self) -> SnapshotRecord:
        """The first snapshot of training data."""
        return self.list_snapshots(TRAINING_ROLE)[0]

    @property
    def has_imported_snapshot(self) -> bool:
        """Whether some input came from a bundle, so that its documents are not in this database."""
        return any(snapshot.imported for snapshot in self.snapshots)

    @property
    def token_count(self) -> int:
        """The total token count of all inputs."""
        return sum(snapshot.tokens for snapshot in self.snapshots)

    def list_snapshots(self, role: str) -> list[SnapshotRecord]:
        """Return the snapshots that have `role`."""
        return [version_input.snapshot for version_input in self if version_input.role == role]

    def find_snapshot(self, role: str) -> SnapshotRecord | None:
        """Return the first snapshot that has `role`, or `None`."""
        return next(iter(self.list_snapshots(role)), None)

    def compute_digests(self) -> dict[str, str]:
        """Return the inputs' entries in `Version.digests`: one hash of the documents for each role."""
        return {
            f"{role} documents": compute_digest([snapshot.documents_sha256 for snapshot in self.list_snapshots(role)])
            for role, _ in self
        }
