"""Peak memory and CPU time of `tag` and `load` on one long document. This adds a corpus. It runs on Linux only.

python benchmarks/long_document.py news-09.jsonl.xz news-10.jsonl.xz --model starter --model events --model nouns
"""

import argparse
import os
import subprocess
import sys
import tempfile
import uuid
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from timing import CLI_COMMAND

from eventdb.documents import MAX_CHARACTERS, Document
from eventdb.formats.reader import read_inputs
from eventdb.formats.source import ReadOptions


def write_long_document(paths: list[Path], character_count: int, output_path: Path) -> None:
    """Write the first `character_count` characters of the concatenated documents in `paths`."""
    with output_path.open("w", encoding="utf-8", newline="") as stream:
        for item in read_inputs(paths, ReadOptions(), Counter()):
            if isinstance(item, Document):
                character_count -= stream.write(f"{item.text}\n\n"[:character_count])
            if not character_count:
                return
    sys.exit(f"The inputs are {character_count:,} characters too short.")


def measure_command(arguments: Sequence[object]) -> tuple[float, float]:
    """Return the CPU seconds that a command takes, and the peak resident gigabytes of its largest process."""
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    process = subprocess.Popen([*CLI_COMMAND, *map(str, arguments)], **streams)
    _, status, usage = os.wait4(process.pid, 0)
    if exit_code := os.waitstatus_to_exitcode(status):
        sys.exit(f"Exit code {exit_code}: {process.args}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--model", action="append", required=True)
    parser.add_argument("--characters", type=int, default=MAX_CHARACTERS)
    options = parser.parse_args()
    corpus = f"long-{uuid.uuid4().hex[:8]}"
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "long.txt")
        write_long_document(options.paths, options.characters, path)
        commands = {"load FILE": ["load", path, "--corpus", corpus]}
        for model in options.model:
            commands[f"tag --corpus --model {model}"] = ["tag", "--corpus", corpus, "--model", model]
            for output_format in ("jsonl", "csv"):
                arguments = ["tag", path, "--model", model, "--output", path.with_suffix(f".{output_format}")]
                commands[f"tag FILE --model {model} --to {output_format}"] = arguments
        print("| Command | CPU seconds | Peak GB |\n|---|---|---|")
        for name, arguments in commands.items():
            seconds, gigabytes = measure_command(arguments)
            print(f"| `{name}` | {seconds:.0f} | {gigabytes:.2f} |", flush=True)


if __name__ == "__main__":
    main()
