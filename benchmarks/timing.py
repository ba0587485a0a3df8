"""Wall-clock timing of functions and commands, for the benchmark scripts."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

CLI_COMMAND = (sys.executable, "-m", "eventdb.cli")


def time_call(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> tuple[Any, float]:
    """Return the result of a call to `function`, and its duration in seconds."""
    start_time = time.perf_counter()
    return function(*arguments, **keywords), time.perf_counter() - start_time


def time_commands(*commands: Sequence[object]) -> float:
    """Start `commands` concurrently, and return the seconds until all have exited. Exits if one fails."""
    start_time = time.perf_counter()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    for process in [subprocess.Popen(list(map(str, command)), **streams) for command in commands]:
        if process.wait():
            sys.exit(f"Exit code {process.returncode}: {process.args}")
    return time.perf_counter() - start_time
