"""The eventdb header: a document's id, model and metadata as one line of JSON, for formats that lack those fields.

The model in the header prevents a file of predictions from being read back as gold labels.
"""

import json

from eventdb.dates import parse_day
from eventdb.documents import Document
from eventdb.formats.document_dates import RESOLVED_DATE_KEY, format_resolved_date
from eventdb.formats.source import UnreadableError
from eventdb.remedies import Remedy


def format_header(document: Document) -> str:
    """Return the header of `document`, in ASCII and without a line terminator."""
    fields: dict[str, object] = {"id": document.id, "model": document.model, "metadata": document.metadata}
    if document.events is None:
        fields["labelled"] = False
    if document.time_expressions is not None:
        fields["timed"] = True
    if resolved_date := format_resolved_date(document):
        fields[RESOLVED_DATE_KEY] = resolved_date
    return json.dumps(fields)


def apply_header(document: Document, header: str) -> None:
    """Set the id, model, metadata and date of `document` from `header`, and which kinds of labels it has.

    Raises:
        UnreadableError: `header` is malformed.
    """
    try:
        fields = json.loads(header)
    except (ValueError, RecursionError):
        fields = None
    match fields:
        case {"id": str(document_id), "model": str() | None as model, "metadata": dict(metadata)}:
            document.id = document_id
            document.model = model
            document.metadata = metadata
            document.named_by_path = False
            # A user may have added labels to a document that was exported without any.
            document.events = document.events or ([] if fields.get("labelled", True) else None)
            document.time_expressions = document.time_expressions or ([] if fields.get("timed") else None)
            document.date = parse_day(str(fields.get(RESOLVED_DATE_KEY)))
        case _:
            raise UnreadableError("the eventdb header is malformed", document.line, Remedy("Correct or remove it."))
