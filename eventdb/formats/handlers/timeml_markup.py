"""A document as TimeML that is valid in TempEval-3's schema. What TimeML lacks is in processing instructions."""

import json
import logging
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from lxml import etree

from eventdb.dates import is_ambiguous, parse_dates, parse_day
from eventdb.documents import Document, Event, TimeExpression
from eventdb.formats.attributes import INSTANCE_KEYS, VALUES_BY_ATTRIBUTE, format_attributes
from eventdb.formats.document_dates import get_date_text
from eventdb.formats.header import format_header
from eventdb.formats.labels import TIMEML_CLASSES
from eventdb.formats.offsets import trim_span

logger = logging.getLogger(__name__)

UNKNOWN_DATE = "XXXX-XX-XX"
DETAILS_TARGET = "eventdb-events"
"""The processing instruction with the values that TimeML lacks, as a JSON object for each `eid` and `tid`."""
INSTANCE_DEFAULTS = {"pos": "OTHER", "tense": "NONE", "aspect": "NONE", "polarity": "POS"}

_INSTANCE_VALUES = VALUES_BY_ATTRIBUTE | {
    "pos": ("ADJECTIVE", "NOUN", "VERB", "PREPOSITION", "OTHER", "UNKNOWN", "PREP")
}
_CREATION_TIME_ID = "t0"
_INVALID_XML_CHARACTER = re.compile("[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]")
_CALENDAR_VALUE = re.compile(r"\d{4}(-\d\d){0,2}")
_UNCOVERED_RUN = re.compile(b"\0+")


class _InlineElement(NamedTuple):
    """An `EVENT` or a `TIMEX3`, with its offsets in the text."""

    start: int
    end: int
    tag: str
    attributes: dict[str, str]


def format_xml(document: Document) -> str:
    """Return `document`, whose events must not overlap, as a TimeML file."""
    root = etree.Element("TimeML")
    root.append(_create_instruction("eventdb", format_header(document)))
    etree.SubElement(root, "DOCID").text = _INVALID_XML_CHARACTER.sub(" ", document.id)
    creation_time = _format_creation_time(document)
    time_attributes = {
        "tid": _CREATION_TIME_ID,
        "type": "TIME" if "T" in creation_time else "DATE",
        "value": creation_time,
        "temporalFunction": "false",
        "functionInDocument": "CREATION_TIME",
    }
    etree.SubElement(etree.SubElement(root, "DCT"), "TIMEX3", time_attributes).text = creation_time
    body = etree.SubElement(root, "TEXT")
    elements, details_by_id = [], {}
    for number, event in enumerate(document.events or (), 1):
        event_id = f"e{number}"
        timeml_class = event.label if event.label in TIMEML_CLASSES else "OCCURRENCE"
        elements.append(_InlineElement(event.start, event.end, "EVENT", {"eid": event_id, "class": timeml_class}))
        if details := _format_details(event, document.text):
            details_by_id[event_id] = details
        instance_attributes = _select_instance_attributes(event)
        etree.SubElement(root, "MAKEINSTANCE", {"eiid": f"ei{number}", "eventID": event_id, **instance_attributes})
    for expression, element in _create_time_elements(document):
        elements.append(element)
        if (element.start, element.end) != (expression.start, expression.end):
            details_by_id[element.attributes["tid"]] = {"start": expression.start, "end": expression.end}
    _append_text(body, _INVALID_XML_CHARACTER.sub(" ", document.text), elements)
    for number, link_attributes in enumerate(_create_links(document), 1):
        etree.SubElement(root, "TLINK", {"lid": f"l{number}", **link_attributes})
    if details_by_id:
        root.append(_create_instruction(DETAILS_TARGET, json.dumps(details_by_id)))
    root.text = "\n"
    for child in root:
        child.tail = "\n"
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{etree.tostring(root, encoding="unicode")}\n'


def _format_creation_time(document: Document) -> str:
    """Return the date of `document` as a TIMEX3 value with the precision of its metadata, or `UNKNOWN_DATE`."""
    text, day = get_date_text(document), document.date.isoformat() if document.date else ""
    if text != day and not is_ambiguous(text) and (interval := parse_dates([text]).get(text)):
        start, end = (instant.isoformat(timespec="seconds") for instant in interval)
        lengths = (len("2020-03-02T10:30:00"), len("2020-03-02T10:30"), len("2020-03-02"), len("2020-03"), len("2020"))
        value = next(start[:length] for length in lengths if start[:length] == end[:length])
        if value.startswith(day) and (day or len(value) < len("2020-03-02") or parse_day(text)):
            return value
    if text and not day:
        logger.warning("The DCT of %s is unknown, because %.60r is not an unambiguous date.", document.id, text)
    return day or UNKNOWN_DATE


def _create_instruction(target: str, content: str) -> Any:
    # An unescaped "?>" would terminate the processing instruction.
    return etree.ProcessingInstruction(target, content.replace(">", "\\u003e"))


def _format_details(event: Event, text: str) -> dict[str, Any]:
    details: dict[str, Any] = {} if event.score is None else {"score": event.score}
    if event.label and event.label not in TIMEML_CLASSES:
        details["class"] = event.label
    return details | {key: value for key, value in format_attributes(event, text).items() if key not in INSTANCE_KEYS}


def _select_instance_attributes(event: Event) -> dict[str, str]:
    """Return the attributes of the event's `MAKEINSTANCE`. A value that the schema lacks is replaced by the default."""
    attributes = event.attributes.get("timeml")
    values = dict(attributes) if isinstance(attributes, dict) else {}
    values.update((key, event.attributes[key]) for key in INSTANCE_KEYS if event.attributes.get(key))
    return {
        name: values[name] if values.get(name) in _INSTANCE_VALUES[name] else default
        for name, default in INSTANCE_DEFAULTS.items()
    }


def _create_time_elements(document: Document) -> Iterator[tuple[TimeExpression, _InlineElement]]:
    """Yield each time expression with its `TIMEX3`.

    The schema forbids nesting, so an element has the longest part of its expression that is outside the events and
    the earlier expressions. If there is no such part, the element is empty and follows them.
    """
    coverage = bytearray(len(document.text) if document.time_expressions else 0)
    for event in document.events or () if coverage else ():
        coverage[event.start : event.end] = b"\1" * (event.end - event.start)
    for number, expression in enumerate(document.time_expressions or (), 1):
        runs = _UNCOVERED_RUN.finditer(coverage, expression.start, expression.end)
        if parts := [part for run in runs if (part := trim_span(*run.span(), document.text))]:
            start, end = max(parts, key=lambda part: part[1] - part[0])
            coverage[start:end] = b"\1" * (end - start)
        else:
            start = end = expression.end
        attributes = {
            "tid": f"t{number}",
            "type": expression.type,
            "value": _INVALID_XML_CHARACTER.sub(" ", expression.value),
        }
        yield expression, _InlineElement(start, end, "TIMEX3", attributes)


def _append_text(body: Any, text: str, elements: list[_InlineElement]) -> None:
    elements = sorted(elements, key=lambda element: element[:2])
    next_start_offsets = [*(element.start for element in elements), len(text)]
    body.text = text[: next_start_offsets[0]]
    offset = 0
    for (start, end, tag, attributes), next_start in zip(elements, next_start_offsets[1:], strict=True):
        child = etree.SubElement(body, tag, attributes)
        child.text = text[start:end]
        offset = max(offset, end)  # An empty element may have its offset inside the previous one.
        child.tail = text[offset:next_start]


def _create_links(document: Document) -> Iterator[dict[str, str]]:
    """Yield the attributes of a `TLINK` from each dated event to its time expression, or else to the creation time."""
    numbered_expressions = {
        item.start: (number, item) for number, item in enumerate(document.time_expressions or (), 1)
    }
    day = document.date.isoformat() if document.date else None
    for event_number, event in enumerate(document.events or (), 1):
        start, end = event.attributes.get("date_start"), event.attributes.get("date_end")
        if not start and not end:
            continue
        if entry := numbered_expressions.get(event.attributes.get("date_expression", -1)):
            time_id, relation = f"t{entry[0]}", _relate_to_expression(start, end, entry[1])
        elif day and (day_relation := _relate_to_day(start, end, day)):
            time_id, relation = _CREATION_TIME_ID, day_relation
        else:
            continue
        yield {"eventInstanceID": f"ei{event_number}", "relatedToTime": time_id, "relType": relation}


def _relate_to_expression(start: str | None, end: str | None, expression: TimeExpression) -> str:
    """Return the relation of an event with the ISO bounds `start` and `end` to the `expression` that gave them."""
    if expression.type == "DURATION":
        return "DURING"
    value = expression.value.partition("T")[0]
    # A bound outside the expression's calendar period is that of the document's date, as in "since Monday".
    if _CALENDAR_VALUE.fullmatch(value):
        if end and end[: len(value)] > value and start and start[: len(value)] >= value:
            return "AFTER"
        if start and start[: len(value)] < value and end and end[: len(value)] <= value:
            return "BEFORE"
    return "IS_INCLUDED" if start and end else "AFTER" if start else "BEFORE"


def _relate_to_day(start: str | None, end: str | None, day: str) -> str | None:
    """Return the relation of an event with the ISO bounds `start` and `end` to `day`, or `None` if it may be either."""
    if start == end == day:
        return "IS_INCLUDED"
    if end and str(end) <= day:
        return "BEFORE"
    return "AFTER" if start and str(start) >= day else None
