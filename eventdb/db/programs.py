"""The selection of PostgreSQL's client programs, and their invocation with the library's own connection parameters.

The bundled programs have neither TLS nor GSSAPI, and every build has its own defaults. So the library connects first,
and a program is given that connection's address and encryption explicitly.
"""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypedDict

from psycopg import pq
from psycopg.conninfo import make_conninfo
from sqlalchemy import Connection

from eventdb.db.embedded import BUNDLED_MAJOR_VERSION, get_program_path
from eventdb.db.queries import get_driver_connection
from eventdb.db.repository import get_gssapi_status
from eventdb.downloads import get_postgresql_directory
from eventdb.remedies import Remedy

_INSTALLATION_PATTERNS = ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin")
_VERSION_TIMEOUT_SECONDS = 30
# These selected the server or were expanded into other parameters, or they depend on the program's terminal.
_OMITTED_PARAMETERS = ("service", "servicefile", "load_balance_hosts", "client_encoding")
_SECRET_PARAMETERS = ("sslpassword", "oauth_client_secret", "scram_client_key", "scram_server_key")
# The first version of libpq that accepts each parameter, by the prefix of `NAME=VALUE`.
_MIN_VERSION_BY_PARAMETER_PREFIX = {
    **dict.fromkeys(("require_auth", "sslcertmode", "gssdelegation", "sslrootcert=system"), 16),
    "sslnegotiation": 17,
    **dict.fromkeys(("oauth_", "scram_", "sslkeylogfile", "min_protocol_version", "max_protocol_version"), 18),
}


class Program(NamedTuple):
    """An executable, and its PostgreSQL version, such as `15.4`."""

    path: Path
    version: str

    @property
    def major_version(self) -> int:
        """The first component of `version`."""
        return int(self.version.partition(".")[0])


class Target(NamedTuple):
    """What a program needs to connect to the same server as one of the library's connections, with equal protection.

    Attributes:
        parameters: libpq's connection parameters, including any password.
        server_version: The server's major version.
        needs_security_libraries: Whether the connection uses TLS or GSSAPI.
    """

    parameters: dict[str, str]
    server_version: int
    needs_security_libraries: bool

    @property
    def min_libpq_version(self) -> int:
        """The oldest major version that accepts all of `parameters`, or 0 if every supported version does."""
        settings = [f"{name}={value}" for name, value in self.parameters.items()]
        versions = _MIN_VERSION_BY_PARAMETER_PREFIX.items()
        return max((version for prefix, version in versions for item in settings if item.startswith(prefix)), default=0)


class Invocation(TypedDict):
    """The `subprocess` arguments that run a client program."""

    args: list[str | Path]
    env: dict[str, str]


def describe_target(connection: Connection) -> Target:
    """Return the effective address, parameters and encryption of `connection`, from the URL or from any default."""
    driver_connection = get_driver_connection(connection)
    info, uses_tls = driver_connection.info, driver_connection.pgconn.ssl_in_use
    gssapi = get_gssapi_status(connection)
    parameters = {
        option.keyword.decode(): os.fsdecode(option.val)
        for option in driver_connection.pgconn.info
        if option.val and option.val != option.compiled and option.keyword.decode() not in _OMITTED_PARAMETERS
    }
    if parameters.get("sslcertmode") == "allow":  # It is the default, but libpq does not report it as such.
        del parameters["sslcertmode"]
    if not uses_tls:  # A build without TLS rejects these even for a Unix socket, where they have no effect.
        parameters = {name: value for name, value in parameters.items() if not name.startswith("ssl")}
        parameters["sslmode"] = "disable"
    elif not parameters.get("sslmode", "").startswith("verify-"):
        parameters["sslmode"] = "require"
    parameters |= {
        "host": info.host,
        "hostaddr": info.hostaddr,
        "port": str(info.port),
        "password": info.password,
        "gssencmode": "require" if gssapi.is_encrypted and not uses_tls else "disable",
    }
    return Target(
        parameters={name: value for name, value in parameters.items() if value},
        server_version=info.server_version // 10000,
        needs_security_libraries=uses_tls or any(gssapi),
    )


def find_program(name: str, min_version: int, *, needs_security_libraries: bool) -> Program:
    """Return the program `name`: the bundled one if it suffices, or else an installed one, or else a downloaded one.

    Args:
        name: The program, such as `pg_dump`.
        min_version: The oldest acceptable major version.
        needs_security_libraries: Whether the program must support TLS and GSSAPI.

    Raises:
        ResourceError: No suitable program is installed, and the download failed.
    """
    bundled_paths = [] if needs_security_libraries else [get_program_path(name)]
    for path in (*bundled_paths, *_list_installed_paths(name)):
        program = Program(path, _read_version(path))
        if program.major_version >= max(min_version, 1):
            return program
    major_version = max(min_version, BUNDLED_MAJOR_VERSION)
    remedy = Remedy(
        f"This operation requires {name} {min_version} or later{' with TLS' if needs_security_libraries else ''}. "
        "Install PostgreSQL's client programs and add them to PATH, or set EVENTDB_CONDA_CHANNEL to a mirror."
    )
    path = get_postgresql_directory(major_version, remedy) / "bin" / name
    return Program(path, _read_version(path))


@contextmanager
def prepare_invocation(program: Program, target: Target, *arguments: str) -> Iterator[Invocation]:
    """Yield an invocation of `program` that connects to `target`. It is valid until the block ends.

    Other accounts can read a command line, so secrets are passed in the environment or in a private file.
    """
    parameters = dict(target.parameters)
    # `parameters` already has the effective value of each of these variables.
    variables = {
        option.envvar.decode()
        for option in pq.Conninfo.get_defaults()
        if option.envvar and option.keyword != b"client_encoding"
    }
    environment = {name: value for name, value in os.environ.items() if name not in variables}
    if "password" in parameters:
        environment["PGPASSWORD"] = parameters.pop("password")
    with tempfile.NamedTemporaryFile("w", prefix="eventdb-") as service_file:
        if secrets := [f"{name}={parameters.pop(name)}" for name in _SECRET_PARAMETERS if name in parameters]:
            print("[eventdb]", *secrets, sep="\n", file=service_file, flush=True)
            environment["PGSERVICEFILE"], parameters["service"] = service_file.name, "eventdb"
        yield {"args": [program.path, *arguments, f"--dbname={make_conninfo(**parameters)}"], "env": environment}


def _list_installed_paths(name: str) -> list[Path]:
    """Return the executables `name` in `PATH`, and then those in the directories of Debian's and Red Hat's packages."""
    package_directories = [str(path) for pattern in _INSTALLATION_PATTERNS for path in Path("/").glob(pattern)]
    directories = (*os.get_exec_path(), *sorted(package_directories, reverse=True))
    return [Path(path) for directory in directories if directory and (path := shutil.which(name, path=directory))]


def _read_version(path: Path) -> str:
    """Return the PostgreSQL version of the program `path`, or `0` if it does not run."""
    with suppress(OSError, subprocess.SubprocessError):
        output = subprocess.check_output(
            [path, "--version"], stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=_VERSION_TIMEOUT_SECONDS
        )
        if match := re.search(rb"\(PostgreSQL\) (\d+(\.\d+)?)", output):
            return match[1].decode()
    return "0"
