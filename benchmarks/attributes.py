"""Measure the accuracy of the attributes that `tag --to timeml` writes, on the gold events of a TimeML corpus.

python benchmarks/attributes.py --corpus timebank
"""

import argparse
from collections import defaultdict

import eventdb
from eventdb.corpus.repository import get_corpus, list_document_ids
from eventdb.corpus.revisions import read_documents
from eventdb.parsing.languages.english.grammar import compute_instance_attributes
from eventdb.parsing.spans import find_head_tokens, locate_events


def run_benchmark(corpus: str) -> None:
    with eventdb.connect().connection() as connection:
        documents, parse = read_documents(connection, list_document_ids(connection, get_corpus(connection, corpus)))
    events_by_document = [document.events for document in documents]
    gold_instances = (event.attributes.get("timeml", {}) for events in events_by_document for event in events)
    head_tokens = find_head_tokens(parse, *locate_events(parse, events_by_document))
    matches_by_attribute = defaultdict(list)
    for gold, predicted in zip(gold_instances, compute_instance_attributes(parse, head_tokens), strict=True):
        for name in predicted.keys() & gold.keys():
            if gold[name] != "UNKNOWN":
                matches_by_attribute[name].append(predicted[name] == gold[name])
    for name, matches in sorted(matches_by_attribute.items()):
        print(f"{name}: {sum(matches) / len(matches):.3f} of {len(matches):,}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", required=True)
    run_benchmark(parser.parse_args().corpus)
