"""Compare `train` with spaCy's span categorizer, on the same split and with the same scorer.

python benchmarks/spancat.py --train timebank --test aquaint
"""

import argparse
import random
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from timing import time_call

import eventdb
from eventdb.client import Database
from eventdb.corpus.repository import get_corpus, list_document_ids
from eventdb.corpus.revisions import read_documents
from eventdb.documents import Document, Event, Token
from eventdb.formats.writer import write_documents

SPANS_KEY = "sc"


def read_sentences(nlp: Language, db: Database, corpus: str) -> Iterator[tuple[Example, Document, list[Token]]]:
    """Yield each sentence of `corpus` as a spaCy example on eventdb's tokens, with its document and those tokens."""
    with db.connection() as connection:
        documents, parse = read_documents(connection, list_document_ids(connection, get_corpus(connection, corpus)))
    for document_index, document in enumerate(documents):
        for tokens in parse.get_sentences(document_index):
            doc = Doc(nlp.vocab, [document.text[token.start : token.end] for token in tokens])
            index_by_start = {token.start: index for index, token in enumerate(tokens)}
            index_by_end = {token.end: index for index, token in enumerate(tokens)}
            reference = doc.copy()
            reference.spans[SPANS_KEY] = [
                Span(reference, index_by_start[event.start], index_by_end[event.end] + 1, event.label)
                for event in document.events
                if event.start in index_by_start and event.end in index_by_end
            ]
            yield Example(doc, reference), document, tokens


def train_spancat(nlp: Language, examples: list[Example], epoch_count: int) -> None:
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(epoch_count):
        random.shuffle(examples)
        for batch in spacy.util.minibatch(examples, 16):
            nlp.update(batch, sgd=optimizer, drop=0.1)


def predict_documents(nlp: Language, db: Database, corpus: str) -> list[Document]:
    documents_by_id: dict[str, Document] = {}
    for example, document, tokens in read_sentences(nlp, db, corpus):
        documents_by_id.setdefault(document.id, replace(document, events=[])).events.extend(
            Event(tokens[span.start].start, tokens[span.end - 1].end, span.label_)
            for span in nlp(example.x).spans[SPANS_KEY]
        )
    return list(documents_by_id.values())


def run_benchmark(training_corpus: str, test_corpus: str, epoch_count: int, predictions_path: Path) -> None:
    db, nlp = eventdb.connect(), spacy.blank("en")
    version, seconds = time_call(db.train, "against-spancat", corpus=training_corpus)
    results = {"eventdb `train`": (seconds, db.evaluate(version, corpus=test_corpus))}

    spacy.util.fix_random_seed(0)
    # With one label for each span, the classes do not split an event's probability below the threshold.
    nlp.add_pipe("spancat_singlelabel", config={"suggester": {"@misc": "spacy.ngram_suggester.v1", "sizes": [1]}})
    examples = [example for example, _, _ in read_sentences(nlp, db, training_corpus)]
    _, seconds = time_call(train_spancat, nlp, examples, epoch_count)
    write_documents(predict_documents(nlp, db, test_corpus), "jsonl", predictions_path)
    metrics = db.evaluate(predictions=predictions_path, corpus=test_corpus)
    results[f"spaCy spancat, {epoch_count} epochs"] = seconds, metrics

    print("| System | Training seconds | F1 | Class F1 |\n|---|---|---|---|")
    for name, (seconds, metrics) in results.items():
        print(f"| {name} | {seconds:.0f} | {metrics['f1']:.3f} | {metrics['class_f1']:.3f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", required=True)
    parser.add_argument("--test", required=True)
    parser.add_argument("--epochs", type=int, default=10)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary_directory:
        run_benchmark(options.train, options.test, options.epochs, Path(temporary_directory) / "spancat.jsonl")
