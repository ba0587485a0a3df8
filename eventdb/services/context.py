"""The connection and the actor that every service takes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import Connection

from eventdb.db.engine import Server
from eventdb.db.repository import refresh_statistics
from eventdb.db.schema import require_schema
from eventdb.provenance.actors import Actor
from eventdb.provenance.repository import mark_dead_runs
from eventdb.provenance.runs import record_run


@dataclass(frozen=True)
class ServiceContext:
    """One caller's session.

    Attributes:
        connection: A connection to a current schema. Services commit on it, so it must have no pending writes.
        actor: The user that runs and decisions are attributed to.
    """

    connection: Connection
    actor: Actor

    @contextmanager
    def record_run(self, command: str, /, **arguments: object) -> Iterator[int]:
        """Record a `with` block as a run of `command`, and yield its id. See `eventdb.provenance.runs.record_run`."""
        with record_run(self.connection, self.actor, command, **arguments) as run_id:
            yield run_id
        refresh_statistics(self.connection)
        self.connection.commit()


@contextmanager
def open_context(server: Server, actor: Actor) -> Iterator[ServiceContext]:
    """Connect to `server`, create the schema if there is none, and commit if the block raises no exception.

    Raises:
        DatabaseError: The server is unreachable, or the schema is not current.
    """
    with server.connect() as connection:
        require_schema(connection)
        mark_dead_runs(connection)
        connection.commit()
        yield ServiceContext(connection, actor)
