"""No command damages an existing output, or leaves a temporary file."""

import csv
import json
import signal
import subprocess
import sys

import pytest

from eventdb import Document
from eventdb.files import write_atomically
from eventdb.formats.writer import write_documents

PREVIOUS_CONTENT = "id,text\n1,Valuable.\n"


@pytest.mark.parametrize("input_content", ["", "not JSON\n", '{"text": " "}'])
@pytest.mark.parametrize("corpus_options", [(), ("--corpus", "c")])
def test_tag_that_reads_nothing_keeps_the_output(db, run_cli, write_file, input_content, corpus_options):
    output = write_file("out.csv", PREVIOUS_CONTENT)
    input_path = write_file("in.jsonl", input_content)
    result = run_cli("tag", input_path, "--model", "creswell", "--output", output, *corpus_options)
    assert result.exit_code == 1
    assert output.read_text() == PREVIOUS_CONTENT


@pytest.mark.parametrize(
    "command",
    [("models", "export", "jeong"), ("db", "backup"), ("report", "creswell"), ("seeds", "export", "creswell")],
    ids=" ".join,
)
def test_command_replaces_only_its_own_kind_of_file(db, run_cli, write_file, command):
    output = write_file("data.csv", PREVIOUS_CONTENT)
    assert "was not overwritten" in run_cli(*command, "--output", output).stderr
    assert output.read_text() == PREVIOUS_CONTENT
    output.unlink()
    assert [run_cli(*command, "--output", output).exit_code for _ in range(2)] == [0, 0]


def test_seed_export_with_decisions_is_not_replaced(db, run_cli, write_file):
    output = write_file("seeds.csv", "term,label,decision,round,score,example\nwar,EVENT,reject,0,,\n")
    assert run_cli("seeds", "export", "creswell", "--output", output).exit_code == 2


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_rewrite_preserves_permissions(write_file, mode):
    path = write_file("out.csv", PREVIOUS_CONTENT)
    path.chmod(mode)
    with write_atomically(path) as stream:
        stream.write(b"new")
    assert path.read_text() == "new"
    assert path.stat().st_mode & 0o777 == mode


def test_killed_writer_leaves_no_file(tmp_path):
    script = """import os, pathlib, sys
from eventdb.files import write_atomically
with write_atomically(pathlib.Path(sys.argv[1])) as stream:
    stream.write(bytes(100_000))
    os.kill(os.getpid(), 9)"""
    assert subprocess.call([sys.executable, "-c", script, tmp_path / "new" / "out.csv"]) == -signal.SIGKILL
    assert list(tmp_path.iterdir()) == []


def test_failure_leaves_an_output_directory_as_it_was(write_file):
    path = write_file("out/a.txt", PREVIOUS_CONTENT)

    def generate_documents():
        yield Document("a", "The riot ended.", [])
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_documents(generate_documents(), "brat", path.parent)
    assert list(path.parent.iterdir()) == [path]
    assert path.read_text() == PREVIOUS_CONTENT


def test_long_metadata_is_written_once_and_loads_back(db, tmp_path):
    metadata = {"date": "2020", "html": "x" * 50_000}
    path = tmp_path / "out.csv"
    db.tag(Document("a", "The riot ended. " * 100, metadata=metadata), model="creswell").write(output=path)
    with path.open() as stream:
        assert [json.loads(row["metadata"]) for row in csv.DictReader(stream)] == [metadata] + [{"date": "2020"}] * 99
    db.load(path, corpus="c")
    assert db.documents.show("a", corpus="c")["metadata"] == metadata
