"""Rebuild eventdb/data/arguments.npz, the model of the arguments stage, from PropBank and generated sentences.

python tools/build_arguments.py DATA_DIRECTORY [--held-out]

With --held-out, it trains on four fifths of the training set, prints F1 by head on the rest, and writes nothing.
"""

import argparse
import json
import lzma
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from argument_network import fit_model
from argument_sentences import SentenceGenerator

from eventdb.arrays import Ints, Mask
from eventdb.documents import ROLES, Document, Event
from eventdb.metrics import compute_precision_recall
from eventdb.parsing.languages.english.content_tree import ContentTree
from eventdb.parsing.languages.english.names import Names
from eventdb.parsing.languages.english.phrases import find_phrase_heads
from eventdb.parsing.parse import Parse
from eventdb.parsing.pipelines import parse_documents
from eventdb.parsing.spans import find_head_tokens, locate_events
from eventdb.tagging.stages.arguments.candidates import EVENT_KINDS, STEP_PREFIXES, PathTrie, classify_events
from eventdb.tagging.stages.arguments.features import CANDIDATE_TEMPLATES, EVENT_TEMPLATES, extract_columns
from eventdb.tagging.stages.arguments.model import CORE_ROLE_COUNT, ArgumentModel
from eventdb.tagging.stages.arguments.shared_arguments import label_roles
from eventdb.tagging.stages.arguments.stage import MODEL_PATH
from eventdb.tagging.stages.hashed_features import compute_buckets

GENERATED_SENTENCE_COUNT = 3000
MIN_PATH_COUNT = 2
MIN_PATH_PRECISION = 0.02
FOLD_COUNT = 5
FOLD_BLOCK_SIZE = 50  # Consecutive sentences often come from one document, and so share a fold.


class GoldArgument(NamedTuple):
    """The index of an argument's role, its gold head, and the token that has its phrase in the `ContentTree`."""

    role_index: int
    head: int
    root: int


class Dataset(NamedTuple):
    """Parsed sentences, and for each of their gold events its token, its part of speech and its arguments."""

    tree: ContentTree
    names: Names
    event_tokens: Ints
    event_pos: list[str]
    arguments: list[list[GoldArgument]]

    def select(self, mask: Mask) -> "Dataset":
        """Return the events for which `mask` is true."""
        indices = np.flatnonzero(mask)
        event_pos, arguments = [self.event_pos[i] for i in indices], [self.arguments[i] for i in indices]
        return self._replace(event_tokens=self.event_tokens[indices], event_pos=event_pos, arguments=arguments)


def create_dataset(records: list[dict[str, Any]], parse: Parse) -> Dataset:
    """Align the events of `records` with their `parse`. Auxiliaries, which have no arguments, are omitted."""

    def locate_spans(items_by_record: list[list[dict[str, Any]]], prefix: str = "") -> tuple[Ints, Ints]:
        spans = [[Event(item[f"{prefix}start"], item[f"{prefix}end"]) for item in items] for items in items_by_record]
        return locate_events(parse, spans)

    tree, names = ContentTree(parse), Names(parse)
    phrase_heads = find_phrase_heads(tree, names)
    events = [event for record in records for event in record["events"]]
    event_tokens = find_head_tokens(parse, *locate_spans([record["events"] for record in records]))
    items = [[argument for event in record["events"] for argument in event["arguments"]] for record in records]
    spans = zip(locate_spans(items, "head_")[0].tolist(), *locate_spans(items), strict=True)
    is_compound = tree.match_relations("compound")

    def align_argument(role: str, event_token: int) -> GoldArgument:
        head, first, last = next(spans)
        root = content_head = int(tree.objects[head])
        for ancestor in list_ancestors(tree, content_head)[1:]:
            if ancestor == event_token or not first <= ancestor <= last:
                break
            if phrase_heads[ancestor] == content_head or is_compound[root] or role in ROLES[CORE_ROLE_COUNT:]:
                root = ancestor
        return GoldArgument(ROLES.index(role), head, root)

    arguments = [
        [align_argument(argument["role"], token) for argument in event["arguments"]]
        for event, token in zip(events, event_tokens.tolist(), strict=True)
    ]
    dataset = Dataset(tree, names, event_tokens, [event["pos"] for event in events], arguments)
    return dataset.select(~tree.match_relations("aux", "auxpass")[event_tokens])


def list_ancestors(tree: ContentTree, token: int) -> list[int]:
    """Return `token` and its ancestors in `tree`, with the root last."""
    ancestors = [token]
    while (head := int(tree.heads[ancestors[-1]])) not in ancestors:
        ancestors.append(head)
    return ancestors


def format_steps(tree: ContentTree, source: int, target: int) -> list[str]:
    """Return the steps from the token `source` to `target`, or none if they are in different sentences."""
    ascent, descent = list_ancestors(tree, source), list_ancestors(tree, target)
    if ascent[-1] != descent[-1]:
        return []
    steps = [(1 + int(tree.has_subject[token]), token) for token in ascent if token not in descent]
    steps += [(0, token) for token in reversed(descent) if token not in ascent]
    return [STEP_PREFIXES[index] + tree.parse.relations[tree.relation_index[token]] for index, token in steps]


def select_paths(dataset: Dataset) -> PathTrie:
    """Return the paths that lead to gold arguments often enough, in number and as a share of their occurrences."""
    tree, event_tokens = dataset.tree, dataset.event_tokens
    counts = Counter(
        " ".join([EVENT_KINDS[kind], *steps])
        for token, kind, arguments in zip(
            event_tokens.tolist(), classify_events(tree, event_tokens), dataset.arguments, strict=True
        )
        for argument in arguments
        if (steps := format_steps(tree, token, argument.root))
    )
    paths = sorted(path for path, count in counts.items() if count >= MIN_PATH_COUNT)
    totals = np.bincount(PathTrie(paths).find_candidates(tree, event_tokens).path_index, minlength=len(paths))
    return PathTrie(
        [path for path, total in zip(paths, totals, strict=True) if counts[path] >= MIN_PATH_PRECISION * total > 0]
    )


def train_model(dataset: Dataset) -> ArgumentModel:
    """Return the model that is fitted to `dataset`."""
    trie = select_paths(dataset)
    candidates = trie.find_candidates(dataset.tree, dataset.event_tokens)
    columns = extract_columns(dataset.tree, dataset.names, dataset.event_tokens, candidates, trie)
    targets = np.zeros((len(candidates.token), len(ROLES)), np.float32)
    for row, (event_index, token) in enumerate(zip(candidates.event_index, candidates.token, strict=True)):
        targets[row, [item.role_index for item in dataset.arguments[event_index] if item.root == token][:1]] = 1
    buckets = compute_buckets(columns.candidates, EVENT_TEMPLATES + CANDIDATE_TEMPLATES)
    return fit_model(trie, buckets, candidates.event_index, targets)


def print_metrics(model: ArgumentModel, dataset: Dataset) -> None:
    """Print the precision, recall and F1 by head of `model` on `dataset`."""
    result = label_roles(model, dataset.tree, dataset.names, dataset.event_tokens)
    predicted = set(
        zip(result.event_index.tolist(), result.role_index.tolist(), result.head_token.tolist(), strict=True)
    )
    gold = {(index, item.role_index, item.head) for index, items in enumerate(dataset.arguments) for item in items}
    for roles in ROLES[:2], ROLES[2:3], ROLES[3:]:
        for pos in "VERB", "NOUN":
            counts = (
                sum(ROLES[role_index] in roles and dataset.event_pos[index] == pos for index, role_index, _ in items)
                for items in (predicted & gold, predicted, gold)
            )
            metrics = compute_precision_recall(*counts)
            print("+".join(roles), pos, *(f"{name}={value:.3f}" for name, value in metrics.items()))


def main(data_directory: Path, *, held_out: bool) -> None:
    """Train on the PropBank sentences in `data_directory`. Write the model or, if `held_out`, score it."""
    with lzma.open(data_directory / "propbank/train.jsonl.xz") as file:
        records = [json.loads(line) for line in file]
    propbank_count, generator = len(records), SentenceGenerator()
    records += [generator.generate_record() for _ in range(GENERATED_SENTENCE_COUNT)]
    parse = parse_documents([Document(record["id"], record["text"]) for record in records])
    dataset = create_dataset(records, parse)
    if held_out:
        record_indices = parse.document_index[dataset.event_tokens]
        is_held_out = (record_indices // FOLD_BLOCK_SIZE % FOLD_COUNT == 0) & (record_indices < propbank_count)
        print_metrics(train_model(dataset.select(~is_held_out)), dataset.select(is_held_out))
    else:
        train_model(dataset).save(Path(str(MODEL_PATH)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("--held-out", action="store_true")
    main(**vars(parser.parse_args()))
