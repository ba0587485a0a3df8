"""Prodigy: spans are in `spans`, and `answer` says whether the annotator accepted them."""

from typing import Any

KEYS = ("spans", "answer")
UNACCEPTED_NOTE = "records read as unlabelled because their answer is 'reject' or 'ignore'"
BINARY_NOTE = (
    "records read as unlabelled because their answer is about one suggestion or the whole text, not every span"
)

_UNACCEPTED_ANSWERS = ("reject", "ignore")
_BINARY_VIEWS = ("ner", "spans", "classification", "choice", "text", "text_input", "html")


def is_label_field(record: dict[str, Any], path: str) -> bool:
    """Return whether `path` has the spans of a task that was answered."""
    return path == "spans" and record.get("answer") in ("accept", *_UNACCEPTED_ANSWERS)


def is_accepted(record: dict[str, Any]) -> bool:
    """Return whether `record` was accepted. It has no `spans` if the annotator marked none."""
    return record.get("answer") == "accept"


def get_exclusion_note(record: dict[str, Any]) -> str | None:
    """Return the reason that the spans of `record` are not gold, or `None` if there is none."""
    if record.get("answer") in _UNACCEPTED_ANSWERS:
        return UNACCEPTED_NOTE
    return BINARY_NOTE if record.get("_view_id") in _BINARY_VIEWS else None


def select_spans(items: list[Any]) -> list[Any]:
    """Return `items` without the spans that have their own negative `answer`."""
    return [item for item in items if not (isinstance(item, dict) and item.get("answer") in _UNACCEPTED_ANSWERS)]
