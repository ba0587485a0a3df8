"""WebAnno TSV 3, which INCEpTION also exports: one document, with a column for each feature of each layer.

No maintained package reads sub-tokens, stacked spans and UTF-16 offsets, so this module parses the lines itself.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from eventdb.documents import MAX_CHARACTERS, Document, Event
from eventdb.formats.labels import NO_LABELS, are_event_classes, has_entity_class
from eventdb.formats.notes import create_unread_note
from eventdb.formats.offsets import create_utf16_converter
from eventdb.formats.source import Source, UnreadableError
from eventdb.remedies import Option, Remedy

_LAYER_LINE = re.compile(r"#T_(SP|CH|RL)=(.*)")
_TOKEN_LINE = re.compile(r"(\d+-\d+)(\.\d+)?\t(\d{1,10})-(\d{1,10})\t([^\t]*)\t?(.*)")
_STACKED_VALUE = re.compile(r"(?:\\.|[^|])+")
_SPAN_ID = re.compile(r"((?:\\.|[^\\])*?)\[(\d+)\]")
_ESCAPE_SEQUENCE = re.compile(r"\\(->|[\\\[\]|_;*tnrfb])")
_CONTROL_CHARACTERS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}
_BUILT_IN_PREFIXES = ("de.tudarmstadt.", "org.dkpro.")
_EVENT_LAYER_NAME = re.compile("event|trigger", re.IGNORECASE)
_CLASS_FEATURE_NAME = re.compile("(event_?)?(class|type|value|label|category)", re.IGNORECASE)


class _Layer(NamedTuple):
    """A span layer, with the column index of each feature. A layer with no features has one unnamed column."""

    type_name: str
    columns: dict[str, int]

    @property
    def name(self) -> str:
        return self.type_name.rpartition(".")[2]


@dataclass
class _Row:
    """A token or a sub-token. `token_id` is that of the whole token."""

    line_number: int
    token_id: str
    is_subtoken: bool
    start: int
    end: int
    form: str
    cells: list[str]


@dataclass
class _Sentence:
    text_lines: list[str] = field(default_factory=list)
    rows: list[_Row] = field(default_factory=list)


def read_documents(source: Source) -> Iterator[Document]:
    """Yield the one document of `source`. Its sentences are at their original offsets, padded by whitespace."""
    lines = re.split("\r\n|\r|\n", source.read_text().lstrip())
    if not lines[0].startswith("#FORMAT=WebAnno TSV 3"):
        raise UnreadableError("the file is not WebAnno TSV 3", 1, Remedy("Export the document as WebAnno TSV 3."))
    layers = _parse_layers(lines)
    sentences = _parse_sentences(lines)
    text = _build_text(sentences)
    rows = [row for sentence in sentences for row in sentence.rows]
    document = source.create_document(text)
    with source.suppress_optional_label_errors():
        document.events = _read_events(source, layers, rows)
    yield document


def _parse_layers(lines: list[str]) -> list[_Layer]:
    layers = []
    column_count = 0
    for match in filter(None, map(_LAYER_LINE.match, lines)):
        type_name, *features = match[2].strip().rstrip("|").split("|")
        features = features or [""]
        # A slot feature has two columns: its roles, and the type of its targets.
        columns = {
            feature: column_count + index
            for index, feature in enumerate(features)
            if not any(name.startswith("ROLE_") for name in features[max(index - 1, 0) : index + 1])
        }
        if match[1] == "SP" and columns:
            layers.append(_Layer(type_name, columns))
        column_count += len(features)
    return layers


def _parse_sentences(lines: list[str]) -> list[_Sentence]:
    sentences = [_Sentence()]
    for line_number, line in enumerate(lines, 1):
        if line.startswith("#Text="):
            if sentences[-1].rows:
                sentences.append(_Sentence())
            sentences[-1].text_lines.append(line.removeprefix("#Text="))
        elif match := _TOKEN_LINE.fullmatch(line):
            row = _Row(
                line_number, match[1], bool(match[2]), int(match[3]), int(match[4]), match[5], match[6].split("\t")
            )
            sentences[-1].rows.append(row)
        elif line.strip() and not line.startswith("#"):
            raise UnreadableError("a token line does not match '1-1<tab>start-end<tab>token'", line_number)
    if sentences[-1].text_lines and not sentences[-1].rows:
        raise UnreadableError("the last sentence has no token lines", remedy=Remedy("Export the document again."))
    return [sentence for sentence in sentences if sentence.rows]


def _build_text(sentences: list[_Sentence]) -> str:
    """Return the document's text, and convert the offsets of every row to code points in it."""
    parts = []
    length = previous_end = 0
    for sentence in sentences:
        first_row = sentence.rows[0]
        gap = first_row.start - previous_end if first_row.start >= previous_end else 1
        if length + gap > MAX_CHARACTERS:
            raise UnreadableError(f"start={first_row.start} exceeds {MAX_CHARACTERS:,}", first_row.line_number)
        previous_end = max(row.end for row in sentence.rows)
        sentence_text = _align_sentence(sentence, length + gap)
        parts += [" " if gap == 1 else "\n" * gap, sentence_text]
        length += gap + len(sentence_text)
    return "".join(parts)


def _align_sentence(sentence: _Sentence, sentence_start: int) -> str:
    """Return the text of `sentence`, and set the offsets of its rows as if it started at `sentence_start`."""
    escaped_text = "\n".join(sentence.text_lines)
    base = sentence.rows[0].start
    # Other programs write this format without escapes, or with offsets in code points.
    for text in (_unescape(escaped_text).strip(), escaped_text.strip()):
        for convert_offset in (create_utf16_converter(text), int):
            offsets = [(convert_offset(row.start - base), convert_offset(row.end - base)) for row in sentence.rows]
            pairs = list(zip(sentence.rows, offsets, strict=True))
            if all(text[start:end] in (row.form, _unescape(row.form)) for row, (start, end) in pairs):
                for row, (start, end) in pairs:
                    row.start, row.end = sentence_start + start, sentence_start + end
                return text
    raise UnreadableError(
        "the offsets of the sentence's tokens do not match its #Text line",
        sentence.rows[0].line_number,
        Remedy("Export the document again."),
    )


def _read_events(source: Source, layers: list[_Layer], rows: list[_Row]) -> list[Event] | None:
    label_field = source.options.label_field
    if label_field == NO_LABELS:
        return None
    # Built-in layers other than named entities are parts of speech, lemmas and the like.
    candidates = [
        layer for layer in layers if not layer.type_name.startswith(_BUILT_IN_PREFIXES) or layer.name == "NamedEntity"
    ]
    if label_field:
        return _parse_column(rows, _find_column(layers, label_field))
    selected_layer = _select_layer(candidates, rows)
    for layer in candidates:
        if layer is not selected_layer:
            for name in _list_label_fields(layer):
                if _parse_column(rows, _find_column([layer], name)):
                    source.notes[create_unread_note("layer", name)] += 1
    return _parse_column(rows, _find_column([selected_layer], selected_layer.name)) if selected_layer else None


def _select_layer(layers: list[_Layer], rows: list[_Row]) -> _Layer | None:
    """Return the only layer that has events according to its name or its classes, or the only custom layer."""
    classes_by_name = {
        layer.type_name: {
            event.label for column in _list_class_columns(layer) for event in _parse_column(rows, column) if event.label
        }
        for layer in layers
    }
    matches = [layer for layer in layers if _EVENT_LAYER_NAME.search(layer.name)]
    matches = [layer for layer in matches if layer.name.lower() in ("event", "events")] or matches
    matches = matches or [layer for layer in layers if are_event_classes(classes_by_name[layer.type_name])]
    if not matches and len(layers) == 1 and not layers[0].type_name.startswith(_BUILT_IN_PREFIXES):
        classes = classes_by_name[layers[0].type_name]
        matches = layers if classes and not has_entity_class(classes) else []
    return matches[0] if len(matches) == 1 else None


def _list_class_columns(layer: _Layer) -> list[int]:
    """Return the columns of `layer` that may have its class."""
    columns = [column for feature, column in layer.columns.items() if _CLASS_FEATURE_NAME.fullmatch(feature)]
    return columns if len(columns) == 1 else list(layer.columns.values())


def _list_label_fields(layer: _Layer) -> list[str]:
    """Return the values of `label_field` that read `layer`."""
    return [layer.name] if len(_list_class_columns(layer)) == 1 else [f"{layer.name}.{name}" for name in layer.columns]


def _find_column(layers: list[_Layer], label_field: str) -> int:
    for layer in layers:
        for name in (layer.type_name, layer.name):
            if label_field.lower() == name.lower():
                if len(columns := _list_class_columns(layer)) == 1:
                    return columns[0]
                raise UnreadableError(
                    f"any of the features {', '.join(layer.columns)} of the layer '{layer.name}' may be the class",
                    remedy=Remedy("Select one, as in ", Option("label_field", _list_label_fields(layer)[0]), "."),
                )
            for feature, column in layer.columns.items():
                if label_field.lower() in (f"{name}.{feature}".lower(), f"{name}|{feature}".lower()):
                    return column
    names = [name for layer in layers for name in _list_label_fields(layer)]
    raise UnreadableError(
        f"the file has no span layer '{label_field}'",
        remedy=Remedy("Set ", Option("label_field"), f" to one of {', '.join([*names, NO_LABELS])}."),
    )


def _parse_column(rows: list[_Row], column: int) -> list[Event]:
    """Return the spans in `column`. The rows of a span that has several share its id in brackets."""
    rows_by_span: dict[tuple[str, str], dict[str, _Row]] = {}
    for row in rows:
        if column >= len(row.cells) or not row.cells[column]:
            raise UnreadableError("the line has fewer columns than the header declares", row.line_number)
        for index, value in enumerate(_STACKED_VALUE.findall(row.cells[column].strip())):
            if value == "_":
                continue
            match = _SPAN_ID.fullmatch(value)
            label, span_id = match.groups() if match else (value, f"{row.line_number}:{index}")
            # A sub-token follows its token, and replaces it as the more exact boundary.
            rows_by_span.setdefault((span_id, label), {})[row.token_id] = row
    return [
        Event(
            min(row.start for row in span_rows.values()),
            max(row.end for row in span_rows.values()),
            None if label in ("*", "") else _unescape(label),
        )
        for (_, label), span_rows in rows_by_span.items()
    ]


def _unescape(value: str) -> str:
    return _ESCAPE_SEQUENCE.sub(lambda match: _CONTROL_CHARACTERS.get(match[1], match[1]), value)
