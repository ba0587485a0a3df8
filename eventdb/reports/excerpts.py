"""The beginnings of a few documents, with a version's predictions and the record and evidence of each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from eventdb.corpus.revisions import read_documents
from eventdb.documents import Event
from eventdb.models.explanations import EvidenceRow
from eventdb.models.registry import get_family
from eventdb.tagging.events import compute_event_columns, create_record_events
from eventdb.tagging.prediction import predict_spans
from eventdb.tagging.records import find_document_times
from eventdb.tagging.tagger import Tagger

_MAX_DOCUMENT_COUNT = 6
_MAX_CHARACTER_COUNT = 2500
_MAX_EVIDENCE_ROWS = 6
_COLOUR_COUNT = 7  # The classes c0 to c6 of report.css.


@dataclass(frozen=True)
class Highlight:
    """A predicted event, with its text and its evidence."""

    text: str
    event: Event
    evidence: Sequence[EvidenceRow]

    def list_record_fields(self) -> list[tuple[str, str]]:
        """Return the name and the text of the event's factuality, each of its arguments, and its date if it has one."""
        record = self.event.attributes
        fields = [("factuality", f"{record['factuality']} ({record['factuality_score']:+.1f})")]
        fields += [(argument["role"], " ".join(argument["text"].split())) for argument in record["arguments"]]
        if record["date_source"]:
            fields.append(("date", _format_date_bounds(record["date_start"], record["date_end"])))
        return fields


@dataclass(frozen=True)
class Excerpt:
    """The beginning of a document, as alternating plain text and highlights."""

    document_id: str
    has_events: bool
    fragments: list[str | Highlight]


@dataclass(frozen=True)
class Excerpts:
    """Tagged excerpts, and the colour index of each class that occurs in them."""

    documents: list[Excerpt]
    colour_by_label: dict[str, int]


def build_excerpts(connection: Connection, tagger: Tagger, document_ids: Sequence[int]) -> Excerpts:
    """Tag the first few of `document_ids` with the stored version of `tagger`."""
    documents, parse = read_documents(connection, document_ids[:_MAX_DOCUMENT_COUNT])
    spans = predict_spans(tagger.model, parse, tagger.model.threshold)
    spans = spans.select(parse.end[spans.last_token] <= _MAX_CHARACTER_COUNT)
    family = get_family(tagger.version.family)
    evidence = iter(family.explain_spans(connection, tagger.version, parse, spans, _MAX_EVIDENCE_ROWS))
    times = find_document_times(parse, [document.date for document in documents])
    events_by_document = create_record_events(documents, parse, compute_event_columns(parse, spans, times))
    excerpts = [
        Excerpt(document.id, bool(events), list(_split_text(document.text, events, evidence)))
        for document, events in zip(documents, events_by_document, strict=True)
    ]
    labels_by_frequency = Counter(sorted(spans.labels)).most_common()
    return Excerpts(excerpts, {label: rank % _COLOUR_COUNT for rank, (label, _) in enumerate(labels_by_frequency)})


def _format_date_bounds(start: str | None, end: str | None) -> str:
    if start and end:
        return start if start == end else f"{start} to {end}"
    return f"on or after {start}" if start else f"on or before {end}"


def _split_text(text: str, events: list[Event], evidence: Iterator[Sequence[EvidenceRow]]) -> Iterator[str | Highlight]:
    """Yield the fragments of `text`. One item of `evidence` is consumed for each of `events`."""
    offset = len(text) - len(text.lstrip())
    for event in events:
        yield text[offset : event.start]
        yield Highlight(text[event.start : event.end], event, next(evidence))
        offset = event.end
    yield text[offset:_MAX_CHARACTER_COUNT].rstrip() + ("…" if len(text) > _MAX_CHARACTER_COUNT else "")
