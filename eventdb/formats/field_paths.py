"""Dotted paths into JSON records, such as `data.text` or `annotations.0.result`."""

from collections.abc import Iterator
from typing import Any

_MAX_SEARCH_DEPTH = 4


def find_field(value: Any, path: str) -> tuple[Any, str | int] | None:
    """Return the object or array that contains `path` and the key in it, or `None` if `value` lacks `path`.

    A key that contains a dot takes precedence over nested keys.
    """
    if not isinstance(value, dict | list):
        return None
    prefix = path
    while prefix:
        key = int(prefix) if isinstance(value, list) and prefix.isdecimal() else prefix
        if key in (range(len(value)) if isinstance(value, list) else value):
            if prefix == path:
                return value, key
            container: Any = value
            if match := find_field(container[key], path[len(prefix) + 1 :]):
                return match
        prefix = prefix.rpartition(".")[0]
    return None


def get_field(record: dict[str, Any], path: str) -> Any:
    """Return the value at `path`, or `None` if there is none."""
    match = find_field(record, path)
    return match[0][match[1]] if match else None


def pop_field(record: dict[str, Any], path: str) -> Any:
    """Remove and return the value at `path`, or return `None`. An array keeps its items, so that indices stay valid."""
    if path in record:
        return record.pop(path)
    if "." not in path or not (match := find_field(record, path)):
        return None
    container, key = match
    return container.pop(key) if isinstance(container, dict) else container[key]


def iterate_fields(record: dict[str, Any], prefix: str = "", depth: int = 1) -> Iterator[tuple[str, Any]]:
    """Yield the path and the value of each field that is not an object. Arrays are not searched."""
    for key, value in record.items():
        if not isinstance(value, dict):
            yield f"{prefix}{key}", value
        elif depth < _MAX_SEARCH_DEPTH:
            yield from iterate_fields(value, f"{prefix}{key}.", depth + 1)
