"""Validation and normalization of documents, independent of their input format."""

import math
import re
from collections import Counter
from dataclasses import replace
from typing import Any

from eventdb.documents import MAX_CHARACTERS, Document, Event, Problem, Token
from eventdb.formats.attributes import normalize_attributes
from eventdb.formats.labels import NO_LABELS
from eventdb.formats.offsets import OFFSETS_REMEDY, trim_span
from eventdb.formats.source import ReadOptions, UnreadableError
from eventdb.formats.time_expressions import normalize_time_expressions
from eventdb.remedies import Option, Remedy

MAX_ID_LENGTH = 500
MAX_METADATA_DEPTH = 100
MAX_SENTENCE_TOKENS = 32_767

EMPTY_DOCUMENTS_NOTE = "empty documents"
EMPTY_SPANS_NOTE = "annotations skipped because they contain no text"
INVALID_OFFSETS_NOTE = "annotations skipped because their offsets do not match the text"
INCOMPLETE_PARSE_NOTE = (
    "documents reparsed because the supplied parse lacks lemmas, parts of speech or Penn Treebank tags"
)
REPLACED_CHARACTERS_NOTE = "NULs and lone surrogates replaced by U+FFFD"

_GENERATED_ID_LENGTH = 16
_SANITIZED_FIELDS = ("id", "text", "metadata", "model", "source")
_MISSING_VALUES = ("", "_")
_PENN_PREFIXES_BY_POS = {"NOUN": "NN", "VERB": "VB"}
_UNSTORABLE_CHARACTER = re.compile("[\0\ud800-\udfff]")


def validate_document(document: Document, options: ReadOptions, notes: Counter[str]) -> Document | Problem:
    """Return a copy of `document` that PostgreSQL can store, or a `Problem` if it is invalid.

    The copy has a non-empty id, only the predictions that are within its text, and a parse only if that is complete.

    Args:
        document: The document. It is not modified.
        options: If `options.as_gold` is set, the copy has no model.
        notes: A counter of repaired or skipped items, which is updated.
    """
    if not isinstance(document.id, str):
        document = replace(document, id="" if document.id is None else str(document.id))
    try:
        _check_limits(document)
        sanitized = replace(
            document, **{name: _sanitize_value(getattr(document, name), notes) for name in _SANITIZED_FIELDS}
        )
        if options.label_field == NO_LABELS:
            sanitized.events = sanitized.model = sanitized.time_expressions = None
        else:
            _normalize_labels(sanitized, options, notes)
        if document.sentences:
            sanitized.sentences = _normalize_parse(document.sentences, sanitized.text, notes)
    except UnreadableError as error:
        return Problem(document.source or document.id, document.line, str(error), error.remedy)
    if options.as_gold:
        sanitized.model = None
    if not sanitized.text.strip():
        notes[EMPTY_DOCUMENTS_NOTE] += 1
    sanitized.id = sanitized.id or generate_document_id(sanitized.compute_digest())
    return sanitized


def generate_document_id(digest: bytes) -> str:
    """Return the id of a record that has none, from the hash of its content."""
    return digest.hex()[:_GENERATED_ID_LENGTH]


def _check_limits(document: Document) -> None:
    if not isinstance(document.text, str):
        raise UnreadableError(f"the text must be a string, but is {document.text!r:.40}")
    if len(document.text) > MAX_CHARACTERS:
        raise UnreadableError(f"the text exceeds {MAX_CHARACTERS:,} characters", remedy=Remedy("Split it."))
    if len(document.id) > MAX_ID_LENGTH:
        raise UnreadableError(
            f"the id exceeds {MAX_ID_LENGTH} characters",
            remedy=Remedy("Specify a different field with ", Option("id_field"), "."),
        )
    if any(len(sentence) > MAX_SENTENCE_TOKENS for sentence in document.sentences or ()):
        raise UnreadableError(f"a sentence exceeds {MAX_SENTENCE_TOKENS:,} tokens", remedy=Remedy("Split it."))
    if document.text.count("\0") > max(len(document.text) // 4, 4):
        raise UnreadableError(
            "over a quarter of the characters are NULs, so the file is binary or UTF-16",
            remedy=Remedy("For UTF-16, use ", Option("encoding", "utf-16-le"), "."),
        )


def _normalize_labels(document: Document, options: ReadOptions, notes: Counter[str]) -> None:
    """Replace the events and the time expressions of `document` by their valid, normalized copies."""
    is_predicted = bool(document.model) and not options.as_gold
    is_gold = options.requires_labels and not is_predicted
    if document.events is not None:
        document.events = _normalize_events(document.events, document.text, notes, is_gold)
    elif is_predicted:  # Only a labelled document is stored with its model, so they would pass for gold.
        document.time_expressions = None
    if document.time_expressions is not None:
        expressions = (item._replace(value=_sanitize_value(item.value, notes)) for item in document.time_expressions)
        document.time_expressions = normalize_time_expressions(expressions, document.text, notes, is_gold=is_gold)


def _normalize_events(events: list[Event], text: str, notes: Counter[str], is_gold: bool) -> list[Event]:
    """Return the sorted `events` that span more than whitespace in `text`, with surrounding whitespace trimmed.

    Raises:
        UnreadableError: `is_gold` is set and an event is invalid. Omitting it would make its word a negative example.
    """
    valid_events = []
    for event in events:
        if not (offsets := trim_span(event.start, event.end, text)):
            if is_gold:
                raise UnreadableError(
                    f"the offsets start={event.start}, end={event.end} do not fit the text: the span is empty or "
                    f"outside the text, which has {len(text)} characters",
                    remedy=OFFSETS_REMEDY,
                )
            notes[INVALID_OFFSETS_NOTE] += 1
            continue
        label, attributes = _sanitize_value([event.label, event.attributes], notes)
        valid_events.append(Event(*offsets, label, event.score, attributes))
        if attributes:
            normalize_attributes(valid_events[-1], text, notes, is_gold=is_gold)
    return sorted(valid_events, key=lambda event: (event.start, event.end, event.label or ""))


def _normalize_parse(sentences: list[list[Token]], text: str, notes: Counter[str]) -> list[list[Token]] | None:
    """Return `sentences` with each missing lemma set to the token's text, or `None` if the parse is incomplete."""
    if not _is_complete_parse([token for sentence in sentences for token in sentence]):
        notes[INCOMPLETE_PARSE_NOTE] += 1
        return None

    def normalize_token(token: Token) -> Token:
        if token.lemma in _MISSING_VALUES:
            token = token._replace(lemma=text[token.start : token.end])
        return Token(*_sanitize_value(token, uncounted_notes))

    uncounted_notes: Counter[str] = Counter()  # The replacements in `text` have been counted already.
    return [list(map(normalize_token, sentence)) for sentence in sentences]


def _is_complete_parse(tokens: list[Token]) -> bool:
    """Return whether `tokens` have lemmas, parts of speech and Penn Treebank tags. Models miss events without them."""
    if any(all(getattr(token, field) in _MISSING_VALUES for token in tokens) for field in ("lemma", "pos")):
        return False
    has_penn_tag = [
        token.tag.startswith(_PENN_PREFIXES_BY_POS[token.pos]) for token in tokens if token.pos in _PENN_PREFIXES_BY_POS
    ]
    return 2 * sum(has_penn_tag) >= len(has_penn_tag)


def _sanitize_value(value: Any, notes: Counter[str], depth: int = 0) -> Any:
    """Return `value`, which is nested `depth` levels deep, as JSON data that PostgreSQL accepts."""
    if depth > MAX_METADATA_DEPTH:
        raise UnreadableError(
            f"the metadata is nested more than {MAX_METADATA_DEPTH} levels deep", remedy=Remedy("Flatten it.")
        )
    if isinstance(value, str):
        value, replacement_count = _UNSTORABLE_CHARACTER.subn("\ufffd", value)
        if replacement_count:
            notes[REPLACED_CHARACTERS_NOTE] += replacement_count
        return value
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, dict):
        return {
            _sanitize_value(str(key), notes): _sanitize_value(item, notes, depth + 1) for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [_sanitize_value(item, notes, depth + 1) for item in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return str(value)  # For example a date, in a document constructed in Python.
