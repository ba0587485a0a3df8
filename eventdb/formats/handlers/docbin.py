"""spaCy's DocBin, with its parse if it has one. Events are a span group, by default `events`, or `doc.ents`."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

import spacy
from spacy.tokens import Doc, DocBin, SpanGroup
from spacy.vocab import Vocab

from eventdb.documents import Document, Event, TimeExpression
from eventdb.formats.attributes import format_attributes
from eventdb.formats.destination import Destination
from eventdb.formats.header import apply_header, format_header
from eventdb.formats.labels import NO_LABELS, are_event_classes
from eventdb.formats.notes import create_unread_note
from eventdb.formats.source import Source, UnreadableError
from eventdb.formats.time_expressions import TIME_EXPRESSIONS_KEY, create_time_expression
from eventdb.parsing.languages.english.universal import convert_universal_sentence
from eventdb.parsing.pipelines import extract_sentences, is_parsed
from eventdb.parsing.spans import DEFAULT_CLASS
from eventdb.remedies import Option, Remedy

SPAN_KEY = "events"
ENTITIES_KEY = "ents"
MISSING_HEADS_NOTE = "documents reparsed because the supplied parse has relations but no heads"

_HEADER_KEY = "eventdb"
_LIST_NAME_BY_ATTRIBUTE = {"model": "models", "component": "components"}
_UNIVERSAL_ONLY_RELATIONS = ("obj", "obl", "cop")  # spaCy's English parsers never produce these.


class _SpacyToken(NamedTuple):
    """One token of a `Doc`. `head` indexes the document's tokens, which exclude spaCy's whitespace tokens."""

    word: str
    has_trailing_space: bool
    lemma: str
    pos: str
    tag: str
    relation: str
    head: int


def read_documents(source: Source) -> Iterator[Document]:
    """Yield a document for each `Doc` in `source`."""
    try:
        doc_bin = DocBin(store_user_data=True).from_bytes(source.read_bytes())
    except (ValueError, KeyError, TypeError):
        raise UnreadableError(
            "the file is not a spaCy DocBin", remedy=Remedy("Write it with DocBin.to_disk.")
        ) from None
    vocab = spacy.blank("xx").vocab  # A bare Vocab marks no token as whitespace.
    label_key = _select_label_key(source, doc_bin.get_docs(vocab))
    for number, doc in enumerate(doc_bin.get_docs(vocab), 1):
        has_parse = is_parsed(doc)
        if has_parse and not _has_heads(doc):
            source.notes[MISSING_HEADS_NOTE] += 1
            has_parse = False
        document = source.create_document(doc.text, sentences=extract_sentences(doc) if has_parse else None)
        if source.stem and len(doc_bin) > 1:
            document.id += f"#{number}"
        if label_key in doc.spans:
            document.events = extract_events(doc.spans[label_key])
            document.model = doc.spans[label_key].attrs.get("model")
        elif label_key == ENTITIES_KEY and doc.has_annotation("ENT_IOB"):
            document.events = [Event(span.start_char, span.end_char, span.label_ or None) for span in doc.ents]
        document.time_expressions = extract_time_expressions(doc)
        for key, classes in _list_span_classes(doc).items():
            if classes and label_key not in (key, NO_LABELS):
                source.notes[create_unread_note("span group", key)] += 1
        if _HEADER_KEY in doc.user_data:
            apply_header(document, doc.user_data[_HEADER_KEY])
        elif document.sentences and any(token.dep_ in _UNIVERSAL_ONLY_RELATIONS for token in doc):
            document.sentences = list(map(convert_universal_sentence, document.sentences))
        yield document


def write_documents(documents: Iterable[Document], destination: Destination) -> None:
    """Write `documents` to the file `destination` as one DocBin."""
    with destination.open_binary() as stream:
        vocab = spacy.blank("en").vocab
        doc_bin = DocBin(store_user_data=True)
        for document in documents:
            doc = _create_doc(vocab, document)
            doc.user_data[_HEADER_KEY] = format_header(document)
            if document.events is not None:
                set_events(doc, document.events, document.model)
            if document.time_expressions is not None:
                set_time_expressions(doc, document.time_expressions)
            doc_bin.add(doc)
        stream.write(doc_bin.to_bytes())


def set_events(doc: Doc, events: list[Event], model: str | None, key: str = SPAN_KEY) -> None:
    """Store events in a span group, with their scores, records and model in the group's `attrs`.

    Args:
        doc: The `Doc` to modify.
        events: The events. Each is expanded to the nearest token boundaries.
        model: The version that predicted `events`, or `None` for gold labels.
        key: The key of the group in `doc.spans`.
    """
    spans = [
        doc.char_span(event.start, event.end, event.label or DEFAULT_CLASS, alignment_mode="expand") for event in events
    ]
    events = [event for event, span in zip(events, spans, strict=True) if span is not None]
    attributes: dict[str, Any] = {"scores": [event.score for event in events], "model": model}
    for attribute, list_name in _LIST_NAME_BY_ATTRIBUTE.items():
        if not events or any(attribute in event.attributes for event in events):
            attributes[list_name] = [event.attributes.get(attribute) for event in events]
    text = doc.text if events else ""
    records = [format_attributes(event, text) for event in events]
    if not events or any(records):
        attributes["records"] = records
    doc.spans[key] = SpanGroup(doc, name=key, spans=[span for span in spans if span is not None], attrs=attributes)


def extract_events(spans: SpanGroup) -> list[Event]:
    """Invert `set_events`."""
    scores = spans.attrs.get("scores", [])[: len(spans)]
    events = [
        Event(span.start_char, span.end_char, span.label_ or None, score) for span, score in zip_longest(spans, scores)
    ]
    for attribute, list_name in _LIST_NAME_BY_ATTRIBUTE.items():
        for event, value in zip(events, spans.attrs.get(list_name, ()), strict=False):
            event.attributes[attribute] = value
    records = spans.attrs.get("records", ())
    if len(records) == len(events):  # Otherwise spans were added or removed, and the records belong to others.
        for event, record in zip(events, records, strict=True):
            event.attributes.update(record)
    return events


def set_time_expressions(doc: Doc, expressions: list[TimeExpression]) -> None:
    """Store `expressions` in `doc.spans["time_expressions"]`, with each one's type as its label.

    The group's `attrs` have their `values`, and their `offsets`, which may be inside a token.
    """
    group = SpanGroup(doc, name=TIME_EXPRESSIONS_KEY, attrs={"values": [], "offsets": []})
    for start, end, time_type, value in expressions:
        if (span := doc.char_span(start, end, time_type, alignment_mode="expand")) is not None:
            group.append(span)
            group.attrs["values"].append(value)
            group.attrs["offsets"].append([start, end])
    doc.spans[TIME_EXPRESSIONS_KEY] = group


def extract_time_expressions(doc: Doc) -> list[TimeExpression] | None:
    """Invert `set_time_expressions`. A span that was added or changed afterwards has no value."""
    if not _is_time_group(doc, TIME_EXPRESSIONS_KEY):
        return None
    group = doc.spans[TIME_EXPRESSIONS_KEY]
    entries_by_tokens: dict[tuple[int, int], list[tuple[int, int, str]]] = {}
    for (start, end), value in zip(group.attrs["offsets"], group.attrs["values"], strict=False):
        if (span := doc.char_span(start, end, alignment_mode="expand")) is not None:
            entries_by_tokens.setdefault((span.start, span.end), []).append((start, end, value))
    expressions = []
    for span in group:
        entries = entries_by_tokens.get((span.start, span.end))
        start, end, value = entries.pop(0) if entries else (span.start_char, span.end_char, "")
        expressions.append(create_time_expression(start, end, span.label_, value))
    return expressions


def _is_time_group(doc: Doc, key: str) -> bool:
    return key == TIME_EXPRESSIONS_KEY and key in doc.spans and {"values", "offsets"} <= doc.spans[key].attrs.keys()


def _has_heads(doc: Doc) -> bool:
    """Return whether the relations of `doc` have heads. Without them, every token is its own head."""
    return any(token.head.i != token.i for token in doc) or all(token.dep_.upper() == "ROOT" for token in doc)


def _list_span_classes(doc: Doc) -> dict[str, set[str]]:
    """Return the classes in the entities of `doc` and in each span group, other than its time expressions."""
    classes_by_key = {ENTITIES_KEY: {span.label_ for span in doc.ents}} if doc.ents else {}
    return classes_by_key | {
        key: {span.label_ for span in group} for key, group in doc.spans.items() if not _is_time_group(doc, key)
    }


def _select_label_key(source: Source, docs: Iterable[Doc]) -> str:
    """Return the key in `label_field`, or else `events`, or else the only key that has just event classes.

    Raises:
        UnreadableError: None of `docs` has the key in `label_field`.
    """
    label_key = (source.options.label_field or "").removeprefix("doc.").removeprefix("spans.")
    if label_key == NO_LABELS:
        return label_key
    classes_by_key: dict[str, set[str]] = {}
    has_parse = False
    for doc in docs:
        has_parse = has_parse or doc.has_annotation("DEP")
        for key, classes in _list_span_classes(doc).items():
            classes_by_key.setdefault(key, set()).update(classes)
        if (label_key or SPAN_KEY) in classes_by_key or (label_key == ENTITIES_KEY and doc.has_annotation("ENT_IOB")):
            return label_key or SPAN_KEY
    if label_key:
        raise UnreadableError(
            f"no Doc has the span group '{label_key}'",
            remedy=Remedy("Set ", Option("label_field"), f" to one of {', '.join([*classes_by_key, NO_LABELS])}."),
        )
    if has_parse and classes_by_key.get(ENTITIES_KEY) == {DEFAULT_CLASS}:
        del classes_by_key[ENTITIES_KEY]  # spaCy's entity recognizer has a class EVENT, for named events.
    keys = [key for key, classes in classes_by_key.items() if are_event_classes(classes)]
    return keys[0] if len(keys) == 1 else SPAN_KEY


def _create_doc(vocab: Vocab, document: Document) -> Doc:
    """Convert `document` to a `Doc`. As in spaCy, any text between tokens beyond one space is a whitespace token."""
    text = document.text
    tokens = [token for sentence in document.sentences or () for token in sentence]
    if not tokens:
        return Doc(vocab, words=[text] if text else [], spaces=[False] if text else [])
    spacy_tokens: list[_SpacyToken] = []
    spacy_indices = []  # For each of `tokens`, its index in `spacy_tokens`.

    def append_whitespace(whitespace: str, head: int) -> None:
        if whitespace:
            spacy_tokens.append(_SpacyToken(whitespace, False, whitespace, "SPACE", "_SP", "dep", head))

    append_whitespace(text[: tokens[0].start], head=0)
    next_start_offsets = [*(token.start for token in tokens[1:]), len(text)]
    for index, (token, next_start) in enumerate(zip(tokens, next_start_offsets, strict=True)):
        word = text[token.start : token.end]
        separator = text[token.end : next_start]
        spacy_indices.append(len(spacy_tokens))
        spacy_tokens.append(
            _SpacyToken(
                word, separator.startswith(" "), token.lemma, token.pos, token.tag, token.relation, index + token.head
            )
        )
        append_whitespace(separator.removeprefix(" "), head=index)
    return Doc(
        vocab,
        words=[token.word for token in spacy_tokens],
        spaces=[token.has_trailing_space for token in spacy_tokens],
        lemmas=[token.lemma for token in spacy_tokens],
        pos=[token.pos for token in spacy_tokens],
        tags=[token.tag for token in spacy_tokens],
        deps=[token.relation for token in spacy_tokens],
        heads=[spacy_indices[token.head] for token in spacy_tokens],
    )
