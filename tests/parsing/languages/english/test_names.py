import numpy as np
import pytest

from eventdb.parsing.languages.english.names import Names
from tests.parsing.support import parse_texts


def list_places(*texts):
    parse = parse_texts(*texts)
    starts = Names(parse).place_starts
    return [
        " ".join(parse.words[index].form for index in parse.word_index[starts[token] : token + 1])
        for token in np.flatnonzero(starts >= 0)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They flew from Leeds to New York City.", ["Leeds", "New York City"]),
        ("they flew to new delhi.", ["new delhi"]),
        ("They had a nice day in Nice.", ["Nice"]),
        ("They told us about the US.", ["US"]),
        ("Michael Jordan visited Jordan.", ["Jordan"]),
        ("They met in December.", []),
    ],
)
def test_place_names(text, expected):
    assert list_places(text) == expected


def test_name_does_not_span_documents():
    assert list_places("It is new", "Zealand") == list_places("Zealand")
