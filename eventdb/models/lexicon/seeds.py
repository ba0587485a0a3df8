"""Seeds, the record of each bootstrapping round, and users' decisions on seeds."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from eventdb.errors import InputError
from eventdb.remedies import Remedy

if TYPE_CHECKING:
    from eventdb.models.lexicon.metrics import NounMetrics

POSITIVE, NEGATIVE = 1, -1
SIGNS = (POSITIVE, NEGATIVE)
"""The two classes. Multiplying log odds by a class's sign gives the log odds of that class."""
OVERRIDE_LOG_ODDS = 1.0
"""The margin by which a term is put on the side that the user gave it."""

SeedSource: TypeAlias = Literal["given", "accepted", "derived", "chosen", "bootstrapped"]
"""Stored values: from the recipe, from a decision, derived from those, sampled as a negative, or added in a round."""

_SINGULAR_SUFFIXES = {
    "ies": ["y"],
    "ves": ["f", "fe"],
    "es": ["is", ""],
    "s": [""],
    "men": ["man"],
    "ren": [""],
    "ae": ["a"],
    "ena": ["enon"],
    "ria": ["rion"],
    "ice": ["ouse"],
    "eet": ["oot"],
    "eeth": ["ooth"],
}


class Seed(NamedTuple):
    """A training example of the lexicon. The fields are columns of `seeds`, and their order is the bundle format.

    Attributes:
        term: The term.
        positive: Whether it belongs to the class.
        round: The round in which it was added, or 0 for an initial seed.
        score: Its confidence when it was added, or `None` for an initial seed.
        source: How it became a seed.
        dropped_round: The round in which it was removed, if any.
        pulled_by: The seeds that were most similar to it when it was added. For a derived form, its given seed.
        class_index: Its class, in `BootstrapRecipe.labels`.
    """

    term: str
    positive: bool
    round: int
    score: float | None
    source: SeedSource
    dropped_round: int | None = None
    pulled_by: tuple[str, ...] = ()
    class_index: int = 0

    @property
    def origin(self) -> str:
        """The term itself or, for a derived form, the seed that it was derived from."""
        return self.pulled_by[0] if self.source == "derived" else self.term

    @property
    def sign(self) -> int:
        """`POSITIVE`, `NEGATIVE`, or 0 if the seed has been dropped."""
        if self.dropped_round:
            return 0
        return POSITIVE if self.positive else NEGATIVE


class Round(NamedTuple):
    """The seed counts after a round, and its validation metrics if any. The fields are columns of `rounds`."""

    round: int
    positives: int
    negatives: int
    validation: "NounMetrics | None"


class Decision(NamedTuple):
    """A user's acceptance or rejection of a positive or negative seed. The fields are columns of `decisions`."""

    term: str
    positive: bool
    accepted: bool
    decided_by: str
    decided_at: datetime
    class_index: int = 0


def singularize_word(word: str, term_frequencies: Mapping[str, int]) -> str:
    """Return `word`, or its singular form if that is more frequent in `term_frequencies`."""
    return max(list_seed_spellings(word), key=lambda form: term_frequencies.get(form, 0))


def list_seed_spellings(word: str) -> list[str]:
    """Return `word`, followed by each singular form that it may be the plural of."""
    if word.endswith("ss"):
        return [word]
    singular_forms = [
        word.removesuffix(plural_suffix) + singular_suffix
        for plural_suffix, singular_suffixes in _SINGULAR_SUFFIXES.items()
        if word.endswith(plural_suffix)
        for singular_suffix in singular_suffixes
    ]
    return [word, *singular_forms]


def require_disjoint_seeds(positive: Iterable[str], negative: Iterable[str]) -> None:
    """Raise `InputError` if a term is in both `positive` and `negative`."""
    if shared_terms := sorted(set(positive) & set(negative)):
        raise InputError(
            f"These seeds are in both lists: {', '.join(shared_terms)}.", Remedy("Remove each from one list.")
        )
