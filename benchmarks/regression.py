"""Compare the speed of two installations of eventdb, in alternating runs on the same text.

python benchmarks/regression.py /path/to/other/venv/bin/python articles.jsonl
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from statistics import median

from timing import time_commands


def list_cases(text_path: Path, short_path: Path) -> dict[str, tuple[list[object], int]]:
    """Return the arguments of each case, and its number of runs in each repetition. `{run}` is a unique number."""
    return {
        "`--help`": (["--help"], 5),
        "`models list`": (["models", "list"], 5),
        "`tag` on one sentence": (["tag", short_path], 3),
        "`load`": (["load", text_path, "--corpus", "c{run}"], 1),
        "`tag --corpus`": (["tag", "--corpus", "c{run}"], 1),
        "`tag FILE`": (["tag", text_path, "--to", "jsonl"], 1),
    }


def run_benchmark(baseline_python: Path, text_path: Path, repetition_count: int, directory: Path) -> None:
    """Print the median time of each case under `baseline_python` and under this interpreter."""
    os.environ.pop("EVENTDB_URL", None)
    os.chdir(directory)  # In a checkout, both interpreters would import the same package.
    interpreters = {"baseline": baseline_python, "current": sys.executable}
    short_path = directory / "short.txt"
    short_path.write_text("The strike ended after talks on Monday.")

    def time_cli(installation: str, *arguments: object) -> float:
        os.environ["EVENTDB_HOME"] = str(directory / installation)
        return time_commands([interpreters[installation], "-m", "eventdb.cli", *arguments])

    print("| Command | Baseline | Current | Ratio |\n|---|---|---|---|")
    try:
        for installation in interpreters:
            time_cli(installation, "tag", short_path, "--corpus", "warm-up")
        for name, (arguments, run_count) in list_cases(text_path, short_path).items():
            durations: dict[str, list[float]] = {installation: [] for installation in interpreters}
            for run in range(repetition_count * run_count):
                run_arguments = [str(argument).replace("{run}", str(run)) for argument in arguments]
                for installation in sorted(interpreters, reverse=bool(run % 2)):
                    durations[installation].append(time_cli(installation, *run_arguments))
            baseline, current = map(median, durations.values())
            print(f"| {name} | {baseline:.3f} | {current:.3f} | {current / baseline:.3f} |", flush=True)
    finally:
        for installation in interpreters:
            time_cli(installation, "db", "stop")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=os.path.abspath, help="the interpreter of the other installation")
    parser.add_argument("source", type=os.path.abspath, help="text to load and tag")
    parser.add_argument("--repetitions", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary_directory:
        run_benchmark(Path(options.baseline), Path(options.source), options.repetitions, Path(temporary_directory))
