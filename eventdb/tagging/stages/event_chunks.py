"""The division of a parse and its events into chunks, which bounds the memory of a stage."""

from collections.abc import Iterator
from typing import NamedTuple

from eventdb.arrays import Ints
from eventdb.parsing.chunks import split_parse
from eventdb.parsing.parse import Parse


class EventChunk(NamedTuple):
    """A chunk and its events.

    Attributes:
        parse: The sentences of the chunk.
        token_offset: The index of its first token in the whole parse.
        event_index: The index of each of its events among all events.
        event_tokens: The head token of each of them in `parse`.
    """

    parse: Parse
    token_offset: int
    event_index: Ints
    event_tokens: Ints


def split_events(parse: Parse, event_tokens: Ints, *, keep_empty: bool = False) -> Iterator[EventChunk]:
    """Yield the chunks of `parse` that have some of `event_tokens` or, if `keep_empty`, all its chunks."""
    for chunk, token_offset in split_parse(parse):
        (event_index,) = ((event_tokens >= token_offset) & (event_tokens < token_offset + len(chunk))).nonzero()
        if keep_empty or len(event_index):
            yield EventChunk(chunk, token_offset, event_index, event_tokens[event_index] - token_offset)
