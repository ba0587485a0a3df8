"""Measure the time that PostgreSQL takes to build the feature trees and select among the paper's features.

python benchmarks/selection.py --corpus tb12 --corpus aquaint
"""

import argparse

import numpy as np
from sqlalchemy import Connection
from timing import time_call

import eventdb
from eventdb.corpus.repository import get_corpus
from eventdb.models.linear.dataset import Dataset, create_training_spec, read_dataset
from eventdb.models.linear.recipe import RECIPES
from eventdb.models.linear.selection import FeatureSelection


def count_selected_features(connection: Connection, dataset: Dataset) -> list[int]:
    """Select features on all of `dataset`, and return their count for recognition and for classes."""
    rows = np.arange(len(dataset.examples.tokens))
    selection = FeatureSelection.from_examples(connection, dataset.examples, dataset.labels, rows, dataset.recipe)
    return [len(selection.rank_features("tsel+chi2", for_classes=for_classes)) for for_classes in (False, True)]


def run_benchmark(corpus_names: list[str]) -> None:
    with eventdb.connect().connection() as connection:
        corpora = [get_corpus(connection, name) for name in corpus_names]
        dataset = read_dataset(connection, create_training_spec(connection, RECIPES["jeong2013"], corpora, {}, None))
        (recognition_count, class_count), seconds = time_call(count_selected_features, connection, dataset)
        connection.rollback()
    candidate_count = len(dataset.examples.keys)
    print(f"{candidate_count:,} candidates: {recognition_count:,} and {class_count:,} selected in {seconds:.0f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", action="append", required=True)
    run_benchmark(parser.parse_args().corpus)
