"""Token spans: the predictions of a model, and the alignment of character offsets to the tokens of a parse."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from eventdb.arrays import Floats, Ints, Mask
from eventdb.documents import Event
from eventdb.parsing.parse import Parse

DEFAULT_CLASS = "EVENT"
"""The class of an event that has no label."""

_OFFSET_BITS = 32


@dataclass(frozen=True)
class Spans:
    """The spans that a model predicts in a parse, in token order. Each attribute has one entry for each span.

    Attributes:
        first_token: The index of the first token.
        last_token: The index of the last token, inclusive.
        labels: The predicted class.
        scores: The predicted probability.
        focus_token: The index of the token whose features determined the prediction.
        context_scores: The contribution of the sentence, in addition to any stored weight, to the log odds of the
            event (column 0) and of its class (column 1). The shape is `(n_spans, 2)`.
    """

    first_token: Ints
    last_token: Ints
    labels: list[str]
    scores: Floats
    focus_token: Ints
    context_scores: Floats

    def select(self, mask: Mask) -> "Spans":
        """Return the spans for which `mask` is true."""
        return Spans(
            first_token=self.first_token[mask],
            last_token=self.last_token[mask],
            labels=list(compress(self.labels, mask)),
            scores=self.scores[mask],
            focus_token=self.focus_token[mask],
            context_scores=self.context_scores[mask],
        )


def locate_events(parse: Parse, events_by_document: Sequence[Sequence[Event]]) -> tuple[Ints, Ints]:
    """Return the indices of the first and the last token that each event overlaps.

    Args:
        parse: The parse of the documents.
        events_by_document: The events of each document of `parse`.

    Returns:
        Two arrays of shape `(n_events,)`. If an event overlaps no token, its last index is less than its first.
    """
    # With the document index in the high bits, character offsets are sorted across the batch.
    document_keys = parse.document_index << _OFFSET_BITS
    event_keys = [
        (document_index << _OFFSET_BITS | event.start, document_index << _OFFSET_BITS | event.end)
        for document_index, events in enumerate(events_by_document)
        for event in events
    ]
    start_keys, end_keys = np.array(event_keys, np.int64).reshape(-1, 2).T
    first_tokens = np.searchsorted(document_keys | parse.end, start_keys, "right")
    last_tokens = np.searchsorted(document_keys | parse.start, end_keys) - 1
    return first_tokens, last_tokens


def find_head_tokens(parse: Parse, first_tokens: Ints, last_tokens: Ints) -> Ints:
    """Return the head token of each span from `first_tokens` to `last_tokens` inclusive, or -1 for an empty span.

    The head is the last token, other than punctuation, that is a root or depends on a token outside the span. If there
    is none, it is the span's last token.
    """
    head_tokens = np.where(last_tokens >= first_tokens, last_tokens, -1)
    is_punctuation = parse.match_tokens("pos", "PUNCT")
    for span_index in np.flatnonzero(last_tokens > first_tokens).tolist():
        tokens = np.arange(first_tokens[span_index], last_tokens[span_index] + 1)
        heads = parse.head[tokens]
        is_span_root = (heads < tokens[0]) | (heads > tokens[-1]) | (heads == tokens)
        candidates = tokens[is_span_root & ~is_punctuation[tokens]]
        if len(candidates):
            head_tokens[span_index] = candidates[-1]
    return head_tokens
