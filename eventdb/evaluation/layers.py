"""The scores of a version, or of a file of predictions, on one layer of the event records of a stored corpus."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, TypeAlias

from sqlalchemy import Connection

from eventdb.corpus.parses import batch_document_ids
from eventdb.corpus.revisions import read_stored_documents
from eventdb.documents import Document
from eventdb.errors import InputError
from eventdb.evaluation import layer_scorer
from eventdb.evaluation.corpus_scores import read_batches
from eventdb.evaluation.predictions import PredictionFile
from eventdb.evaluation.repository import filter_annotated_document_ids
from eventdb.parsing.parse import Parse
from eventdb.parsing.spans import find_head_tokens, locate_events
from eventdb.remedies import Option, Remedy
from eventdb.tagging.events import list_event_texts
from eventdb.tagging.records import compute_records, find_document_times, list_attribute_columns
from eventdb.tagging.tagger import Tagger

RecordLayer: TypeAlias = Literal["arguments", "factuality", "time_expressions", "dates"]


class _LayerSpec(NamedTuple):
    """How a layer is scored.

    Attributes:
        score: Its scorer.
        has_labels: Whether a document has its labels.
        keys: The keys of those labels in JSONL, for error messages.
        scope: The gold events of a version's main metrics, or `None` if the layer does not belong to events.
    """

    score: Callable[[layer_scorer.DocumentPairs], Mapping[str, object]]
    has_labels: Callable[[Document], bool]
    keys: str
    scope: Literal["all", "found"] | None


LAYERS: dict[RecordLayer, _LayerSpec] = {
    "arguments": _LayerSpec(
        layer_scorer.score_arguments,
        lambda document: any(map(layer_scorer.has_arguments, document.events or ())),
        "events have the key 'arguments'",
        "found",
    ),
    "factuality": _LayerSpec(
        layer_scorer.score_factuality,
        lambda document: any(map(layer_scorer.has_factuality, document.events or ())),
        "events have the key 'factuality' or 'factuality_score'",
        "all",
    ),
    "time_expressions": _LayerSpec(
        layer_scorer.score_time_expressions,
        lambda document: document.time_expressions is not None,
        "documents have the key 'time_expressions'",
        None,
    ),
    "dates": _LayerSpec(
        layer_scorer.score_dates,
        lambda document: any(map(layer_scorer.has_date, document.events or ())),
        "events have the keys 'date_start' and 'date_end', or 'event_time'",
        "all",
    ),
}


def require_layer_document_ids(
    connection: Connection, document_ids: Sequence[int], layer: RecordLayer, corpus_name: str
) -> list[int]:
    """Return those of `document_ids` that have gold labels of `layer`. Raises `InputError` if there are none."""
    gold_ids = [
        document_id
        for batch_ids in batch_document_ids(connection, filter_annotated_document_ids(connection, document_ids))
        for document_id, document in zip(batch_ids, read_stored_documents(connection, batch_ids), strict=True)
        if LAYERS[layer].has_labels(document)
    ]
    if not gold_ids:
        raise InputError(
            f"'{corpus_name}' has no gold labels of the layer '{layer}'.",
            Remedy(
                f"Load JSONL whose {LAYERS[layer].keys}. A version's predictions count only if they are loaded with ",
                Option("as_gold", True),
                ".",
            ),
        )
    return gold_ids


def score_version_layer(
    connection: Connection, tagger: Tagger, document_ids: Sequence[int], layer: RecordLayer, threshold: float | None
) -> dict[str, object]:
    """Score `layer` on the output of `tagger`. If the layer's scope is `all`, also score it on the gold events."""
    spec = LAYERS[layer]
    found_pairs: list[tuple[Document, Document]] = []
    all_pairs: list[tuple[Document, Document]] = []
    for documents, parse in read_batches(connection, document_ids):
        found_pairs += zip(documents, tagger.tag_parsed_documents(documents, parse, threshold), strict=True)
        if spec.scope == "all":
            all_pairs += zip(documents, _predict_gold_attributes(documents, parse), strict=True)
    if spec.scope == "all":
        return {"scope": "all", **spec.score(all_pairs), "found": spec.score(found_pairs)}
    return _score_found_events(spec, found_pairs)


def score_predicted_layer(
    connection: Connection, predictions: PredictionFile, document_ids: Sequence[int], layer: RecordLayer
) -> dict[str, object]:
    """Score `layer` in `predictions`, on the gold events that those include."""
    spec = LAYERS[layer]
    predictions.require_labels(spec.has_labels, layer, spec.keys)
    pairs = (
        (document, predictions.get_document(document))
        for batch_ids in batch_document_ids(connection, document_ids)
        for document in read_stored_documents(connection, batch_ids)
    )
    return {**_score_found_events(spec, pairs), "documents_without_predictions": predictions.missing_document_count}


def _score_found_events(spec: _LayerSpec, pairs: layer_scorer.DocumentPairs) -> dict[str, object]:
    return {"scope": "found", **spec.score(pairs)} if spec.scope else dict(spec.score(pairs))


def _predict_gold_attributes(documents: Sequence[Document], parse: Parse) -> Iterator[Document]:
    """Yield a copy of each of `documents` whose events have predicted attributes. One with no token has none."""
    head_tokens = find_head_tokens(parse, *locate_events(parse, [document.events or [] for document in documents]))
    event_tokens = head_tokens[head_tokens >= 0]
    times = find_document_times(parse, [document.date for document in documents])
    records = compute_records(parse, event_tokens, times)
    columns = list_attribute_columns(records, list_event_texts(documents, parse, event_tokens))
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    attributes = (next(rows) if head_token >= 0 else {} for head_token in head_tokens.tolist())
    for document in documents:
        yield replace(document, events=[replace(event, attributes=next(attributes)) for event in document.events or ()])
