"""Queries on runs and versions."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from datetime import datetime
from typing import Any, TypedDict

from sqlalchemy import Connection

from eventdb.corpus.repository import delete_unused_snapshots, get_snapshot
from eventdb.db.queries import execute_sql, fetch_column, fetch_rows, fetch_scalar, to_jsonb
from eventdb.db.repository import Lock, acquire_lock, has_write_privilege
from eventdb.errors import InputError, NotFoundError
from eventdb.provenance.actors import Actor
from eventdb.provenance.inputs import VersionInput, VersionInputs
from eventdb.provenance.versions import BuildInfo, JsonObject, Version
from eventdb.remedies import Command, Remedy
from eventdb.rows import Rows

_VERSION_COLUMNS = ", ".join(f"m.{field.name}" for field in fields(Version))


class ResourceUsage(TypedDict):
    """The CPU time of a run, and the peak resident memory of its process."""

    processor_seconds: float
    peak_memory_mb: int


class VersionRow(TypedDict):
    """A stored version, with the names of its training corpora."""

    name: str
    version: int
    family: str
    recipe: str
    corpora: list[str]
    created_at: datetime
    fingerprint: str


class InputDetails(TypedDict):
    """One input snapshot of a version, with the files that its documents were read from."""

    role: str
    corpora: list[str]
    documents: int
    tokens: int
    has_sentences: bool
    documents_sha256: str
    sources: list[str]


class RunDetails(TypedDict):
    """The run that built or imported a version."""

    run_id: int
    command: str
    username: str
    started_at: datetime
    resources: ResourceUsage | None


class VersionDetails(TypedDict):
    """A version's parameters, sizes and provenance."""

    name: str
    version: int
    family: str
    fingerprint: str
    parser: str
    parents: list[str]
    summary: JsonObject
    parameters: JsonObject
    inputs: list[InputDetails]
    run: RunDetails
    imported: bool
    built: BuildInfo


def start_run(
    connection: Connection, actor: Actor, command: str, arguments: Mapping[str, Any], environment: Mapping[str, str]
) -> int:
    """Insert a run and return its id. The session holds the run's lock until `release_run_lock`, or until it ends."""
    run_id: int = fetch_scalar(
        connection,
        """INSERT INTO runs (command, arguments, username, environment)
           VALUES (:command, :arguments, :username, :environment) RETURNING id""",
        command=command,
        arguments=to_jsonb(arguments),
        username=actor.name,
        environment=to_jsonb(environment),
    )
    sql = "SELECT pg_advisory_lock(CAST(:lock AS integer), CAST(:run_id AS integer))"
    execute_sql(connection, sql, lock=int(Lock.RUN), run_id=run_id)
    return run_id


def finish_run(connection: Connection, run_id: int, usage: ResourceUsage, error: str | None) -> None:
    """Mark a running run as finished, or as failed if there is an `error` message."""
    execute_sql(
        connection,
        """UPDATE runs SET status = :status, error = :error, resources = :usage, finished_at = clock_timestamp()
           WHERE id = :run_id AND status = 'running'""",
        status="finished" if error is None else "failed",
        error=error,
        usage=to_jsonb(usage),
        run_id=run_id,
    )


def release_run_lock(connection: Connection, run_id: int) -> None:
    """Release the lock that `start_run` acquired. The run's final status must be committed first."""
    sql = "SELECT pg_advisory_unlock(CAST(:lock AS integer), CAST(:run_id AS integer))"
    execute_sql(connection, sql, lock=int(Lock.RUN), run_id=run_id)


def mark_dead_runs(connection: Connection) -> None:
    """Mark as failed each running run whose lock no session holds. A read-only role changes nothing."""
    has_running_run = fetch_scalar(connection, "SELECT EXISTS (SELECT FROM runs WHERE status = 'running')")
    if has_running_run and has_write_privilege(connection, "runs", "UPDATE"):
        execute_sql(
            connection,
            """UPDATE runs SET status = 'failed', error = 'The process or the server died.'
               WHERE CASE WHEN status = 'running' THEN pg_try_advisory_xact_lock(CAST(:lock AS integer), id) END""",
            lock=int(Lock.RUN),
        )


def insert_version(
    connection: Connection,
    run_id: int,
    name: str,
    metadata: Version,
    inputs: VersionInputs,
    parents: Mapping[str, Version],
) -> Version:
    """Insert the next version of `name`. Its fitted model must be saved in the same transaction.

    Args:
        connection: The database connection.
        run_id: The run that builds or imports the version.
        name: The model name.
        metadata: The values to store. Its `name`, `version` and `id` are ignored.
        inputs: The snapshots to pin.
        parents: The versions that it depends on, by role.
    """
    version_number = fetch_scalar(
        connection,
        """INSERT INTO model_names VALUES (:name, 1)
           ON CONFLICT (name) DO UPDATE SET last_version = model_names.last_version + 1 RETURNING last_version""",
        name=name,
    )
    model_id = fetch_scalar(
        connection,
        """INSERT INTO models (name, version, family, parser, parameters, summary, digests, origin, fingerprint, run_id)
           VALUES (:name, :version, :family, :parser, :parameters, :summary, :digests, :origin, :fingerprint, :run_id)
           RETURNING id""",
        name=name,
        version=version_number,
        family=metadata.family,
        parser=metadata.parser,
        parameters=to_jsonb(metadata.parameters),
        summary=to_jsonb(metadata.summary),
        digests=to_jsonb(metadata.digests),
        origin=to_jsonb(metadata.origin),
        fingerprint=metadata.fingerprint,
        run_id=run_id,
    )
    input_sql = (
        "INSERT INTO model_inputs (model_id, number, role, snapshot_id) VALUES (:id, :index, :role, :snapshot_id)"
    )
    for index, (role, snapshot) in enumerate(inputs):
        execute_sql(connection, input_sql, id=model_id, index=index, role=role, snapshot_id=snapshot.id)
    parent_sql = "INSERT INTO model_parents (model_id, role, parent_id) VALUES (:id, :role, :parent_id)"
    for role, parent in parents.items():
        execute_sql(connection, parent_sql, id=model_id, role=role, parent_id=parent.id)
    return _fetch_versions(connection, "WHERE id = :id", id=model_id)[0]


def list_model_versions(connection: Connection, name: str) -> list[Version]:
    """Return the versions of the model `name`, oldest first."""
    return _fetch_versions(connection, "WHERE name = :name ORDER BY version", name=name)


def get_version(connection: Connection, reference: str) -> Version:
    """Return the version `name@3`, or the newest version of `name`.

    Raises:
        NotFoundError: No stored version matches `reference`.
    """
    name = reference.partition("@")[0]
    versions = list_model_versions(connection, name)[::-1]
    for version in versions:
        if reference in (name, str(version)):
            return version
    names = list(map(str, versions)) or fetch_column(connection, "SELECT DISTINCT name FROM models ORDER BY 1 LIMIT 20")
    raise NotFoundError(
        f"There is no model '{reference}' (there are: {', '.join(names) or 'none yet'}).",
        Remedy("See ", Command("models list"), "."),
    )


def find_version_by_fingerprint(connection: Connection, fingerprint: str, name: str | None = None) -> Version | None:
    """Return the oldest version that has `fingerprint`, and `name` if one is specified, or `None`."""
    clause = "WHERE fingerprint = :fingerprint AND name = coalesce(:name, name) ORDER BY id LIMIT 1"
    return next(iter(_fetch_versions(connection, clause, fingerprint=fingerprint, name=name)), None)


def get_inputs(connection: Connection, version: Version) -> VersionInputs:
    """Return the snapshots that `version` pins."""
    sql = "SELECT role, snapshot_id FROM model_inputs WHERE model_id = :id ORDER BY number"
    rows = execute_sql(connection, sql, id=version.id).all()
    return VersionInputs(VersionInput(role, get_snapshot(connection, snapshot_id)) for role, snapshot_id in rows)


def get_parents(connection: Connection, version: Version) -> dict[str, Version]:
    """Return the versions that `version` directly depends on, by role."""
    sql = f"SELECT role, {_VERSION_COLUMNS} FROM model_parents JOIN models m ON m.id = parent_id WHERE model_id = :id"
    return {role: Version(*values) for role, *values in execute_sql(connection, sql, id=version.id)}


def list_lineage(connection: Connection, version: Version) -> list[Version]:
    """Return `version` and all of its ancestors."""
    clause = """WHERE id IN (
                    WITH RECURSIVE lineage (id) AS (
                        SELECT CAST(:id AS integer)
                        UNION SELECT parent_id FROM model_parents JOIN lineage l ON l.id = model_id
                    ) SELECT id FROM lineage)"""
    return _fetch_versions(connection, clause, id=version.id)


def get_build_info(connection: Connection, version: Version) -> BuildInfo:
    """Return how `version` was first built, in this database or in the one that it was exported from."""
    if version.origin:
        return version.origin
    sql = "SELECT r.started_at, r.environment FROM models m JOIN runs r ON r.id = m.run_id WHERE m.id = :id"
    started_at, environment = execute_sql(connection, sql, id=version.id).one()
    return {
        "model": str(version),
        "built_at": started_at.isoformat(timespec="seconds"),
        "environment": environment,
        "parents": {
            role: {"model": str(parent), "fingerprint": parent.fingerprint}
            for role, parent in get_parents(connection, version).items()
        },
    }


def describe_version(connection: Connection, version: Version) -> VersionDetails:
    """Return the parameters, sizes and provenance of `version`."""
    inputs_sql = """SELECT role, corpora, documents, tokens, has_sentences, documents_sha256, sources
                    FROM provenance WHERE model = :name AND version = :version"""
    run_sql = """SELECT run_id, command, username, started_at, resources
                 FROM models m JOIN runs r ON r.id = run_id WHERE m.id = :id"""
    return {
        "name": version.name,
        "version": version.version,
        "family": version.family,
        "fingerprint": version.fingerprint,
        "parser": version.parser,
        "parents": sorted(map(str, get_parents(connection, version).values())),
        "summary": version.summary,
        "parameters": version.parameters,
        "inputs": fetch_rows(connection, inputs_sql, name=version.name, version=version.version),
        "run": fetch_rows(connection, run_sql, id=version.id)[0],
        "imported": version.origin is not None,
        "built": get_build_info(connection, version),
    }


def list_versions(connection: Connection) -> Rows[VersionRow]:
    """Return every stored version, ordered by name and version number."""
    return fetch_rows(
        connection,
        """SELECT m.name, m.version, m.family, m.parameters ->> 'recipe' AS recipe,
                  ARRAY(SELECT unnest(s.corpora) FROM model_inputs i JOIN snapshots s ON s.id = i.snapshot_id
                        WHERE i.model_id = m.id AND i.role = 'corpus' ORDER BY 1) AS corpora,
                  m.created_at, m.fingerprint
           FROM models m ORDER BY m.name, m.version""",
    )


def delete_versions(connection: Connection, versions: Sequence[Version]) -> None:
    """Delete `versions`, with their mentions, evaluations and otherwise unused snapshots.

    Raises:
        InputError: A version outside `versions` depends on one of them.
    """
    acquire_lock(connection, Lock.WRITE)  # The triggers on `taggings` need it, and must not wait with rows locked.
    model_ids = [version.id for version in versions]
    children = fetch_column(
        connection,
        """SELECT DISTINCT m.name || '@' || m.version FROM model_parents p JOIN models m ON m.id = p.model_id
           WHERE p.parent_id = ANY (:ids) AND m.id <> ALL (:ids) ORDER BY 1""",
        ids=model_ids,
    )
    if children:
        raise InputError(
            f"{', '.join(children)} would lose a parent.", Remedy("To delete them too, specify them as well.")
        )
    for model_id in sorted(model_ids, reverse=True):  # A child has a higher id than its parent.
        execute_sql(connection, "DELETE FROM models WHERE id = :id", id=model_id)
    delete_unused_snapshots(connection)


def _fetch_versions(connection: Connection, clause: str, /, **parameters: Any) -> list[Version]:
    sql = f"SELECT {_VERSION_COLUMNS} FROM models m {clause}"
    return [Version(*row) for row in execute_sql(connection, sql, **parameters)]
