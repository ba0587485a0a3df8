"""The interface to a language's writing conventions, which are applied before a text is parsed."""

import re
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Orthography:
    """Patterns over normalized text.

    Attributes:
        sentence_boundary: The end of a sentence. A match must end with the space between the two sentences.
        sentence_start: Words that, as they are capitalized, can only start a sentence.
        continuation: The end of a line that cannot be the end of a headline or a sentence.
        probable_continuation: The same, or the end of a line that is rarely the end of a sentence.
        bound_prefix: A prefix and its hyphen, which form one word with the following stem. The parser reads the stem.
        restore_case: A function that returns a paragraph, of the same length, with capitals as in ordinary prose.
    """

    sentence_boundary: re.Pattern[str]
    sentence_start: re.Pattern[str]
    continuation: re.Pattern[str]
    probable_continuation: re.Pattern[str]
    bound_prefix: re.Pattern[str]
    restore_case: Callable[[str], str]
