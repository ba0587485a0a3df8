"""Compare `load` and `tag` with spaCy's fastest configuration, as whole commands on the same text and cores.

python benchmarks/speed.py articles.jsonl.xz
"""

import argparse
import json
import os
import sys
import tempfile
from itertools import islice
from pathlib import Path

from loky import cpu_count
from timing import CLI_COMMAND, time_commands
from xopen import xopen

from eventdb.downloads import get_pipeline_directory

CORE_COUNT = cpu_count()  # As in eventdb, this respects a container's CPU limit.
# spaCy stores nothing. It runs as one independent process for each core, which is faster than n_process,
# because no Doc is sent back.
SPACY_SCRIPT = """
import json, sys, spacy
path, shard_index, shard_count, batch_size = sys.argv[2], *map(int, sys.argv[3:])
nlp = spacy.load(sys.argv[1], exclude=["ner", "senter"])
texts = (json.loads(line)["text"] for index, line in enumerate(open(path)) if index % shard_count == shard_index)
paragraphs = (paragraph for text in texts for paragraph in text.split("\\n") if paragraph.strip())
for doc in nlp.pipe(paragraphs, batch_size=batch_size):
    pass
"""


def time_spacy(path: Path, batch_size: int, process_count: int = CORE_COUNT) -> float:
    command = [sys.executable, "-c", SPACY_SCRIPT, get_pipeline_directory("en_core_web_sm"), path]
    return time_commands(*([*command, shard_index, process_count, batch_size] for shard_index in range(process_count)))


def time_eventdb(*arguments: object) -> float:
    return time_commands([*CLI_COMMAND, *arguments])


def copy_documents(source_path: Path, output_path: Path, target_word_count: int) -> int:
    """Copy the first JSONL records that total at least `target_word_count` words, and return their word count."""
    word_count = 0
    with xopen(source_path) as lines, output_path.open("w") as output:
        while word_count < target_word_count and (line := lines.readline()):
            word_count += len(json.loads(line)["text"].split())
            output.write(line)
    return word_count


def run_benchmark(source_path: Path, target_word_count: int, work_directory: Path) -> None:
    os.environ["EVENTDB_HOME"] = str(work_directory / "home")
    os.environ.pop("EVENTDB_URL", None)
    text_path, sample_path, short_path, empty_path = (
        work_directory / name for name in ("text.jsonl", "sample.jsonl", "short.txt", "empty.jsonl")
    )
    word_count = copy_documents(source_path, text_path, target_word_count)
    with text_path.open() as lines:
        sample_path.write_text("".join(islice(lines, 100)))
    short_path.write_text("The strike ended after talks on Monday.")
    empty_path.touch()
    try:
        time_eventdb("models", "show", "starter")  # Creates the database, and stores the model.
        batch_size = min((32, 128, 512), key=lambda size: time_spacy(sample_path, size))
        spacy_seconds = time_spacy(text_path, batch_size)
        seconds_by_command = {
            f"spaCy, parsing only (batches of {batch_size})": spacy_seconds,
            "`load`: parse, store and count": time_eventdb("load", text_path, "--corpus", "c"),
            "`tag FILE --to jsonl`": time_eventdb("tag", text_path, "--to", "jsonl"),
            "`tag --corpus`: tag and store": time_eventdb("tag", "--corpus", "c"),
        }
        short_file_seconds = min(time_eventdb("tag", short_path) for _ in range(3))
        import_seconds = min(time_spacy(empty_path, 1, 1) for _ in range(3))
    finally:
        time_eventdb("db", "stop")
    print(f"{word_count:,} words on {CORE_COUNT} cores.\n")
    print("| Command | Seconds | Words per second | Speedup |\n|---|---|---|---|")
    for name, seconds in seconds_by_command.items():
        print(f"| {name} | {seconds:.1f} | {word_count / seconds:,.0f} | {spacy_seconds / seconds:.1f}x |")
    print(f"\nOne short file: {short_file_seconds:.2f} s. Importing spaCy and its model: {import_seconds:.2f} s.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="JSONL, compressed or not")
    parser.add_argument("--words", type=int, default=2_000_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary_directory:
        run_benchmark(options.source, options.words, Path(temporary_directory))
