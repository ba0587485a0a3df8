"""The progress display, in a pipe and at a terminal."""

import os
import pty
import subprocess
from contextlib import suppress

from tests.support import CLI_COMMAND, spawn_cli


def test_slow_command_prints_progress_lines_to_a_pipe(empty_db):
    assert "Working (" in spawn_cli("sql", "SELECT pg_sleep(2)").stderr


def test_progress_bar_is_cleared_before_the_result_at_a_terminal(empty_db):
    controller_fd, terminal_fd = pty.openpty()
    command = [*CLI_COMMAND, "sql", "SELECT 'done' AS result FROM pg_sleep(2)"]
    output = b""
    with subprocess.Popen(command, stdout=terminal_fd, stderr=terminal_fd, env=os.environ | {"TERM": "xterm"}):
        os.close(terminal_fd)
        # On Linux, reading from a closed pseudo-terminal raises EIO instead of returning EOF.
        with suppress(OSError), os.fdopen(controller_fd, "rb", 0) as stream:
            while chunk := stream.read(4096):
                output += chunk
    assert b"Working (" in output
    assert output.endswith(b"result\r\ndone\r\n")
