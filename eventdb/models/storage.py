"""Versions of any family in the database: stored after fitting, exported to a bundle, and imported from one."""

from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection

from eventdb import progress
from eventdb.corpus.snapshots import describe_snapshot, import_snapshot
from eventdb.digests import compute_digest
from eventdb.models.base import FitResult, ModelFamily, ModelT, TrainingSpec
from eventdb.models.bundles import Bundle, BundleInput, open_bundle, write_bundle
from eventdb.models.privacy import warn_about_private_words
from eventdb.models.registry import get_family
from eventdb.provenance.inputs import TRAINING_ROLE, VersionInput, VersionInputs
from eventdb.provenance.repository import find_version_by_fingerprint, get_build_info, get_inputs, insert_version
from eventdb.provenance.versions import Version


def store_version(
    connection: Connection,
    run_id: int,
    name: str,
    family: ModelFamily[ModelT],
    spec: TrainingSpec,
    result: FitResult[ModelT],
) -> Version:
    """Store the `result` of `family.fit(connection, spec)` as the next version of `name`."""
    digests = {
        **spec.inputs.compute_digests(),
        "parameters": compute_digest(result.parameters),
        **result.model.compute_digests(),
        **result.parent_digests,
    }
    metadata = Version(family.name, spec.parser, result.parameters, dict(result.summary), digests)
    with progress.start_task("Storing the version"):
        version = insert_version(connection, run_id, name, metadata, spec.inputs, spec.parents)
        family.save(connection, version, result.model)
    return version


def export_version(connection: Connection, version: Version, path: Path) -> None:
    """Write `version` to the bundle `path`. A parser's directory is reduced to its name."""
    family = get_family(version.family)
    with progress.start_task(f"Exporting {version}"):
        inputs = [BundleInput(role, describe_snapshot(snapshot)) for role, snapshot in get_inputs(connection, version)]
        metadata = replace(version, origin=get_build_info(connection, version), parser=Path(version.parser).name)
        write_bundle(path, Bundle(metadata, inputs, family.pack(family.load(connection, version))))
    warn_about_private_words(connection, version)


def import_version(connection: Connection, run_id: int, path: Path, name: str) -> Version:
    """Store the bundle `path` as the next version of `name`, linked to those of its parents that are stored.

    Raises:
        InputError: The bundle is invalid, or its family is unknown.
    """
    with open_bundle(path) as bundle, progress.start_task(f"Importing {name}"):
        family = get_family(bundle.version.family)
        model = family.unpack(bundle.version, bundle.parts)
        if not model.compute_digests().items() <= bundle.version.digests.items():
            raise ValueError("its content does not match its fingerprint")
        if bundle.version.origin is None:
            raise ValueError("it has no origin")
        counts_by_role = {TRAINING_ROLE: model.training_counts}
        inputs = VersionInputs(
            VersionInput(role, import_snapshot(connection, description, counts_by_role.get(role)))
            for role, description in bundle.inputs
        )
        parents = {
            role: parent
            for role, reference in bundle.version.origin["parents"].items()
            if (parent := find_version_by_fingerprint(connection, reference["fingerprint"]))
        }
        version = insert_version(connection, run_id, name, bundle.version, inputs, parents)
        family.save(connection, version, model)
    return version
