"""doccano: spans are arrays in `label` or `labels`, or objects with `start_offset` in `entities` or `annotations`."""

from typing import Any

from eventdb.formats.source import UnreadableError
from eventdb.remedies import Remedy

KEYS = ("label", "labels", "entities", "annotations")


def is_label_field(record: dict[str, Any], path: str, items: list[Any]) -> bool:
    """Return whether the spans `items`, which are at `path` in `record`, have one of doccano's layouts."""
    if path in ("label", "labels"):
        return True
    return path in KEYS and (_is_span_object(items[0]) or "Comments" in record or "username" in record)


def get_text_path(record: dict[str, Any]) -> str | None:
    """Return the path of the text in the exports that call it `data`, or `None` for another record."""
    return "data" if isinstance(record.get("data"), str) and isinstance(record.get("label"), list) else None


def convert_spans(items: list[Any]) -> list[Any]:
    """Return doccano's span objects without database ids, and with a class id as a string. Others are unchanged.

    Raises:
        UnreadableError: Several users marked different spans.
    """
    if not items or not all(map(_is_span_object, items)):
        return items
    spans_by_user: dict[str, list[dict[str, Any]]] = {}
    for item in items:
        span = {key: value for key, value in item.items() if key not in ("id", "user", "created_at", "updated_at")}
        if isinstance(span.get("label"), int):
            span["label"] = str(span["label"])
        spans_by_user.setdefault(str(item.get("user")), []).append(span)
    if len({frozenset(map(repr, spans)) for spans in spans_by_user.values()}) > 1:
        raise UnreadableError(
            f"the users {', '.join(spans_by_user)} marked different spans",
            remedy=Remedy("Keep the spans of one user."),
        )
    return next(iter(spans_by_user.values()))


def _is_span_object(item: Any) -> bool:
    return isinstance(item, dict) and "start_offset" in item
