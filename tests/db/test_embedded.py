"""The life cycle and the access control of the embedded server."""

import os
import stat
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import eventdb
from eventdb.db.embedded import EmbeddedServer
from tests.support import fetch_value

SOCKET_NAME = ".s.PGSQL.5432"


def test_server_starts_concurrently_and_recovers_from_sigkill_in_a_long_path(tmp_path):
    home = tmp_path / ("a long, spaced name " * 5)
    server = EmbeddedServer(home)
    db = eventdb.connect(home=home)
    assert db.db.status()["running"] is False
    try:
        with ThreadPoolExecutor(3) as pool:
            urls = set(pool.map(lambda _: EmbeddedServer(home).start(), range(3)))
        assert len(urls) == 1
        assert fetch_value(db, "SHOW listen_addresses") == ""
        assert stat.S_IMODE(server.data_directory.parent.stat().st_mode) == 0o700

        db.sql("CREATE TABLE public.marker AS SELECT 1", write=True)
        server.find_process().kill()
        while server.find_process():
            time.sleep(0.01)
        assert fetch_value(db, "SELECT * FROM marker") == 1
    finally:
        assert db.db.stop() is True
    assert db.db.stop() is False
    assert server.find_process() is None


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can run a process as another account")
@pytest.mark.parametrize("account", ["nobody", "daemon"])
def test_socket_is_inaccessible_to_other_accounts(tmp_path, account):
    server = EmbeddedServer(tmp_path / "home")
    server.start()
    for directory in (server.data_directory, f"/proc/{server.find_process().pid}/cwd"):
        command = ["test", "-S", f"{directory}/{SOCKET_NAME}"]
        assert subprocess.call(command, user=account, group="nogroup", extra_groups=[]) == 1
    assert subprocess.call(["test", "-S", server.data_directory / SOCKET_NAME]) == 0
