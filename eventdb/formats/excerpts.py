"""Reconstruction of a document's text from the rows of an event table.

A row has the offset of its event but not of its sentence. The event's text can occur several times in the sentence,
so the sentence's offset can be ambiguous.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

_Buffer: TypeAlias = list[str]
"""The characters of the text, with an empty string for each that is unknown."""


class Excerpt(NamedTuple):
    """An event's offset in the document, its text, and its sentence, which may be empty."""

    start: int
    text: str
    sentence: str


class Reconstruction(NamedTuple):
    """The result of `reconstruct_text`.

    Attributes:
        text: The document's text, with a space for each unknown character.
        unaligned_count: The number of excerpts whose sentence has no unique offset, and is omitted from `text`.
    """

    text: str
    unaligned_count: int


def reconstruct_text(excerpts: Sequence[Excerpt]) -> Reconstruction:
    """Return as much of a document's text as its `excerpts` determine.

    Raises:
        ValueError: Two excerpts have different text at the same offset.
    """
    buffer = [""] * max((excerpt.start + len(excerpt.text) for excerpt in excerpts), default=0)
    for start, text, _ in excerpts:
        if not _is_consistent(buffer, start, text):
            raise ValueError(f"two rows have different text at offset {start}")
        buffer[start : start + len(text)] = text
    unaligned_excerpts = sorted(excerpt for excerpt in excerpts if excerpt.sentence)
    # One forward and one backward pass, because each inserted sentence constrains the adjacent ones.
    for _ in range(2):
        unaligned_excerpts = [excerpt for excerpt in unaligned_excerpts if not _insert_sentence(buffer, excerpt)][::-1]
    return Reconstruction("".join(character or " " for character in buffer), len(unaligned_excerpts))


def _insert_sentence(buffer: _Buffer, excerpt: Excerpt) -> bool:
    """Copy the sentence of `excerpt` into `buffer` if its offset is unique, and return whether it is."""
    offsets = _find_sentence_offsets(buffer, excerpt)
    if len(offsets) != 1:
        return False
    buffer[offsets[0] : offsets[0] + len(excerpt.sentence)] = excerpt.sentence
    return True


def _find_sentence_offsets(buffer: _Buffer, excerpt: Excerpt) -> list[int]:
    """Return the offsets that are consistent with `buffer`, preferring matches of the event at word boundaries."""
    escaped_text = re.escape(excerpt.text)
    for pattern in (rf"(?<!\w)(?={escaped_text}(?!\w))", f"(?={escaped_text})"):
        candidates = (excerpt.start - match.start() for match in re.finditer(pattern, excerpt.sentence))
        offsets = [offset for offset in candidates if offset >= 0 and _is_consistent(buffer, offset, excerpt.sentence)]
        if offsets:
            return offsets
    return []


def _is_consistent(buffer: _Buffer, start: int, text: str) -> bool:
    window = buffer[start : start + len(text)]
    return "".join(window) == text or all(
        existing in ("", character) for existing, character in zip(window, text, strict=False)
    )
