"""The whole pipeline on one parse: each model's mentions, and then the stages."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import cast

from eventdb.documents import Document, Event
from eventdb.models.base import Predictor
from eventdb.parsing import chunks
from eventdb.parsing.languages.english.identification import identify_foreign_documents
from eventdb.parsing.parse import Parse
from eventdb.tagging.events import (
    EventColumns,
    attach_events,
    compute_event_columns,
    create_record_events,
    merge_events,
)
from eventdb.tagging.prediction import predict_spans
from eventdb.tagging.records import DocumentTimes, find_document_times, list_time_expressions


@dataclass(frozen=True)
class TaggedBatch:
    """The results for a batch of documents, as columns, which are cheap to send between processes.

    Attributes:
        parse: The parse of the documents.
        foreign_languages: The language of each document that is not in English, by index. Those have no results.
        times: The documents' dates and time expressions.
        columns_by_model: The events, by version.
    """

    parse: Parse
    foreign_languages: dict[int, str]
    times: DocumentTimes
    columns_by_model: dict[str, EventColumns]

    def create_documents(self, documents: Sequence[Document], *, detailed: bool) -> list[Document]:
        """Return copies of the batch's `documents` with the results. `detailed` adds tokens and `timeml`."""
        events_by_model = {
            model: create_record_events(documents, self.parse, columns, detailed=detailed)
            for model, columns in self.columns_by_model.items()
        }
        time_expressions = list_time_expressions(self.parse, self.times.expressions)
        return attach_events(documents, self.parse, events_by_model, time_expressions, detailed=detailed)

    def create_lazy_documents(self, documents: Sequence[Document]) -> list[Document]:
        """Return documents for a writer that only iterates over `events`, which a long document creates in chunks.

        An `Event` with its record takes about 1.5 KB, and a document can have half a million.
        """
        if len(self.parse) <= chunks.MAX_UNCHUNKED_TOKEN_COUNT:
            return self.create_documents(documents, detailed=False)
        empty_columns = {model: columns.slice_tokens(0, 0) for model, columns in self.columns_by_model.items()}
        results = replace(self, columns_by_model=empty_columns).create_documents(documents, detailed=False)
        for index, result in enumerate(results):
            result.events = cast(list[Event], _LazyEvents(self, documents, index))
        return results


@dataclass(frozen=True)
class _LazyEvents:
    """An iterable over the events of `documents[index]`, which is in `batch`."""

    batch: TaggedBatch
    documents: Sequence[Document]
    index: int

    def __iter__(self) -> Iterator[Event]:
        parse = self.batch.parse
        start, end = parse.document_offsets[self.index : self.index + 2].tolist()
        for token_range in pairwise([*range(start, end, chunks.CHUNK_TOKEN_COUNT), end]):
            events_by_model = {
                model: create_record_events(self.documents, parse, columns.slice_tokens(*token_range))[self.index]
                for model, columns in self.batch.columns_by_model.items()
            }
            yield from merge_events(events_by_model)


def tag_batch(
    documents: Sequence[Document], parse: Parse, models: Mapping[str, tuple[Predictor, float]]
) -> TaggedBatch:
    """Tag `documents`, whose parse is `parse`, with `models`: a predictor and its threshold, by version."""
    foreign_languages = identify_foreign_documents(parse)
    times = find_document_times(parse, [document.date for document in documents], foreign_languages)
    columns_by_model = {
        model: compute_event_columns(parse, predict_spans(predictor, parse, threshold, foreign_languages), times)
        for model, (predictor, threshold) in models.items()
    }
    return TaggedBatch(parse, foreign_languages, times, columns_by_model)
