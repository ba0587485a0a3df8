"""An interactive psql on eventdb's database."""

import os
import subprocess
import tempfile
from pathlib import Path

from eventdb.db.engine import MIN_SERVER_VERSION, Server
from eventdb.db.programs import Program, Target, describe_target, find_program, prepare_invocation
from eventdb.errors import ResourceError

# A pooler rejects the `options` startup parameter, so the search path is set by a start-up file. \gset prints nothing.
_SEARCH_PATH_COMMANDS = r"""SELECT set_config('search_path', 'eventdb, public', false) AS eventdb_search_path \gset
\unset eventdb_search_path
"""
# A downloaded psql would search only its own prefix for terminal descriptions.
_TERMINFO_DIRECTORIES = "/etc/terminfo:/lib/terminfo:/usr/share/terminfo"


def run_shell(server: Server) -> int:
    """Run psql interactively on `server`, with eventdb's schema on its search path, and return its exit code.

    Raises:
        ResourceError: The connection requires a psql that is not installed, and its download failed.
    """
    with server.connect() as connection:
        target = describe_target(connection)
    psql = _find_psql(target)
    with (
        prepare_invocation(psql, target) as invocation,
        tempfile.NamedTemporaryFile("w", prefix="eventdb-") as startup_file,
    ):
        print(_SEARCH_PATH_COMMANDS, _build_include_command(psql), sep="", file=startup_file, flush=True)
        invocation["env"]["PSQLRC"] = startup_file.name
        invocation["env"].setdefault("TERMINFO_DIRS", _TERMINFO_DIRECTORIES)
        return subprocess.call(**invocation)


def _find_psql(target: Target) -> Program:
    """Return a psql that is as new as the server or else an older one, in which some meta-commands may fail."""
    min_version = max(target.min_libpq_version, MIN_SERVER_VERSION)
    needs_security_libraries = target.needs_security_libraries
    try:
        return find_program(
            "psql", max(min_version, target.server_version), needs_security_libraries=needs_security_libraries
        )
    except ResourceError:
        if target.server_version <= min_version:
            raise
        return find_program("psql", min_version, needs_security_libraries=needs_security_libraries)


def _build_include_command(psql: Program) -> str:
    """Return the command that runs the start-up file that `psql` would have read, or an empty string if it has none."""
    base_path = Path(os.environ.get("PSQLRC") or "~/.psqlrc").expanduser()
    for path in (f"{base_path}-{psql.version}", f"{base_path}-{psql.major_version}", str(base_path)):
        if os.access(path, os.R_OK):
            escaped_path = path.replace("\\", "\\\\").replace("'", "''")
            return f"\\include '{escaped_path}'"
    return ""
