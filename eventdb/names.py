"""Valid and reserved names of corpora and models, and the names of terms."""

import re
from collections.abc import Iterable, Sequence
from typing import Final, Literal, TypeAlias, cast

from eventdb.errors import UsageError
from eventdb.remedies import Remedy

STARTER = "starter"
"""The name of the built-in recogniser and of the built-in corpus."""
STARTER_NOUNS = "starter-nouns"
"""The name of the built-in lexicon."""
CURRENT_VOCABULARY: Final = "english-1"
"""The pretrained vocabulary that new versions and the built-in corpus use."""
NOUN_SUFFIX = " (noun)"
"""In a verdict, marks a word as the noun where the verb is more frequent."""
VERB_PREFIX = "to "
"""The start of each term that is a verb, which distinguishes "to protest" from the noun. `term_pos` has it in SQL."""

Names: TypeAlias = str | Sequence[str]
"""One name or several."""


def is_reserved(reference: str) -> bool:
    """Return whether `reference`, a name or `name@3`, refers to a built-in model or corpus."""
    return reference.partition("@")[0] in (STARTER, STARTER_NOUNS)


def is_verb(term: str) -> bool:
    """Return whether `term` is a verb, and not a noun."""
    return term.startswith(VERB_PREFIX)


def validate_name(name: str, kind: Literal["corpus", "model"]) -> str:
    """Return `name` if it is valid for a new corpus or model.

    Raises:
        UsageError: `name` is reserved, too long, or has an invalid character.
    """
    if not re.fullmatch(r"\w[\w./+ -]{0,99}", name):
        raise UsageError(
            f"Invalid {kind} name '{name}'.", Remedy("Use up to 100 letters, digits, spaces and . _ - + /")
        )
    if is_reserved(name):
        raise UsageError(f"The name '{name}' is reserved for built-in data.", Remedy("Choose another name."))
    return name


def to_name_list(names: object) -> list[str]:
    """Convert one value or an iterable of values to a list of distinct strings, preserving order."""
    is_collection = isinstance(names, Iterable) and not isinstance(names, str)
    return list(dict.fromkeys(map(str, cast(Iterable[object], names) if is_collection else [names])))
