"""Mention F1 of event types from five seeds each, against looking the seeds up.

python benchmarks/event_types.py GENEVA.jsonl [--split report|design]

The sentences are divided into folds by document. The seeds for each are the five most frequent lemmas of each type in
the others. All types compete. A hash of its name assigns each to the split on which it is scored.
"""

import argparse
import zlib
from collections import Counter, defaultdict
from typing import NamedTuple

import eventdb
from eventdb.documents import Document
from eventdb.formats.reader import read_inputs
from eventdb.formats.source import ReadOptions
from eventdb.metrics import compute_precision_recall
from eventdb.parsing.parse import Parse
from eventdb.parsing.pipelines import parse_documents
from eventdb.parsing.spans import find_head_tokens, locate_events

FOLD_COUNT = 5
SEED_COUNT = 5
MIN_LEMMA_COUNT = 3


class Fold(NamedTuple):
    """The parse of some sentences, and the head token and type of each of their events."""

    parse: Parse
    gold: set[tuple[int, str]]


def read_folds(path: str) -> list[Fold]:
    documents = [item for item in read_inputs([path], ReadOptions(), Counter()) if isinstance(item, Document)]
    folds = []
    for index in range(FOLD_COUNT):
        members = [
            document
            for document in documents
            if zlib.crc32(document.id.rpartition("_")[0].encode()) % FOLD_COUNT == index
        ]
        parse, events = parse_documents(members), [document.events or [] for document in members]
        heads = find_head_tokens(parse, *locate_events(parse, events)).tolist()
        folds.append(Fold(parse, set(zip(heads, (event.label for items in events for event in items), strict=True))))
    return folds


def list_content_lemmas(parse: Parse) -> dict[int, str]:
    words = enumerate(parse.words[index] for index in parse.word_index)
    return {token: word.lemma.lower() for token, word in words if word.pos in ("NOUN", "VERB")}


def select_seeds(folds: list[Fold]) -> dict[str, list[str]]:
    counts = defaultdict(Counter)
    for fold in folds:
        lemmas = list_content_lemmas(fold.parse)
        for token, label in sorted(fold.gold):
            if token in lemmas:
                counts[label][lemmas[token]] += 1
    return {
        label: [lemma for lemma, _ in lemma_counts.most_common(SEED_COUNT)]
        for label, lemma_counts in counts.items()
        if len(lemma_counts) >= MIN_LEMMA_COUNT
    }


def look_up_seeds(parse: Parse, seeds: dict[str, list[str]]) -> set[tuple[int, str]]:
    label_by_lemma = {lemma: label for label, lemmas in seeds.items() for lemma in lemmas}
    return {
        (token, label_by_lemma[lemma]) for token, lemma in list_content_lemmas(parse).items() if lemma in label_by_lemma
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path")
    parser.add_argument("--split", choices=["report", "design"], default="report")
    arguments = parser.parse_args()
    db, folds = eventdb.connect(), read_folds(arguments.path)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for target in folds:
        seeds = select_seeds([fold for fold in folds if fold is not target])
        scored_labels = {label for label in seeds if zlib.crc32(label.encode()) % 2 == (arguments.split == "report")}
        version = db.bootstrap("benchmark-types", corpus="starter", classes=seeds, pos="noun,verb")
        spans = db.tagger(version).model.predict(target.parse, 0.5)
        db.models.delete(version)
        gold = {mention for mention in target.gold if mention[1] in scored_labels}
        predictions = {
            "look-up": look_up_seeds(target.parse, seeds),
            "eventdb": set(zip(spans.focus_token.tolist(), spans.labels, strict=True)),
        }
        for system, mentions in predictions.items():
            predicted = {mention for mention in mentions if mention[1] in scored_labels}
            counts[system].update(correct=len(predicted & gold), predicted=len(predicted), gold=len(gold))
    print("| System | Events | Precision | Recall | F1 |\n|---|---|---|---|---|")
    for system, count in counts.items():
        metrics = compute_precision_recall(count["correct"], count["predicted"], count["gold"])
        print(f"| {system} | {count['gold']} |", *(f"{metrics[name]:.3f} |" for name in ("precision", "recall", "f1")))


if __name__ == "__main__":
    main()
