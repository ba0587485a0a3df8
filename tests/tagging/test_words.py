import re

import numpy as np
import pytest

from eventdb.documents import Token
from eventdb.parsing.parse import Parse
from eventdb.parsing.spans import Spans
from eventdb.tagging.words import align_with_words


def align_predictions(text, predicted_forms):
    """Split `text` at spaces and hyphens, predict the tokens in `predicted_forms`, and return the aligned spans."""
    matches = list(re.finditer(r"-|[^\s-]+", text))
    parse = Parse.from_sentences([(text, [[Token(*match.span(), "", "", "", 0, "") for match in matches]])])
    tokens = np.array([index for index, match in enumerate(matches) if match[0] in predicted_forms], int)
    labels = [matches[index][0] for index in tokens]
    spans = Spans(tokens, tokens, labels, np.ones(len(tokens)), tokens, np.zeros((len(tokens), 2)))
    spans = align_with_words(parse, spans)
    rows = zip(parse.start[spans.first_token], parse.end[spans.last_token], spans.labels, strict=True)
    return [(text[start:end], label) for start, end, label in rows]


@pytest.mark.parametrize(
    ("text", "predicted_forms", "expected"),
    [
        ("she was re-elected and left", {"re", "-", "elected", "left"}, [("re-elected", "elected"), ("left", "left")]),
        ("they de-escalated it", {"escalated"}, [("de-escalated", "escalated")]),
        ("they cross-examined him", {"cross", "-", "examined"}, [("cross-examined", "examined")]),
        ("a murder-suicide", {"murder", "suicide"}, [("murder", "murder"), ("suicide", "suicide")]),
        ("the post-war riot", {"war"}, [("war", "war")]),
        ("it ended - they left", {"ended", "-", "left"}, [("ended", "ended"), ("left", "left")]),
        ("• see http://a.example/b or a@b.example", {"•", "http://a.example/b", "a@b.example"}, []),
        ("-", {"-"}, []),
    ],
)
def test_spans_are_aligned_with_words(text, predicted_forms, expected):
    assert align_predictions(text, predicted_forms) == expected
