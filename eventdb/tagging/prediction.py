"""Prediction with bounded memory, and the rules that apply to the spans of every model."""

from collections.abc import Collection

import numpy as np

from eventdb.models.base import Predictor
from eventdb.parsing.chunks import split_parse
from eventdb.parsing.languages.english.identification import identify_foreign_documents
from eventdb.parsing.parse import Parse
from eventdb.parsing.spans import Spans
from eventdb.tagging.words import align_with_words


def predict_spans(
    predictor: Predictor, parse: Parse, threshold: float, foreign_indices: Collection[int] | None = None
) -> Spans:
    """Return the events that `predictor` finds in `parse`, computed over chunks of sentences if `parse` is large.

    Args:
        predictor: The model.
        parse: The parse of whole documents.
        threshold: The probability above which a span is an event.
        foreign_indices: The indices of the documents in another language, which get no events. By default, they are
            identified here.
    """
    results = [
        (align_with_words(chunk, predictor.predict(chunk, threshold)), token_offset)
        for chunk, token_offset in split_parse(parse)
    ]
    all_spans = Spans(
        first_token=np.concatenate([spans.first_token + token_offset for spans, token_offset in results]),
        last_token=np.concatenate([spans.last_token + token_offset for spans, token_offset in results]),
        labels=[label for spans, _ in results for label in spans.labels],
        scores=np.concatenate([spans.scores for spans, _ in results]),
        focus_token=np.concatenate([spans.focus_token + token_offset for spans, token_offset in results]),
        context_scores=np.concatenate([spans.context_scores for spans, _ in results]),
    )
    if foreign_indices is None:
        foreign_indices = identify_foreign_documents(parse)
    if not foreign_indices:
        return all_spans
    return all_spans.select(~np.isin(parse.find_documents(all_spans.first_token), list(foreign_indices)))
