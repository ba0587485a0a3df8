"""The conventions of written English that can be recognized without a parser."""

import re

from eventdb.parsing.languages.english.casing import restore_case
from eventdb.parsing.orthography import Orthography

PREFIXES = frozenset({"re", "co", "de", "un", "dis", "mis"})
"""The prefixes that are part of an event's word, although a hyphen follows them."""

_NON_FINAL_WORDS = "an|the|of|and|or|but|nor|than|whose|its|their|our|your|my|into|from|at|as|by|with|to|that"
_RARELY_FINAL_WORDS = "a|in|on|for|is|are|was|were|has|have|had|will|would|his|her|after|before|about|against|between"
_TITLES = "mr|mrs|ms|dr|gen|sen|rep|gov|lt|col|sgt|prof|rev|st|no|vs?"
_CONTINUATION = rf"(?:[,;&(]|\w-|(?<![\w'-])(?:{_NON_FINAL_WORDS}|(?:{_TITLES})\.))\Z"

_SENTENCE_BOUNDARY_PATTERN = re.compile(
    r"""
    [.!?]
    (?:                       # The preceding characters exclude initials and nearly all abbreviations:
        (?<=[a-z]{5}.)        # five lower-case letters,
      | (?<=[ ][a-z]{4}.)     # a lower-case word of four letters,
      | (?<=\d{4}.)           # four digits, such as a year,
      | (?<=[ ")].)           # or a space, a quotation mark or a closing parenthesis.
    )
    ["')]?
    [ ]
    (?=["(]?[A-Z])
    """,
    re.VERBOSE,
)
"""The end of a sentence in normalized text, including the following space.

It favours precision over recall: it only splits long paragraphs, and the parser finds the remaining boundaries.
"""

ORTHOGRAPHY = Orthography(
    sentence_boundary=_SENTENCE_BOUNDARY_PATTERN,
    sentence_start=re.compile(r"(?:The|An?|He|She|They|It|We|This|These|There|But|After|When|On|In|At) [a-z]"),
    continuation=re.compile(_CONTINUATION, re.IGNORECASE),
    probable_continuation=re.compile(rf"{_CONTINUATION}|(?<![\w'-])(?:{_RARELY_FINAL_WORDS})\Z", re.IGNORECASE),
    # After these two prefixes the stem keeps its meaning, so what a model knows of the stem applies.
    bound_prefix=re.compile(r"(?<![\w-])(?:(?:[Rr]e|[Cc]o)-(?=[a-z]{3})|(?:RE|CO|Re|Co)-(?=[A-Z][A-Za-z]{2}))"),
    restore_case=restore_case,
)
