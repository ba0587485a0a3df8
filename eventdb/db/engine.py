"""Connections to PostgreSQL, by URL or to the embedded server. No message or public URL contains a password."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from sqlalchemy import Connection, NullPool, create_engine
from sqlalchemy.exc import DBAPIError, StatementError

from eventdb.db.embedded import EmbeddedServer
from eventdb.db.repository import configure_session
from eventdb.errors import DatabaseError, UsageError
from eventdb.remedies import Option, Remedy

MIN_SERVER_VERSION = 15
_DEFAULT_PARAMETERS = {"connect_timeout": "10", "application_name": "eventdb"}
_SHUTDOWN_SQLSTATE_PREFIX = "57P"
# A prepared statement keeps the plan that suited a table when it was empty, which makes a first load quadratic.
# `None` would also disable `prepare=True`, which restricts a user's query to one statement.
_PREPARE_THRESHOLD = sys.maxsize
_REMEDY_BY_SQLSTATE = {
    psycopg.errors.DiskFull.sqlstate: Remedy("Free some disk space and retry. Committed data is preserved."),
    psycopg.errors.ReadOnlySqlTransaction.sqlstate: Remedy(
        "This statement writes. To allow that, add ", Option("write", True), "."
    ),
    psycopg.errors.InsufficientPrivilege.sqlstate: Remedy("Connect as a role that has this privilege."),
}


class Server:
    """One PostgreSQL database. The constructor neither starts a server nor connects.

    Args:
        location: A connection URL, or the home directory of the embedded server.

    Attributes:
        embedded: The embedded server, or `None` if `location` is a URL.
    """

    def __init__(self, location: str | Path) -> None:
        self._location = location
        self.embedded = EmbeddedServer(location) if isinstance(location, Path) else None
        # Sessions hold advisory locks and temporary tables, so they are not pooled.
        self._engine = create_engine("postgresql+psycopg://", creator=self._open_connection, poolclass=NullPool)

    def get_parameters(self) -> dict[str, str]:
        """Return libpq's connection parameters, including any password.

        Raises:
            UsageError: The URL is invalid.
        """
        return _parse_url(self.embedded.get_url() if self.embedded else str(self._location))

    def get_public_url(self) -> str:
        """Return the connection URL without any password."""
        parameters = {name: value for name, value in self.get_parameters().items() if "password" not in name}
        user = quote(parameters.pop("user", ""), safe="")
        database = quote(parameters.pop("dbname", ""), safe="")
        authority = f"{user}@" if user else ""
        # A socket directory, an IPv6 address or a list of hosts stays in the query string.
        if re.fullmatch(r"[\w.-]+", parameters.get("host", "")):
            authority += ":".join(parameters.pop(name) for name in ("host", "port") if name in parameters)
        query = f"?{urlencode(parameters, safe='/', quote_via=quote)}" if parameters else ""
        return f"postgresql://{authority}/{database}{query}"

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """Yield a new connection, and commit if the block raises no exception.

        Only this method starts the embedded server. An invalidated connection reconnects without starting it, so a
        server that was stopped during the block remains stopped.

        Raises:
            DatabaseError: The server is unreachable or unsupported, or the driver raised an exception in the block.
        """
        if self.embedded:
            self.embedded.start()
        with translate_driver_errors(), self._engine.connect() as connection:
            try:
                yield connection
                connection.commit()
            except BaseException:
                # KeyboardInterrupt can leave the driver in the middle of a command, where a rollback would fail and
                # mask it. Closing the connection always succeeds, and the server then rolls back.
                connection.invalidate()
                raise

    def _open_connection(self) -> psycopg.Connection[Any]:
        conninfo = make_conninfo(**(_DEFAULT_PARAMETERS | self.get_parameters()))
        try:
            connection = psycopg.connect(conninfo, client_encoding="UTF8", prepare_threshold=_PREPARE_THRESHOLD)
        except psycopg.OperationalError as error:
            reason = str(error).splitlines()[0].rpartition("failed: ")[2]
            raise DatabaseError(
                f"Cannot connect to {self.get_public_url()}: {reason}.",
                Remedy(
                    "Check that the server is running, and that ",
                    Option("url"),
                    " or EVENTDB_URL is correct. With neither, eventdb uses its embedded server.",
                ),
            ) from None
        major_version = connection.info.server_version // 10000
        encoding = connection.info.parameter_status("server_encoding")
        if major_version < MIN_SERVER_VERSION or encoding != "UTF8":
            connection.close()
            raise DatabaseError(
                f"PostgreSQL {major_version} with the encoding {encoding} is not supported.",
                Remedy(f"Use version {MIN_SERVER_VERSION} or later, and a database created with ENCODING 'UTF8'."),
            )
        configure_session(connection)
        return connection


@contextmanager
def translate_driver_errors() -> Iterator[None]:
    """Re-raise SQLAlchemy's and psycopg's exceptions as `DatabaseError`."""
    try:
        yield
    except (DBAPIError, psycopg.Error) as error:
        raise _to_database_error(error.orig if isinstance(error, DBAPIError) else error) from error
    except StatementError as error:
        if isinstance(error.orig, DatabaseError):  # SQLAlchemy wraps the error of a failed reconnection.
            raise error.orig from None
        raise


def _parse_url(url: str) -> dict[str, str]:
    libpq_url = re.sub(r"^postgresql\+\w+://", "postgresql://", url)
    # If a password contains an unescaped @ or /, libpq parses its suffix as the host or the database, and prints it.
    has_unescaped_password = re.match(r"\w+://[^?]*[@/][^?]*@", libpq_url)
    if libpq_url.startswith(("postgresql://", "postgres://")) and not has_unescaped_password:
        with suppress(psycopg.Error):  # Its message quotes the URL, so it must not be chained.
            return {name: str(value) for name, value in conninfo_to_dict(libpq_url).items()}
    raise UsageError(
        "The database URL is not valid.",
        Remedy(
            "Write it as postgresql://user:password@host:5432/database, "
            "with any @, / or % in the password percent-encoded."
        ),
    )


def _to_database_error(error: BaseException | None) -> DatabaseError:
    if not isinstance(error, psycopg.Error):
        return DatabaseError(str(error))
    sqlstate, hint = error.sqlstate or "", error.diag.message_hint
    if error.diag.message_primary and not sqlstate.startswith(_SHUTDOWN_SQLSTATE_PREFIX):
        remedy = _REMEDY_BY_SQLSTATE.get(sqlstate, Remedy(hint) if hint else None)
        return DatabaseError(f"PostgreSQL reported: {error.diag.message_primary}.", remedy)
    if isinstance(error, psycopg.OperationalError):
        return DatabaseError(
            "The connection to PostgreSQL was lost.", Remedy("Retry the operation. Committed data is preserved.")
        )
    return DatabaseError(str(error))
