"""Sentence F1 of actual arrests and killings, from five seeds for each class and no labels.

python benchmarks/police_events.py POLICE-EVENTS.jsonl [--split report|design|all]

The articles are loaded, a lexicon is bootstrapped on them, and they are tagged with it and with the starter. Each
system is then one query. A sentence counts for KILL only if it mentions the police. The design split is every other
article, starting with the first.
"""

import argparse
import json
import re
from bisect import bisect_right
from pathlib import Path

import eventdb
from eventdb.metrics import compute_precision_recall

CORPUS = "benchmark-police"
SEEDS = {
    "ARREST": ["arrest", "detain", "apprehend", "nab", "round up"],
    "KILL": ["kill", "die", "slay", "gun down", "shoot dead"],
}
POLICE_PATTERN = re.compile(r"\b(police|cop\b|cops\b|constable)", re.IGNORECASE)
SLICE_BY_SPLIT = {"design": slice(0, None, 2), "report": slice(1, None, 2), "all": slice(None)}
CONDITION_BY_SYSTEM = {
    "The starter's events, looked up by seed": "lemma = ANY (%(seeds)s)",
    "Events of the class": "%(label)s = ANY (types)",
    "Actual events of the class": "%(label)s = ANY (types) AND factuality = 'actual'",
}


def select_sentences(articles: dict[str, dict], rows: list[dict], label: str) -> set[tuple[str, int]]:
    """Return the article id and the index of each sentence that contains one of the events `rows`."""
    selected_sentences = set()
    for row in (row for row in rows if row["document"] in articles):
        article = articles[row["document"]]
        index = bisect_right(article["sentences"], row["start_char"], key=lambda sentence: sentence["start"]) - 1
        sentence = article["sentences"][index]
        if label != "KILL" or POLICE_PATTERN.search(article["text"][sentence["start"] : sentence["end"]]):
            selected_sentences.add((row["document"], index))
    return selected_sentences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--split", choices=list(SLICE_BY_SPLIT), default="report")
    arguments = parser.parse_args()
    lines = arguments.path.read_bytes().splitlines()[SLICE_BY_SPLIT[arguments.split]]
    articles = {article["id"]: article for article in map(json.loads, lines)}
    db = eventdb.connect()
    db.load(arguments.path, corpus=CORPUS)
    version = db.bootstrap(CORPUS, corpus=CORPUS, classes=SEEDS, pos="noun,verb")
    db.tag(corpus=CORPUS, model=["starter", version])
    print("| Class | System | Sentences | Precision | Recall | F1 |\n|---|---|---|---|---|---|")
    for label, seeds in SEEDS.items():
        gold = {
            (article_id, index)
            for article_id, article in articles.items()
            for index, sentence in enumerate(article["sentences"])
            if label in sentence["labels"]
        }
        for system, condition in CONDITION_BY_SYSTEM.items():
            query = f"SELECT document, start_char FROM current_events WHERE corpus = %(corpus)s AND {condition}"
            rows = db.sql(query, {"corpus": CORPUS, "label": label, "seeds": seeds})
            predicted = select_sentences(articles, rows, label)
            metrics = compute_precision_recall(len(predicted & gold), len(predicted), len(gold))
            print(
                f"| {label} | {system} | {len(gold)} |",
                *(f"{metrics[name]:.3f} |" for name in ("precision", "recall", "f1")),
            )
    db.models.delete(version)


if __name__ == "__main__":
    main()
