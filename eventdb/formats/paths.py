"""File names that are not UTF-8. Python represents their bytes as lone surrogates, which cannot be stored."""

import os
from contextlib import suppress
from pathlib import Path


def decode_path(path: str | Path) -> str:
    """Return `path` with each component that is not UTF-8 decoded as Latin-1."""
    text = str(path)
    return text if text.isascii() else "/".join(map(_decode_component, text.split("/")))


def find_path(location: str) -> Path:
    """Return the path on disk that `decode_path` converts to `location`. It may not exist."""
    if location.isascii() or os.path.lexists(location):
        return Path(location)
    path = Path()
    for name in Path(location).parts:
        if not os.path.lexists(path / name):
            with suppress(UnicodeEncodeError):
                name = os.fsdecode(name.encode("latin-1"))
        path /= name
    return path


def _decode_component(name: str) -> str:
    content = name.encode(errors="surrogateescape")
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("latin-1")
