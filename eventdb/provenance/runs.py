"""The record of each operation that writes to the database: its actor, environment, resource use and outcome."""

import os
import resource
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import Connection

from eventdb.db.engine import translate_driver_errors
from eventdb.db.repository import apply_settings, disable_statement_timeouts, get_server_version, get_statement_timeouts
from eventdb.errors import DatabaseError
from eventdb.provenance import repository
from eventdb.provenance.actors import Actor
from eventdb.provenance.environment import describe_environment
from eventdb.provenance.repository import ResourceUsage


@contextmanager
def record_run(connection: Connection, actor: Actor, command: str, /, **arguments: Any) -> Iterator[int]:
    """Record the `with` block as a row of `runs`, and yield the run's id.

    This commits on entry and on exit. The run is marked finished in the block's last transaction, so the work and
    its status are atomic. If the block raises, its uncommitted work is rolled back and the run is marked failed.
    The server's `statement_timeout` and `lock_timeout` do not apply in the block.

    Args:
        connection: The connection that the block uses. It remains usable afterwards.
        actor: The user to record.
        command: The operation, such as `models import`.
        **arguments: Its arguments, as JSON values.
    """
    run_id = None
    initial_cpu_seconds = _get_cpu_seconds()
    try:
        with translate_driver_errors():
            previous_timeouts = get_statement_timeouts(connection)
            disable_statement_timeouts(connection, "session")
            environment = describe_environment() | {"postgresql": get_server_version(connection)}
            run_id = repository.start_run(connection, actor, command, arguments, environment)
            connection.commit()
            yield run_id
            repository.finish_run(connection, run_id, _measure_resource_usage(initial_cpu_seconds), error=None)
            connection.commit()
            repository.release_run_lock(connection, run_id)
            apply_settings(connection, previous_timeouts, "session")
            connection.commit()
    except BaseException as error:
        # After Ctrl-C the driver may be in the middle of a command, where ROLLBACK fails. Closing the session always
        # rolls back, and SQLAlchemy reconnects on next use.
        connection.invalidate()
        connection.rollback()
        if run_id is not None:
            # If the server is down, `mark_dead_runs` marks the run on the next connection.
            with suppress(DatabaseError), translate_driver_errors():
                disable_statement_timeouts(connection, "transaction")
                usage = _measure_resource_usage(initial_cpu_seconds)
                repository.finish_run(connection, run_id, usage, error=str(error) or type(error).__name__)
                connection.commit()
        raise


def _measure_resource_usage(initial_cpu_seconds: float) -> ResourceUsage:
    rss_units_per_mb = 2**20 if sys.platform == "darwin" else 2**10
    return {
        "processor_seconds": round(_get_cpu_seconds() - initial_cpu_seconds, 2),
        "peak_memory_mb": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / rss_units_per_mb),
    }


def _get_cpu_seconds() -> float:
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system
