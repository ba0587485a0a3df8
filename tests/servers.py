"""Servers that tests start on loopback: Debian's PostgreSQL with TLS, PgBouncer, and a static HTTP server."""

import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import pytest

POSTGRESQL_DIRECTORY = Path("/usr/lib/postgresql/15/bin")
DEFAULT_SOCKET_DIRECTORY = Path("/var/run/postgresql")
PGBOUNCER_PATH = Path("/usr/sbin/pgbouncer")
PASSWORD = "s3cret"


class TlsServer(NamedTuple):
    """A server on which TLS is optional. The role `postgres` needs `PASSWORD` over TCP."""

    directory: Path
    port: int
    has_default_socket: bool

    @property
    def socket_url(self):
        return f"postgresql://postgres@/postgres?host={self.directory}&port={self.port}"

    def read_connection_log(self):
        """Return the line that the server logged for each authorized connection."""
        return [line for line in (self.directory / "log").read_text().splitlines() if "connection authorized" in line]


@contextmanager
def run_tls_server():
    """Yield a `TlsServer` whose certificate, `server.crt`, is valid for `localhost`."""
    if not ((POSTGRESQL_DIRECTORY / "initdb").exists() and shutil.which("openssl")):
        pytest.skip("Debian's postgresql-15 and openssl are not installed")
    with _create_server_directory() as (directory, account):
        run_program = partial(subprocess.run, cwd=directory, check=True, capture_output=True, **account)
        port, data_option = _find_free_port(), f"--pgdata={directory / 'data'}"
        has_default_socket = bool(account) and DEFAULT_SOCKET_DIRECTORY.is_dir()
        (directory / "password").write_text(PASSWORD)
        run_program(
            "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout server.key -out server.crt".split()  # noqa: SIM905
        )
        initdb_options = "-U postgres -E UTF8 --locale=C --no-sync --auth-host=scram-sha-256 --pwfile=password"
        run_program([POSTGRESQL_DIRECTORY / "initdb", data_option, *initdb_options.split()])
        settings = {
            "listen_addresses": "127.0.0.1",
            "port": port,
            "unix_socket_directories": f"{directory},{DEFAULT_SOCKET_DIRECTORY}" if has_default_socket else directory,
            "ssl": "on",
            "ssl_cert_file": directory / "server.crt",
            "ssl_key_file": directory / "server.key",
            "log_connections": "on",
            "fsync": "off",
        }
        options = " ".join(f"-c {name}={value}" for name, value in settings.items())
        run_program([POSTGRESQL_DIRECTORY / "pg_ctl", "start", data_option, "--log=log", f"--options={options}"])
        try:
            yield TlsServer(directory, port, has_default_socket)
        finally:
            run_program([POSTGRESQL_DIRECTORY / "pg_ctl", "stop", data_option, "--mode=immediate"])


@contextmanager
def run_pgbouncer(server):
    """Yield the port of a PgBouncer in session mode, in front of the `TlsServer` `server`."""
    if not PGBOUNCER_PATH.exists():
        pytest.skip("Debian's pgbouncer is not installed")
    with _create_server_directory() as (directory, account):
        port = _find_free_port()
        (directory / "pgbouncer.ini").write_text(
            f"[databases]\n* = host={server.directory} port={server.port} user=postgres\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = session\n"
        )
        with subprocess.Popen([PGBOUNCER_PATH, "--quiet", "pgbouncer.ini"], cwd=directory, **account) as process:
            try:
                wait_until(lambda: _is_listening(port))
                yield port
            finally:
                process.kill()


@contextmanager
def serve_directory(directory):
    """Serve `directory` over plain HTTP, and yield the port."""

    class QuietHandler(SimpleHTTPRequestHandler):
        def log_message(self, *_arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=directory)) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def wait_until(condition, timeout_seconds=60):
    deadline = time.monotonic() + timeout_seconds
    while not condition():
        assert time.monotonic() < deadline, f"the condition is false after {timeout_seconds} seconds"
        time.sleep(0.02)


@contextmanager
def _create_server_directory():
    """Yield a temporary directory, and the `subprocess` arguments of its owner. The servers refuse to run as root."""
    with tempfile.TemporaryDirectory(prefix="eventdb-test-", dir="/tmp") as directory:
        account = {}
        if os.geteuid() == 0:
            user = pwd.getpwnam("postgres")
            account = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
            os.chown(directory, user.pw_uid, user.pw_gid)
        yield Path(directory), account


def _find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
