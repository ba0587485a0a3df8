"""CoNLL-U, with its parse. Events are encoded as `Event=B-CLASS` in the MISC column.

The `conllu` package parses and serializes token lines. Its file parser is not used, because it reports no line numbers,
stops at the first malformed line and accepts any number of columns.
"""

import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, groupby
from typing import TypeAlias

import conllu
from conllu.parser import DEFAULT_FIELD_PARSERS, DEFAULT_FIELDS, parse_line

from eventdb.documents import Document, Event, Problem, Token
from eventdb.formats.blocks import NEWDOC_MARKER, NumberedLines, format_header_comment, has_header_comment, read_blocks
from eventdb.formats.destination import Destination
from eventdb.formats.handlers.conllu_records import (
    TIME_NAME,
    format_record_misc,
    format_time_misc,
    parse_record_misc,
    parse_time_misc,
)
from eventdb.formats.labels import NO_LABELS, OUTSIDE_LABEL, LabelEncoder, LabelledSpan, decode_labels
from eventdb.formats.notes import create_unread_note
from eventdb.formats.sink import write_text
from eventdb.formats.source import Source, UnreadableError
from eventdb.parsing.languages.english.universal import convert_universal_sentence

_Misc: TypeAlias = dict[str, str | None]
"""The attributes in a MISC column. An empty value is `None`."""

# The other columns remain strings: FEATS and DEPS are unused, and the package rejects padded numbers in ID and HEAD.
_FIELD_PARSERS = {"misc": DEFAULT_FIELD_PARSERS["misc"]}
_ESCAPES = {" ": r"\s", "\t": r"\t", "\n": r"\n", "\r": r"\r", "|": r"\p", "\\": r"\\"}
_ESCAPED_CHARACTER = re.compile(r"[\s|\\]")
_CHARACTERS_BY_ESCAPE = {escape: character for character, escape in _ESCAPES.items()}
_ESCAPE_SEQUENCE = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|.)")
_LABEL_ATTRIBUTE = re.compile(r"[\t|](\w+)=B-(?=[^\t]*$)")


class _TextBuilder:
    """Concatenates word forms, with the whitespace that their MISC columns specify.

    Attributes:
        separator: The whitespace to insert before the next form.
    """

    def __init__(self) -> None:
        self.separator = ""
        self._buffer = io.StringIO()
        self._has_forms = False

    def append_form(self, form: str, misc: _Misc) -> tuple[int, int]:
        """Append `form`, with the whitespace in `misc`, and return its start and end offsets."""
        if self._has_forms:
            self._buffer.write(self.separator)
        if spaces_before := misc.get("SpacesBefore"):
            self._buffer.write(_unescape_whitespace(spaces_before))
        start = self._buffer.tell()
        self._buffer.write(form)
        self._has_forms = True
        if "SpacesAfter" in misc:
            self.separator = _unescape_whitespace(misc["SpacesAfter"] or "")
        else:
            self.separator = "" if misc.get("SpaceAfter") == "No" else " "
        return start, start + len(form)

    def get_text(self) -> str:
        """Return the text up to the end of the last form."""
        return self._buffer.getvalue()


class _MultiwordToken:
    """An orthographic word, such as "didn't", that comprises the following tokens up to the id `last_id`."""

    def __init__(self, form: str, end: int, last_id: int) -> None:
        self.last_id = last_id
        self._end = end
        self._unaligned_suffix = form

    def align_form(self, form: str) -> tuple[int, int]:
        """Return the offsets of the next token: of `form` if it is spelled out, or else of the word's remainder."""
        if not self._unaligned_suffix.startswith(form):
            return self._end - max(len(self._unaligned_suffix), 1), self._end
        start = self._end - len(self._unaligned_suffix)
        self._unaligned_suffix = self._unaligned_suffix.removeprefix(form)
        return start, start + len(form)


def read_documents(source: Source) -> Iterator[Document | Problem]:
    """Yield a document or a `Problem` for each block of `source` that a `# newdoc` comment starts."""
    return read_blocks(source, (NEWDOC_MARKER,), partial(_parse_block, source))


def write_documents(documents: Iterable[Document], destination: Destination) -> None:
    """Write the parses and events of `documents` to `destination`, with the whitespace that restores their text."""
    chunks = (_format_document(document, number) for number, document in enumerate(documents, 1))
    write_text(chain.from_iterable(chunks), destination.path)


def _parse_block(source: Source, block: NumberedLines) -> Document:
    label_key = source.options.label_field or "Event"
    if label_key != NO_LABELS:
        labelled_lines = (line for _, line in block if "=B-" in line and not line.startswith("#"))
        for key in sorted({key for line in labelled_lines for key in _LABEL_ATTRIBUTE.findall(line)} - {label_key}):
            source.notes[create_unread_note("MISC attribute", key)] += 1
    text_builder = _TextBuilder()
    sentences = []
    events = []
    misc_by_start: dict[int, _Misc] = {}
    for is_blank, group in groupby(block, lambda numbered_line: not numbered_line[1].strip()):
        if is_blank:
            continue
        sentence_lines = list(group)
        if any(line.startswith("# newpar") for _, line in sentence_lines):
            text_builder.separator = "\n\n"
        if token_lines := [(line_number, line) for line_number, line in sentence_lines if not line.startswith("#")]:
            tokens, sentence_events = _parse_sentence(token_lines, text_builder, label_key, misc_by_start)
            sentences.append(tokens)
            events += sentence_events

    text = text_builder.get_text()
    # The default single space after the last token is not part of the text.
    if text_builder.separator != " " or any("SpacesAfter" in line for _, line in block[-2:]):
        text += text_builder.separator
    is_parsed = all(token.relation != "_" for sentence in sentences for token in sentence)
    if is_parsed and not has_header_comment(block):  # eventdb's own output has spaCy's relations already.
        sentences = list(map(convert_universal_sentence, sentences))
    is_labelled = bool(events) or any(_has_outside_label(line, label_key) for _, line in block)
    if not is_labelled and source.options.label_field not in (None, NO_LABELS):
        source.notes[f"documents read as unlabelled because no token has the MISC attribute '{label_key}'"] += 1
    document = Document("", text, events if is_labelled else None, sentences=sentences if is_parsed else None)
    if has_header_comment(block) and label_key != NO_LABELS:  # In other files, the same names mean other things.
        with source.suppress_optional_label_errors():
            for event in events:
                event.attributes.update(parse_record_misc(misc_by_start[event.start]))
            time_miscs = (misc for misc in misc_by_start.values() if TIME_NAME in misc)
            document.time_expressions = [item for misc in time_miscs for item in parse_time_misc(misc)] or None
    return document


def _has_outside_label(line: str, label_key: str) -> bool:
    return f"{label_key}={OUTSIDE_LABEL}" in line.rpartition("\t")[2].strip().split("|")


def _parse_sentence(
    token_lines: NumberedLines, text_builder: _TextBuilder, label_key: str, misc_by_start: dict[int, _Misc]
) -> tuple[list[Token], list[Event]]:
    """Add one sentence to `text_builder` and `misc_by_start`, and return its tokens and events."""
    tokens: list[Token] = []
    labelled_spans = []
    multiword_token = None
    for line_number, line in token_lines:
        try:
            fields = _parse_fields(line)
            form = fields["form"]
            misc: _Misc = fields["misc"] or {}
            if "." in fields["id"]:  # An empty node has no text.
                continue
            if "-" in fields["id"]:
                _, end = text_builder.append_form(form, misc)
                multiword_token = _MultiwordToken(form, end, last_id=int(fields["id"].partition("-")[2]))
                continue
            token_id = int(fields["id"])
            if token_id != len(tokens) + 1:
                raise ValueError(f"id={token_id} is not consecutive")
            relative_head = 0 if fields["head"] in ("0", "_") else int(fields["head"]) - token_id
            score = float(misc["Score"] or "") if "Score" in misc else None
        except ValueError:
            raise UnreadableError(
                "a token line must have ten columns separated by tabs, with consecutive ids from 1", line_number
            ) from None
        if multiword_token and token_id <= multiword_token.last_id:
            start, end = multiword_token.align_form(form)
        else:
            start, end = text_builder.append_form(form, misc)
        misc_by_start[start] = misc
        relation = "ROOT" if fields["head"] == "0" else fields["deprel"]
        tokens.append(Token(start, end, fields["lemma"], fields["upos"], fields["xpos"], relative_head, relation))
        labelled_spans.append(LabelledSpan(start, end, misc.get(label_key) or OUTSIDE_LABEL, score))
    if not tokens or any(not 0 <= index + token.head < len(tokens) for index, token in enumerate(tokens)):
        first_line_number, _ = token_lines[0]
        raise UnreadableError("a token's head is outside its sentence", first_line_number)
    return tokens, decode_labels(labelled_spans)


def _parse_fields(line: str) -> conllu.Token:
    column_count = line.count("\t") + 1
    if column_count != len(DEFAULT_FIELDS):
        raise ValueError(f"column_count={column_count}")
    return parse_line(line.rstrip(" "), DEFAULT_FIELDS, _FIELD_PARSERS)


def _format_document(document: Document, document_number: int) -> Iterator[str]:
    text = document.text
    sentences = document.sentences or []
    yield f"{NEWDOC_MARKER} id = {' '.join(document.id.split())}\n{format_header_comment(document)}"
    encoder = LabelEncoder(document.events or ())
    pending_expressions = deque(document.time_expressions or ())
    next_start_offsets = iter([*(token.start for sentence in sentences for token in sentence), len(text)][1:])
    for sentence_number, sentence in enumerate(sentences, 1):
        rows = []
        for token_id, token in enumerate(sentence, 1):
            label, event = encoder.encode_token(token)
            misc: _Misc = {"Event": label} if event else {}
            if event and event.score is not None:
                misc["Score"] = str(event.score)
            if event and label.startswith("B"):
                misc.update(format_record_misc(event))
            if sentence_number == token_id == 1 and token.start:
                misc["SpacesBefore"] = _escape_whitespace(text[: token.start])
            next_start = next(next_start_offsets)
            expressions = []
            while pending_expressions and pending_expressions[0].start < next_start:
                expressions.append(pending_expressions.popleft())
            if expressions:
                misc[TIME_NAME] = format_time_misc(expressions)
            separator = text[token.end : next_start]
            if not separator:
                misc["SpaceAfter"] = "No"
            elif separator != " " or next_start == len(text):
                misc["SpacesAfter"] = _escape_whitespace(separator)
            rows.append(_create_row(token_id, text[token.start : token.end], token, misc))
        yield f"# sent_id = {document_number}-{sentence_number}\n"
        yield f"# text = {' '.join(text[sentence[0].start : sentence[-1].end].split())}\n"
        yield conllu.TokenList(rows).serialize()


def _create_row(token_id: int, form: str, token: Token, misc: _Misc) -> conllu.Token:
    """Return the ten fields of `token`. `None` is serialized as an underscore."""
    return conllu.Token(
        id=token_id,
        form=form or None,
        lemma=token.lemma or None,
        upos=token.pos or None,
        xpos=token.tag or None,
        feats=None,
        head=token_id + token.head if token.head else 0,
        deprel=(token.relation or None) if token.head else "root",
        deps=None,
        misc=misc,
    )


def _escape_whitespace(value: str) -> str:
    return _ESCAPED_CHARACTER.sub(lambda match: _ESCAPES.get(match[0]) or f"\\u{ord(match[0]):04X}", value)


def _unescape_whitespace(value: str) -> str:
    return _ESCAPE_SEQUENCE.sub(
        lambda match: chr(int(match[1], 16)) if match[1] else _CHARACTERS_BY_ESCAPE.get(match[0], match[0]), value
    )
