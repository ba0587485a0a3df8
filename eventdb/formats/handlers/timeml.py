"""TimeML: one document in each XML file, with inline `EVENT` and `TIMEX3` elements."""

import io
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any, TypeAlias

from lxml import etree

from eventdb.dates import parse_day
from eventdb.documents import Document, Event, TimeExpression
from eventdb.errors import UsageError
from eventdb.formats.attributes import RECORD_KEYS
from eventdb.formats.destination import Destination
from eventdb.formats.document_dates import DATE_KEY
from eventdb.formats.handlers.timeml_markup import DETAILS_TARGET, INSTANCE_DEFAULTS, format_xml
from eventdb.formats.header import apply_header
from eventdb.formats.offsets import get_offsets
from eventdb.formats.sink import write_text
from eventdb.formats.source import STANDOFF_SUFFIXES, AnnotationLister, Source, UnreadableError
from eventdb.formats.time_expressions import TIME_TYPES, create_time_expression
from eventdb.formats.validation import EMPTY_SPANS_NOTE
from eventdb.remedies import Option, Remedy

_Element: TypeAlias = Any  # An lxml element. lxml has no type annotations.

UNMARKED_EVENTS_NOTE = "TimeML documents read as unlabelled because no events were marked in them"
DANGLING_INSTANCES_NOTE = "MAKEINSTANCE elements skipped because they refer to no event"

_EVENT_START_TAG = re.compile(rb"<EVENT[\s>]")
_TIMEX_IN_TEXT = re.compile(rb"\A(?>.*?<TEXT[\s>]).*?<TIMEX3[\s>]", re.DOTALL)
_BODY_TAGS = ("TEXT", "LP", "LEADPARA")
_INLINE_TAGS = ("s", "TIMEX3", "SIGNAL", "ENAMEX", "NUMEX", "CARDINAL", "EVENT")
_SEPARATORS_BY_TAG = {"s": " ", "p": "\n\n", "P": "\n\n"}
_WORD_START = re.compile(r"[^\s.,;:]")


def read_documents(source: Source) -> Iterator[Document]:
    """Yield the one document of `source`. Each event has the attributes of its first `MAKEINSTANCE` element."""
    root = _parse_xml(source)
    instances_by_event_id = _parse_instances(root)
    details_by_id = _decode_object(root.xpath(f"string(//processing-instruction('{DETAILS_TARGET}'))"))
    text_buffer = io.StringIO()
    events: list[Event] = []
    expressions: list[TimeExpression] = []

    def visit_element(element: _Element) -> None:
        if _is_missing_separator(element):
            text_buffer.write(_SEPARATORS_BY_TAG[element.tag])
        start = text_buffer.tell()
        text_buffer.write(element.text or "")
        for child in element:
            if isinstance(child.tag, str):  # The tag of a comment or a processing instruction is a function.
                visit_element(child)
            text_buffer.write(child.tail or "")
        end = text_buffer.tell()
        if element.tag == "EVENT":
            instance = instances_by_event_id.get(element.get("eid"), {})
            events.append(_create_event(element, start, end, instance, details_by_id.get(element.get("eid"))))
        elif element.tag == "TIMEX3" and element.getparent().tag != "DCT":
            expressions.append(_create_time_expression(element, start, end, details_by_id.get(element.get("tid"))))

    for index, section in enumerate(_find_sections(root)):
        if index:
            text_buffer.write("\n\n")
        visit_element(section)
    if dangling_ids := instances_by_event_id.keys() - {element.get("eid") for element in root.iter("EVENT")}:
        source.notes[DANGLING_INSTANCES_NOTE] += len(dangling_ids)
    text = text_buffer.getvalue()
    document = source.create_document(text, events=[event for event in events if text[event.start : event.end].strip()])
    if empty_count := len(events) - len(document.events or ()):
        source.notes[EMPTY_SPANS_NOTE] += empty_count
    # An empty TIMEX3 is an implicit time that others refer to.
    document.time_expressions = [item for item in expressions if text[item.start : item.end].strip()]
    _set_date(document, root)
    headers = root.xpath("//processing-instruction('eventdb')")
    for header in headers:
        apply_header(document, header.text)

    def is_marked(pattern: re.Pattern[bytes]) -> bool:
        # A corpus of events may have a document with none. A temporal tagger's output has none anywhere, or no TEXT.
        has_text = root.find(".//TEXT") is not None
        return bool(headers) or (has_text and _has_markup(source.list_annotation_files, pattern))

    if not events and not is_marked(_EVENT_START_TAG):
        source.notes[UNMARKED_EVENTS_NOTE] += 1
        document.events = None
    if not expressions and not is_marked(_TIMEX_IN_TEXT):
        document.time_expressions = None
    yield document


def write_documents(documents: Iterable[Document], destination: Destination) -> None:
    """Write `documents` to `destination` as TimeML 1.2.1.

    Raises:
        UsageError: There are several documents, and `destination` is not a directory.
    """
    if destination.is_directory:
        destination.write_files(documents, lambda document: {".tml": format_xml(document)})
        return
    leading_documents = list(islice(documents, 2))
    if len(leading_documents) > 1:
        raise UsageError(
            "A TimeML file contains only one document.",
            Remedy("To write several, specify a directory with ", Option("output"), "."),
        )
    write_text(map(format_xml, leading_documents), destination.path)


def _parse_xml(source: Source) -> _Element:
    parser = etree.XMLParser(encoding=source.options.encoding, resolve_entities=False, no_network=True, load_dtd=False)
    try:
        root = etree.fromstring(source.read_bytes().lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        if "ncod" in error.msg:  # libxml2's messages have "encoding", "Encoding" or "encode".
            remedy = Remedy("Specify its encoding with ", Option("encoding"), ".")
        else:
            remedy = Remedy("Correct or remove it.")
        raise UnreadableError(f"the file is not well-formed XML ({error.msg})", error.lineno, remedy) from None
    if root.tag != "TimeML":
        raise UnreadableError(
            f"the root element is <{root.tag}>, not <TimeML>", remedy=Remedy("Convert other XML to text or JSONL.")
        )
    if (entity := next(root.iter(etree.Entity), None)) is not None:
        raise UnreadableError(
            f"the file uses the entity {entity.text}", entity.sourceline, Remedy("Replace the entity with its text.")
        )
    return root


def _parse_instances(root: _Element) -> dict[str, dict[str, str]]:
    instances_by_event_id: dict[str, dict[str, str]] = {}
    for instance in root.iter("MAKEINSTANCE"):
        attributes = {name: instance.get(name) for name in INSTANCE_DEFAULTS if instance.get(name)}
        instances_by_event_id.setdefault(instance.get("eventID"), attributes)
    return instances_by_event_id


def _find_sections(root: _Element) -> list[_Element]:
    """Return the body elements and any other section that contains an event, in document order and not nested."""
    sections = set(root.iter(*_BODY_TAGS)) or {root}
    for event in root.iter("EVENT"):
        if sections.isdisjoint(event.iterancestors()):
            sections.add(next(ancestor for ancestor in event.iterancestors() if ancestor.tag not in _INLINE_TAGS))
    return [element for element in root.iter() if element in sections and sections.isdisjoint(element.iterancestors())]


def _is_missing_separator(element: _Element) -> bool:
    """Return whether `element` is a sentence or a paragraph whose first word would adjoin the previous one's last."""
    if element.tag not in _SEPARATORS_BY_TAG:
        return False
    previous = element.getprevious()
    if previous is None or previous.tag != element.tag or previous.tail:
        return False
    return bool(_WORD_START.match(next(element.itertext(), "")))


@lru_cache(maxsize=16)
def _has_markup(list_annotation_files: AnnotationLister, pattern: re.Pattern[bytes]) -> bool:
    """Return whether any TimeML file of a directory matches `pattern`, other than the files that eventdb wrote."""
    for source in list_annotation_files():
        if source.suffix in STANDOFF_SUFFIXES:
            continue
        # An error is reported when that document is read.
        with suppress(OSError, EOFError, zlib.error, UnreadableError):
            content = source.read_bytes().replace(b"\0", b"")  # UTF-16 has NULs.
            if pattern.search(content) and b"<?eventdb " not in content:
                return True
    return False


def _decode_object(content: str | None) -> dict[str, Any]:
    """Return the JSON object in `content`, or an empty one if it has anything else."""
    try:
        fields = json.loads(content or "{}")
    except (ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}


def _create_event(element: _Element, start: int, end: int, instance: dict[str, str], details: Any) -> Event:
    """Return the event of `element`, with the attributes of its `MAKEINSTANCE` and the `details` that TimeML lacks."""
    details = details or _decode_object(element.get("comment"))  # Version 0.1.0 wrote them there.
    details = details if isinstance(details, dict) else {}
    label = details["class"] if isinstance(details.get("class"), str) else element.get("class")
    values = details | instance
    attributes = {key: values[key] for key in RECORD_KEYS if key in values}
    if "pos" in instance:
        attributes["timeml"] = {"pos": instance["pos"]}
    return Event(start, end, label, details.get("score"), attributes)


def _create_time_expression(element: _Element, start: int, end: int, details: Any) -> TimeExpression:
    """Return the time expression of `element`. If it overlaps an event, `details` have its complete span."""
    offsets = (get_offsets(details) if isinstance(details, dict) else None) or (start, end)
    time_type = element.get("type") if element.get("type") in TIME_TYPES else None
    return create_time_expression(*offsets, time_type, element.get("value"))


def _set_date(document: Document, root: _Element) -> None:
    """Set the metadata's `date` to the creation time or, without one, the date to the publication time."""
    creation_time, publication_time = (
        str(root.xpath(f"string(//TIMEX3[@functionInDocument='{function}']/@value)"))
        for function in ("CREATION_TIME", "PUBLICATION_TIME")
    )
    if creation_time:
        document.metadata[DATE_KEY] = creation_time
    else:  # The metadata is part of the document's hash, which is fixed.
        document.date = parse_day(str(root.xpath("string(//DCT/TIMEX3/@value)")) or publication_time)
