"""Stored versions of any family: listing, comparison, reproduction, export, import and deletion.

The operations on fitted models import their modules late, so that listing loads neither SciPy nor a family.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from eventdb.errors import UsageError
from eventdb.files import require_replaceable
from eventdb.models.comparison import DifferenceRow, compare_versions
from eventdb.models.registry import get_family
from eventdb.names import is_reserved, validate_name
from eventdb.provenance import repository
from eventdb.provenance.repository import VersionDetails, VersionRow
from eventdb.provenance.versions import ModelReference, Version
from eventdb.remedies import Option, Remedy
from eventdb.rows import DeletionRow, Rows
from eventdb.services.context import ServiceContext
from eventdb.services.lookup import resolve_version

if TYPE_CHECKING:
    from eventdb.models.reproduction import Reproduction


def list_versions(context: ServiceContext) -> Rows[VersionRow]:
    """Return every stored version."""
    return repository.list_versions(context.connection)


def describe_version(context: ServiceContext, model: ModelReference) -> VersionDetails:
    """Return the parameters, sizes and provenance of `model`."""
    return repository.describe_version(context.connection, resolve_version(context, model))


def diff_versions(context: ServiceContext, first: ModelReference, second: ModelReference) -> Rows[DifferenceRow]:
    """Return the differences between two versions."""
    return compare_versions(context.connection, resolve_version(context, first), resolve_version(context, second))


def reproduce_version(context: ServiceContext, model: ModelReference) -> "Reproduction":
    """Fit `model` again from its pinned inputs and compare. No version is stored."""
    from eventdb.models import reproduction

    version = resolve_version(context, model)
    with context.record_run("models reproduce", model=str(version)):
        return reproduction.reproduce_version(context.connection, get_family(version.family), version)


def export_version(context: ServiceContext, model: ModelReference, path: str | Path | None) -> Path:
    """Write `model` to the bundle `path`, by default `MODEL.eventdb`, and return the path."""
    from eventdb.models import bundles, storage

    bundle_path = Path(path or f"{model}{bundles.BUNDLE_SUFFIX}")
    require_replaceable(bundle_path, "an eventdb bundle", bundles.is_bundle_file)
    storage.export_version(context.connection, resolve_version(context, model), bundle_path)
    return bundle_path


def import_version(context: ServiceContext, path: str | Path, name: str | None) -> Version:
    """Store the bundle `path` as the next version of `name`, by default the name in the bundle."""
    from eventdb.models import bundles, storage

    with bundles.open_bundle(Path(path)) as bundle:
        name = name or bundle.version.name
    if is_reserved(name):
        raise UsageError(f"The name '{name}' is reserved.", Remedy("Specify another with ", Option("name"), "."))
    validate_name(name, "model")
    with context.record_run("models import", path=str(path), name=name) as run_id:
        return storage.import_version(context.connection, run_id, Path(path), name)


def delete_versions(context: ServiceContext, references: Sequence[str]) -> Rows[DeletionRow]:
    """Delete the versions `references`. A name without a version number is accepted only if it has one version."""
    connection = context.connection
    with context.record_run("models delete", models=references):
        versions = [repository.get_version(connection, reference) for reference in references]
        for reference in references:
            if len(candidates := repository.list_model_versions(connection, reference)) > 1:
                raise UsageError(
                    f"'{reference}' has several versions.",
                    Remedy(f"Specify those to delete: {' '.join(map(str, candidates))}"),
                )
        repository.delete_versions(connection, versions)
    return Rows(DeletionRow(deleted=str(version)) for version in versions)
