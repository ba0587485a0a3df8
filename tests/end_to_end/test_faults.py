"""Recovery from killed processes and exhausted resources. `EVENTDB_TEST_KILLS` sets the number of kills per test."""

import os
import random
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from typing import NamedTuple

import psutil
import pytest

import eventdb
from eventdb.errors import ResourceError
from eventdb.parsing import batches
from eventdb.workers import map_batches
from tests import samples
from tests.support import CLI_COMMAND, fetch_value, spawn_cli

pytestmark = pytest.mark.slow

KILL_COUNT = int(os.environ.get("EVENTDB_TEST_KILLS", "2"))
DOCUMENT_COUNT = 700
# The command line, with batches small enough that a signal can arrive between or during many commits.
SMALL_BATCH_CLI_SCRIPT = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits SIG_IGN.
from eventdb.cli.main import main
from eventdb.corpus import loader
from eventdb.parsing import batches
batches.BATCH_CHARACTER_COUNT, loader.SEGMENT_TOKENS = 5000, 1000
main()"""
INTERRUPT_WORKERS_SCRIPT = """
import psutil, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
from eventdb.workers import map_batches

def generate_batches():
    yield from "12"
    for child in psutil.Process().children():
        child.send_signal(signal.SIGINT)
    yield "3"

print(*(result for _, result in map_batches(int, generate_batches(), workers=2)))"""
CORPUS_DIGEST_SQL = """
    SELECT (SELECT md5(string_agg(name || revision || encode(sha256, 'hex') || tokens, '' ORDER BY name))
            FROM documents WHERE corpus_id = (SELECT id FROM corpora WHERE name = %(corpus)s)) AS documents,
           (SELECT count(*) FROM tokens WHERE corpus = %(corpus)s) AS tokens,
           (SELECT md5(string_agg(concat(term, role, relation, other, count), '' ORDER BY term, role, relation, other))
            FROM triples WHERE corpus = %(corpus)s) AS counts"""


class RunOutcome(NamedTuple):
    status: str
    stderr: str


@pytest.fixture
def input_path(tmp_path):
    return samples.write_jsonl(tmp_path / "articles.jsonl", samples.generate_corpus(DOCUMENT_COUNT))


@pytest.fixture
def embedded_db(input_path):
    """The test's own embedded server, which it may kill, with `input_path` loaded as the corpus `reference`."""
    db = eventdb.connect()
    db.load(input_path, corpus="reference")
    return db


def wait_until(condition, timeout_seconds=120):
    deadline = time.monotonic() + timeout_seconds
    while not condition():
        assert time.monotonic() < deadline, f"timed out after {timeout_seconds} s"
        time.sleep(0.02)


def has_exited(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def start_command(db, *arguments):
    """Start a command in a new process group, and wait until its run is recorded."""
    initial_run_count = fetch_value(db, "SELECT count(*) FROM runs")
    command = [sys.executable, "-c", SMALL_BATCH_CLI_SCRIPT, *map(str, arguments)]
    process = psutil.Popen(command, stderr=subprocess.PIPE, start_new_session=True)
    wait_until(lambda: fetch_value(db, "SELECT count(*) FROM runs") > initial_run_count)
    return process


def start_load(db, input_path, corpus):
    """Start a load, wait for its first commit, and return its process and its workers."""
    process = start_command(db, "load", input_path, "--corpus", corpus, "--workers", 2)
    sql = "SELECT max(added) FROM loads JOIN corpora c ON c.id = corpus_id WHERE name = %s"
    wait_until(lambda: fetch_value(db, sql, corpus))
    return process, process.children(recursive=True)


def kill_server(db):
    postmaster = psutil.Process(db.db.status()["pid"])
    processes = [postmaster, *postmaster.children()]
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    wait_until(lambda: all(map(has_exited, processes)))


def kill_target(target, db, command_process):
    if target == "server":
        kill_server(db)
    else:
        command_process.kill()


def wait_for_run(db, process, workers=()):
    """Wait until a command and its `workers` have exited without a traceback, and its run has a final status."""
    stderr = process.communicate(timeout=60)[1].decode()
    wait_until(lambda: all(map(has_exited, workers)), 20)
    wait_until(lambda: not fetch_value(db, "SELECT count(*) FROM runs WHERE status = 'running'"), 60)
    assert "Traceback" not in stderr
    return RunOutcome(fetch_value(db, "SELECT status FROM runs ORDER BY id DESC LIMIT 1"), stderr)


def assert_equals_reference(db, corpus):
    assert db.sql(CORPUS_DIGEST_SQL, {"corpus": corpus}) == db.sql(CORPUS_DIGEST_SQL, {"corpus": "reference"})


def assert_load_resumes(db, input_path, corpus):
    db.load(input_path, corpus=corpus, workers=1)
    assert_equals_reference(db, corpus)


@pytest.mark.parametrize("target", ["command", "server"])
def test_load_resumes_after_sigkill(embedded_db, input_path, target):
    rng, statuses = random.Random(target), []
    for attempt in range(KILL_COUNT):
        process, workers = start_load(embedded_db, input_path, f"c{attempt}")
        time.sleep(rng.random() * 0.8 * attempt / KILL_COUNT)
        kill_target(target, embedded_db, process)
        statuses.append(wait_for_run(embedded_db, process, workers).status)
        assert_load_resumes(embedded_db, input_path, f"c{attempt}")
    assert statuses.count("failed") >= KILL_COUNT / 2


@pytest.mark.parametrize("target", ["command", "server"])
@pytest.mark.parametrize(
    ("command", "options"),
    [("bootstrap", ("--corpus", "reference")), ("train", ("--corpus", "gold", "--recipe", "jeong2013"))],
    ids=["bootstrap", "train"],
)
def test_sigkill_leaves_a_complete_version_or_none(embedded_db, command, options, target):
    embedded_db.load(samples.generate_corpus(40, seed=1, labelled=True), corpus="gold")
    process = start_command(embedded_db, command, "reference", *options)
    start_time = time.monotonic()
    assert wait_for_run(embedded_db, process).status == "finished"
    duration = time.monotonic() - start_time

    rng, statuses = random.Random(command + target), []
    for attempt in range(KILL_COUNT):
        process = start_command(embedded_db, command, "m", *options)
        time.sleep((attempt + rng.random()) / KILL_COUNT * duration * 0.9)  # The kills span the whole run.
        kill_target(target, embedded_db, process)
        statuses.append(wait_for_run(embedded_db, process).status)

    versions = embedded_db.models.list()
    assert "failed" in statuses
    assert len(versions) == 1 + statuses.count("finished")
    assert len({row["fingerprint"] for row in versions}) == 1
    for row in versions:
        assert embedded_db.models.reproduce(f"{row['name']}@{row['version']}").matches


def test_sigint_stops_a_load_and_its_workers(embedded_db, input_path):
    process, workers = start_load(embedded_db, input_path, "c")
    os.killpg(process.pid, signal.SIGINT)
    assert wait_for_run(embedded_db, process, workers).status == "failed"
    assert process.returncode == 130
    assert_load_resumes(embedded_db, input_path, "c")


def test_killed_worker_stops_a_load_and_the_other_workers(embedded_db, input_path):
    process, workers = start_load(embedded_db, input_path, "c")
    max(workers, key=lambda worker: worker.memory_info().rss).kill()  # The smaller children are resource trackers.
    outcome = wait_for_run(embedded_db, process, workers)
    assert outcome.status == "failed"
    assert process.returncode == 1
    assert "worker was killed" in outcome.stderr
    assert_load_resumes(embedded_db, input_path, "c")


def test_workers_ignore_sigint_during_startup():
    command = [sys.executable, "-c", INTERRUPT_WORKERS_SCRIPT]
    process = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert process.stdout == "1 2 3\n"
    assert process.stderr == ""


def test_exception_in_a_worker_process_is_reported():
    with pytest.raises(ResourceError, match=r"worker failed.*ValueError"):
        list(map_batches(int, ["1", "x", "3"], workers=2))


@pytest.fixture
def small_filesystem(tmp_path):
    mount_point = tmp_path / "disk"
    mount_point.mkdir()
    if subprocess.call(["mount", "-t", "tmpfs", "-o", "size=120m", "tmpfs", mount_point], stderr=subprocess.DEVNULL):
        pytest.skip("mounting a tmpfs is not permitted")
    yield mount_point
    eventdb.connect(home=mount_point).db.stop()
    subprocess.call(["umount", "--lazy", mount_point])


def test_load_resumes_after_a_full_disk(small_filesystem, input_path):
    db, filler_path = eventdb.connect(home=small_filesystem), small_filesystem / "filler"
    db.load(samples.generate_corpus(5, seed=3), corpus="existing")
    filler_path.write_bytes(bytes(psutil.disk_usage(small_filesystem).free - 400_000))
    result = spawn_cli("load", input_path, "--corpus", "c", env=os.environ | {"EVENTDB_HOME": str(small_filesystem)})
    assert result.exit_code == 1
    assert "space" in result.stderr
    assert "Traceback" not in result.stderr

    filler_path.unlink()
    assert db.corpora.show("existing")["documents"] == 5
    db.load(input_path, corpus="reference")
    assert_load_resumes(db, input_path, "c")


class DaskCluster(NamedTuple):
    address: str
    workers: list[subprocess.Popen]


@pytest.fixture
def dask_cluster(tmp_path):
    """A scheduler and two workers on the loopback interface, whose `EVENTDB_HOME` is `tmp_path / "cluster-home"`."""
    from distributed import Client

    with socket.socket() as free_port_socket:
        free_port_socket.bind(("127.0.0.1", 0))
        port = free_port_socket.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"

    def start_dask(*arguments):
        network_options = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        environment = os.environ | {"EVENTDB_HOME": str(tmp_path / "cluster-home")}
        command = [sys.executable, "-m", "dask", *arguments, *network_options]
        return subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL, cwd="/")

    scheduler = start_dask("scheduler", "--port", str(port))
    workers = [start_dask("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield DaskCluster(address, workers)
    finally:
        for process in (scheduler, *workers):
            process.kill()
            process.wait()


def test_dask_load_completes_after_a_worker_is_killed(embedded_db, dask_cluster, tmp_path, monkeypatch):
    def generate_documents():
        for index, document in enumerate(samples.generate_corpus(DOCUMENT_COUNT)):
            if index == 400:
                dask_cluster.workers[0].kill()
            yield document

    monkeypatch.setattr(batches, "BATCH_CHARACTER_COUNT", 5000)
    report = embedded_db.load(generate_documents(), corpus="dask", scheduler=dask_cluster.address)
    assert report.added == DOCUMENT_COUNT
    assert_equals_reference(embedded_db, "dask")
    assert not (tmp_path / "cluster-home").exists()


def test_large_jsonl_input_is_streamed_in_constant_memory():
    line = b'{"id": "same", "text": "The strike ended.", "padding": "%s"}\n' % (b"x" * 100_000)
    command, rss_samples = [*CLI_COMMAND, "load", "-", "--corpus", "c"], []
    with psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        for _ in range(10):
            process.stdin.write(line * 600)
            rss_samples.append(process.memory_info().rss)
    assert process.returncode == 0
    assert rss_samples[-1] - rss_samples[2] < 100e6
