"""Extraction and execution of the fenced code blocks in Markdown pages."""

import io
import logging
import re
import shlex
from contextlib import contextmanager, redirect_stderr, redirect_stdout

import pytest

from eventdb.cli.main import run_command
from eventdb.cli.messages import MessageHandler
from tests.support import PROJECT_ROOT, CommandResult


def read_code_blocks(page_path, language):
    """Return the content of each block of `language`. There must be at least one."""
    blocks = re.findall(f"```{language}\n(.*?)```", page_path.read_text(encoding="utf-8"), re.DOTALL)
    assert blocks, f"{page_path} has no {language} block"
    return blocks


def run_shell_blocks(page_path, database_url, working_directory):
    """Run each line of the `sh` blocks, which must be a successful eventdb command. Returns its output by line."""
    stdout_by_line = {}
    with _enter_workspace(database_url, working_directory):
        for line in "".join(read_code_blocks(page_path, "sh")).splitlines():
            program, *arguments = shlex.split(line)
            assert program == "eventdb", line
            result = _capture_command(arguments)
            assert result.exit_code == 0, f"{line}\n{result.stderr}"
            stdout_by_line[line] = result.stdout
    return stdout_by_line


def run_python_blocks(page_path, database_url, working_directory):
    """Execute each `python` block in a new namespace."""
    with _enter_workspace(database_url, working_directory):
        for number, source in enumerate(read_code_blocks(page_path, "python"), 1):
            exec(compile(source, f"{page_path}, block {number}", "exec"), {})


@contextmanager
def _enter_workspace(database_url, working_directory):
    """Select `database_url`, and change to `working_directory`, which gets a link to the checkout's examples."""
    (working_directory / "examples").symlink_to(PROJECT_ROOT / "examples")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EVENTDB_URL", database_url)
        patch.chdir(working_directory)
        yield


def _capture_command(arguments):
    """Run a command in this process. Unlike the fixture `run_cli`, this also works in a module-scoped fixture."""
    stdout, stderr = io.TextIOWrapper(io.BytesIO(), encoding="utf-8"), io.StringIO()
    logger, handler = logging.getLogger("eventdb"), MessageHandler()
    logger.addHandler(handler)
    try:
        with redirect_stdout(stdout), redirect_stderr(stderr):
            exit_code = run_command(arguments)
    finally:
        logger.removeHandler(handler)
    stdout.seek(0)
    return CommandResult(exit_code, stdout.read(), stderr.getvalue())
