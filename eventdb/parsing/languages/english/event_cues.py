"""The prepositions and the word lists of `event_cues.toml`."""

import tomllib
from importlib.resources import files
from typing import Literal, TypeAlias

from eventdb.parsing.patterns import TokenPatterns

BoundType: TypeAlias = Literal["within", "from", "until", "after", "before"]
"""The relation of an event to an interval."""

CUES_PATH = files(__package__) / "event_cues.toml"
_CUES = tomllib.loads(CUES_PATH.read_text("utf-8"))

PREPOSITIONS: dict[str, BoundType] = {
    preposition.replace("_", " "): bound_type
    for bound_type, prepositions in _CUES["prepositions"].items()
    for preposition in prepositions.split()
}
WORD_LISTS = TokenPatterns({name: {"lower_lemma": lemmas} for name, lemmas in _CUES["word_lists"].items()})
"""A pattern for each word list."""
