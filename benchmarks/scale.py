"""Measure an empty database as it loads large corpora: throughput, memory, size, bootstrapping and query times.

python benchmarks/scale.py news/ wikipedia/
"""

import argparse
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from scipy.special import logsumexp
from timing import CLI_COMMAND, time_call

import eventdb
from eventdb.arrays import Ints
from eventdb.models.lexicon.dataset import BootstrapData
from eventdb.models.lexicon.mixture import compute_background, normalize_rows
from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.models.lexicon.trainer import create_initial_state

RATE_SQL = """
    SELECT tenth, sum(tokens) / sum(seconds) AS rate FROM (
        SELECT tokens,
               extract(epoch FROM s.created_at - lag(s.created_at) OVER (PARTITION BY c.id ORDER BY s.id)) seconds,
               floor(10 * (sum(tokens) OVER (ORDER BY s.id) - 1) / sum(tokens) OVER ()) AS tenth
        FROM segments s JOIN corpora c ON c.id = corpus_id WHERE c.name = ANY (%s) AND s.kind = 'common') segments
    WHERE seconds IS NOT NULL GROUP BY 1 ORDER BY 1"""
SIZE_SQL = """
    SELECT sum(pg_total_relation_size(name::regclass)) / (SELECT sum(tokens) FROM documents) AS bytes
    FROM unnest('{documents,sentences,annotations,words,relations,terms,features,segments,triple_counts}'::text[])
         name"""
QUERIES = {
    "`explain`": "SELECT * FROM explain('scale', %s)",
    "`examples`": "SELECT * FROM examples('scale', %s, 20)",
    "`seed_history` of a version": "SELECT *, %s FROM seed_history WHERE model = 'scale'",
    "`triples` of a term": "SELECT * FROM triples WHERE term = %s",
}


def bootstrap_naively(data: BootstrapData, recipe: BootstrapRecipe, signs: Ints) -> Ints:
    """Return the final seed `signs`, rescoring every candidate against every seed in each round."""
    counts = data.counts.matrix
    candidate_rows = np.flatnonzero(data.term_totals >= recipe.compute_min_candidate_count(data.token_count))
    vectors, background = normalize_rows(counts[candidate_rows]), recipe.smoothing * compute_background(counts)
    for _ in range(recipe.rounds):
        log_odds = 0
        for sign in (1, -1):
            seed_counts = counts[np.flatnonzero(signs == sign)].toarray()
            totals = seed_counts.sum(axis=1)
            log_probabilities = np.log((1 - recipe.smoothing) * seed_counts / totals[:, None] + background)
            log_odds += sign * logsumexp(vectors @ log_probabilities.T + np.log(totals / totals.sum()), axis=1)
        log_odds = np.where(signs[candidate_rows] == 0, log_odds.round(9), 0)
        for sign, new_seed_count in ((1, recipe.add_positive), (-1, recipe.add_negative)):
            signs[candidate_rows[np.argsort(-sign * log_odds, kind="stable")[:new_seed_count]]] = sign
    return signs


def bootstrap_incrementally(data: BootstrapData, recipe: BootstrapRecipe) -> Ints:
    """Return the final seed signs of eventdb's implementation."""
    state = create_initial_state(data, recipe)
    state.run_rounds()
    return state.get_signs()


def profile_command(*arguments: object) -> None:
    """Run a command, and print its duration and the peak sampled memory of its process and of any worker."""
    start_time, peak_gb_by_pid = time.perf_counter(), Counter()
    command = psutil.Popen([*CLI_COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL)
    while command.poll() is None:
        with suppress(psutil.Error):
            for process in (command, *command.children()):
                peak_gb_by_pid[process.pid] = max(peak_gb_by_pid[process.pid], process.memory_info().rss / 2**30)
        time.sleep(0.5)
    if command.returncode:
        sys.exit(f"Exit code {command.returncode}: {arguments}")
    seconds, parent_gb = time.perf_counter() - start_time, peak_gb_by_pid.pop(command.pid)
    worker_memory = f", and {max(peak_gb_by_pid.values()):.2f} GB in a worker" if peak_gb_by_pid else ""
    print(f"`{' '.join(map(str, arguments))}`: {seconds:.0f} s, {parent_gb:.2f} GB{worker_memory}", flush=True)


def run_benchmark(paths: list[Path]) -> None:
    db, corpora = eventdb.connect(), [path.name for path in paths]
    db.db.migrate()
    for path in paths:
        profile_command("load", path, "--corpus", path.name)
    print("Tokens a second, by tenth:", ", ".join(f"{row['rate']:,.0f}" for row in db.sql(RATE_SQL, [corpora])))
    print(f"Bytes a token: {db.sql(SIZE_SQL)[0]['bytes']:.1f}")
    for recipe in ("default", "creswell2006"):
        profile_command("bootstrap", "scale", "--recipe", recipe, *(f"--corpus={name}" for name in corpora))

    lexicon = db.tagger("scale").model
    data = BootstrapData(lexicon.counts, db.models.show("scale")["inputs"][0]["tokens"])
    initial_signs = create_initial_state(data, lexicon.recipe).get_signs()
    signs, seconds = time_call(bootstrap_incrementally, data, lexicon.recipe)
    naive_signs, naive_seconds = time_call(bootstrap_naively, data, lexicon.recipe, initial_signs)
    are_equal = np.array_equal(signs, naive_signs)
    print(f"15 rounds: {seconds:.1f} s; a naive loop: {naive_seconds:.1f} s; equal seeds: {are_equal}")

    with db.connection() as connection:
        for name, query in QUERIES.items():
            terms = ("year", "ceasefire", "otter")
            max_seconds = max(time_call(connection.exec_driver_sql, query, (term,))[1] for term in terms)
            print(f"{name}: at most {1000 * max_seconds:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="each is loaded into a corpus with its name")
    run_benchmark(parser.parse_args().paths)
