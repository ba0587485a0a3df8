"""Token lists, as in Hugging Face datasets: an array of `tokens`, and arrays with a tag for each."""

from collections.abc import Iterator
from typing import Any

from eventdb.documents import Event
from eventdb.formats.labels import NO_LABELS, OUTSIDE_LABEL, LabelledSpan, decode_labels, list_label_classes
from eventdb.formats.source import UnreadableError
from eventdb.formats.span_records import decode_cell
from eventdb.parsing.spans import DEFAULT_CLASS
from eventdb.remedies import Option, Remedy

KEYS = ("tokens", "words")

_TAG_KEY_SUFFIXES = ("tag", "tags", "label", "labels", "ner")


def to_tokens(value: Any) -> list[str] | None:
    """Return `value` if it is a non-empty array of strings, or else `None`."""
    return value if isinstance(value, list) and value and all(isinstance(item, str) for item in value) else None


def get_tokens_key(record: dict[str, Any]) -> str | None:
    """Return the key of the tokens of `record`, or `None` if it has none."""
    return next((key for key in KEYS if key in record and to_tokens(decode_cell(record[key]))), None)


def get_tokens(record: dict[str, Any]) -> list[str] | None:
    """Return the tokens of `record`, or `None` if it has none."""
    key = get_tokens_key(record)
    return decode_cell(record[key]) if key else None


def is_tag_list(items: list[Any]) -> bool:
    """Return whether `items` are strings or integers, as opposed to spans."""
    return bool(items) and isinstance(items[0], str | int)


def list_tag_classes(items: list[Any], tokens: list[str] | None) -> set[str] | None:
    """Return the classes in `items`, or `None` if they are not a BIO or plain label for each of `tokens`."""
    return list_label_classes(items) if tokens and len(items) == len(tokens) and to_tokens(items) else None


def check_integer_tags(record: dict[str, Any], tokens: list[str]) -> None:
    """Raise `UnreadableError` if `record` has integer tags, since their names are stored apart from the records."""
    for key in find_integer_tags(record, tokens):
        raise _create_integer_error(key, record[key])


def find_integer_tags(record: dict[str, Any], tokens: list[str]) -> Iterator[str]:
    """Yield the keys of `record` that have an integer tag for each of `tokens`."""
    for key, value in record.items():
        is_tag_field = key.lower().endswith(_TAG_KEY_SUFFIXES) and not key.lower().startswith(("pos", "chunk"))
        if is_tag_field and isinstance(value, list) and len(value) == len(tokens) and isinstance(value[0], int):
            yield key


def decode_tags(tags: list[Any], tokens: list[str] | None, text: str, path: str) -> list[Event]:
    """Return the events that `tags`, which are at `path`, encode. An integer tag is 1 for an event and 0 otherwise.

    Raises:
        UnreadableError: `tags` do not correspond to `tokens` or `tokens` to `text`, or a tag is another integer.
    """
    if tokens is None or len(tags) != len(tokens):
        raise UnreadableError(
            f"the field '{path}' has {len(tags)} tags, but the record has {len(tokens or ())} tokens",
            remedy=Remedy("Give each token one tag, or check ", Option("label_field"), "."),
        )
    if not to_tokens(tags):
        if not _is_binary(tags):
            raise _create_integer_error(path, tags)
        tags = [DEFAULT_CLASS if tag else OUTSIDE_LABEL for tag in tags]
    elif any(tag.isdecimal() and tag != "0" for tag in tags):
        raise _create_integer_error(path, tags)
    spans = []
    end = 0
    for token, tag in zip(tokens, tags, strict=True):
        start = text.find(token, end)
        if start < 0:
            raise UnreadableError(
                f"the token {token!r:.60} is not in the text after offset {end}",
                remedy=Remedy("Use the tokens as the text, with ", Option("text_field", KEYS[0]), "."),
            )
        end = start + len(token)
        spans.append(LabelledSpan(start, end, tag))
    return decode_labels(spans)


def _is_binary(tags: list[Any]) -> bool:
    return all(tag in (0, 1) for tag in tags)


def _create_integer_error(path: str, tags: list[Any]) -> UnreadableError:
    parts: list[str | Option] = ["Replace them with names such as O and B-EVENT, or read only the text with "]
    parts += [Option("label_field", NO_LABELS), "."]
    if _is_binary(tags):
        parts += [" If 1 is an event and 0 is not, use ", Option("label_field", path), "."]
    return UnreadableError(f"the tags in '{path}' are integers, whose names are not in the file", remedy=Remedy(*parts))
