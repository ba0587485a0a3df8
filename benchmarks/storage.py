"""Measure the rate at which one load stores parsed batches, which is the upper bound for a cluster of workers.

python benchmarks/storage.py articles.jsonl.xz
"""

import argparse
import gc
import pickle
import tempfile
import time
from collections import Counter
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import eventdb
from eventdb.formats.reader import read_inputs
from eventdb.formats.source import ReadOptions
from eventdb.parsing.batches import BatchAnalyzer, batch_documents
from eventdb.parsing.pipelines import DEFAULT_PARSER
from eventdb.workers import GC_ALLOCATION_THRESHOLD


def run_benchmark(path: Path, document_count: int, home: str) -> None:
    """Parse the first `document_count` documents of `path`, store them in a database in `home`, and print the rates."""
    gc.set_threshold(GC_ALLOCATION_THRESHOLD)
    documents = list(islice(read_inputs([path], ReadOptions(), Counter()), document_count))
    start_time = time.perf_counter()
    # The results are pickled because a load must unpickle those of its workers.
    pickled_results = [pickle.dumps(BatchAnalyzer(DEFAULT_PARSER)(batch)) for batch in batch_documents(documents)]
    parse_seconds = time.perf_counter() - start_time

    def replay_results(_function, batches, *_arguments):
        return zip(batches, map(pickle.loads, pickled_results), strict=True)

    db = eventdb.connect(home=home)
    try:
        db.db.migrate()
        with patch("eventdb.corpus.loader.map_batches", replay_results):
            start_time = time.perf_counter()
            token_count = db.load(documents, corpus="benchmark").tokens
            store_seconds = time.perf_counter() - start_time
    finally:
        db.db.stop()
    print(
        f"One worker parses {token_count / parse_seconds:,.0f} tokens a second, "
        f"and one load stores {token_count / store_seconds:,.0f}."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("--documents", type=int, default=1500)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary_directory:
        run_benchmark(arguments.source, arguments.documents, temporary_directory)
