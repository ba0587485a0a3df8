"""The parameters of bootstrapping."""

import logging
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

from pydantic import Field

from eventdb.errors import UsageError
from eventdb.models.lexicon.seeds import require_disjoint_seeds
from eventdb.models.recipes import DEFAULT_MIN_DOCUMENT_COUNT, WordFilterRecipe, resolve_recipe
from eventdb.names import CURRENT_VOCABULARY
from eventdb.parsing.spans import DEFAULT_CLASS
from eventdb.parsing.triples import TermKind
from eventdb.provenance.versions import JsonObject
from eventdb.remedies import Option, Remedy

logger = logging.getLogger(__name__)

Mode: TypeAlias = Literal["word", "context", "word+context"]
MODES: tuple[Mode, ...] = ("word", "context", "word+context")
Side: TypeAlias = bool | str
"""What a decision concerns: the class or its complement or, if there are several classes, the name of one."""
SEED_LIST_PARAMETERS = ("positive", "negative")
NO_CLASS = "NONE"
"""The label of a term that has none of several classes."""

_LABEL_PATTERN = r"^\w[\w -]{0,49}$"
_KERNEL_PARAMETERS = ("classes", "pos", "vocabulary")
_MIN_BROAD_SEED_COUNT = 50


class SeedList(NamedTuple):
    """The given seeds of one side of the class at `class_index` in `BootstrapRecipe.labels`."""

    terms: tuple[str, ...]
    positive: bool
    class_index: int


class BootstrapRecipe(WordFilterRecipe):
    """The parameters of a bootstrapped version. The defaults are those of Creswell et al. (2006)."""

    recipe: str = "creswell2006"
    """The name of the built-in recipe that this one is derived from."""
    label: str = Field(default=DEFAULT_CLASS, pattern=_LABEL_PATTERN)
    positive: tuple[str, ...] = ()
    """The positive seeds. If empty, both lists default to the built-in seeds for events."""
    negative: tuple[str, ...] = ()
    """The negative seeds. If empty while `positive` is not, `mixture` and `linear` sample them from the corpus."""
    classes: tuple[tuple[Annotated[str, Field(pattern=_LABEL_PATTERN)], tuple[str, ...]], ...] = ()
    """The name and the seeds of each of several classes, in place of `label` and `positive`."""
    accepted: tuple[tuple[str, Side], ...] = ()
    rejected: tuple[tuple[str, Side], ...] = ()
    """The user's decisions, each with its term."""

    pos: tuple[Literal["noun", "verb"], ...] = Field(default=("noun",), min_length=1)
    compounds: bool = False
    proper_nouns: bool = False
    features_per_million: float = Field(default=3.0, ge=0)
    """The minimum frequency of a feature, per million tokens. The paper uses 300 in 100 million."""
    candidates_per_million: float = Field(default=1.0, ge=0)
    """The minimum triple count of a seed candidate, per million tokens."""

    rounds: int = Field(default=15, ge=0, le=1000)
    add_positive: int = Field(default=16, ge=0)
    add_negative: int = Field(default=50, ge=0)
    patience: int = Field(default=6, ge=1)
    """Early stopping: with validation, stop after this many rounds without improvement, and keep the best round."""

    method: Literal["mixture", "linear", "kernel"] = "mixture"
    vocabulary: Literal["english-1"] = CURRENT_VOCABULARY
    """For `kernel`: the file of pretrained vectors."""
    smoothing: float = Field(default=0.1, gt=0, lt=1)
    """For `mixture`: the weight of the background distribution in each seed's multinomial."""

    # For `linear`.
    dimensions: int | None = Field(default=None, ge=1, le=1000)
    """The SVD rank. `None` is 100, or 300 without negative seeds, because such a class is usually narrow."""
    suffix_weight: float = Field(default=0.07, ge=0)
    wordnet: bool = True
    wordnet_weight: float = Field(default=0.15, ge=0)
    fit_strength: float = Field(default=400.0, gt=0)
    """The inverse regularisation strength C. The sample weights of each class's seeds sum to 1."""
    enter_quantile: float = Field(default=0.25, ge=0, le=1)
    """A term may become a seed if its score exceeds this quantile of the initial seeds' held-out scores."""
    drop_quantile: float = Field(default=0.1, ge=0, le=1)
    """A bootstrapped seed is dropped if its held-out score is below this quantile of the same scores."""
    prior: float = Field(default=0.4, gt=0, lt=1)
    """The prior probability of the class among mentions. With sampled negatives it is estimated instead."""
    context_weight: float = Field(default=0.25, ge=0)
    context_smoothing: float = Field(default=10.0, gt=0)

    mode: Mode = "word"
    """Which evidence `tag` uses to score a mention."""
    listed_contexts: int = Field(default=40, ge=1)
    """The number of a term's contexts that are stored individually as evidence."""

    @property
    def term_kinds(self) -> list[TermKind]:
        """The kinds of term that the lexicon includes."""
        is_enabled: dict[TermKind, bool] = {
            "common": True,
            "compound": self.compounds,
            "proper": self.proper_nouns,
            "verb": "verb" in self.pos,
        }
        return [kind for kind in is_enabled if is_enabled[kind]]

    @property
    def labels(self) -> list[str]:
        """The name of each class."""
        return [label for label, _ in self.classes] or [self.label]

    @property
    def complement_label(self) -> str:
        """The label of a term that has no class."""
        return NO_CLASS if self.classes else f"NON{self.label}"

    @property
    def is_for_all_events(self) -> bool:
        """Whether the one class is that of events of any type."""
        return self.labels == [DEFAULT_CLASS]

    @property
    def is_broad(self) -> bool:
        """Whether the class is a large share of all terms, and its complement is described by seeds too."""
        has_complement = len(self.negative) >= len(self.positive) or len(self.positive) >= _MIN_BROAD_SEED_COUNT
        return self.is_for_all_events and bool(self.negative) and has_complement

    def to_json(self) -> JsonObject:
        """Omit the parameters of `kernel` for another method, as in the versions that were stored before it existed."""
        omitted_names = () if self.method == "kernel" else _KERNEL_PARAMETERS
        return {name: value for name, value in super().to_json().items() if name not in omitted_names}

    def list_seed_lists(self) -> list[SeedList]:
        """Return the given seeds of each class, and then the negative ones."""
        positive_lists = [terms for _, terms in self.classes] or [self.positive]
        return [
            *(SeedList(terms, True, class_index) for class_index, terms in enumerate(positive_lists)),
            SeedList(self.negative, False, 0),
        ]

    def parse_side(self, side: Side) -> tuple[bool, int]:
        """Return whether `side` is a class and not the complement, and the index of that class in `labels`."""
        return (True, self.labels.index(side)) if isinstance(side, str) else (side, 0)

    def list_given_terms(self) -> list[str]:
        """Return the terms of the seed lists and of the decisions, which `min_document_count` does not apply to."""
        seeds = [term for seed_list in self.list_seed_lists() for term in seed_list.terms]
        return seeds + [term for term, _ in self.accepted + self.rejected]

    def compute_min_feature_count(self, token_count: int) -> int:
        """Return the minimum count of a feature in a corpus of `token_count` tokens."""
        return max(2, round(self.features_per_million * token_count / 1e6))

    def compute_min_candidate_count(self, token_count: int) -> int:
        """Return the minimum triple count of a seed candidate in a corpus of `token_count` tokens."""
        return max(2, round(self.candidates_per_million * token_count / 1e6))


RECIPES = {
    "default": BootstrapRecipe(
        recipe="default",
        method="kernel",
        features_per_million=0.3,
        candidates_per_million=2,
        rounds=17,
        mode="word+context",
        min_document_count=DEFAULT_MIN_DOCUMENT_COUNT,
    ),
    "creswell2006": BootstrapRecipe(),
}


def resolve_bootstrap_recipe(
    recipe: str | Path, overrides: Mapping[str, Any], encoding: str | None = None
) -> BootstrapRecipe:
    """Return the recipe with `overrides` applied, and its seed lists read and normalised.

    Args:
        recipe: The name of a built-in recipe, or the path of a TOML file.
        overrides: Parameter values. `positive`, `negative` and `classes` may be paths of files.
        encoding: The encoding of the seed files, by default UTF-8.

    Raises:
        InputError: A seed file is unreadable, or a seed is in both lists.
        UsageError: A parameter is invalid, or a class other than events has no positive seeds.
    """
    from eventdb.formats.classes import read_classes
    from eventdb.formats.words import read_words

    readers: dict[str, Callable[[Any], object]] = {
        **dict.fromkeys(SEED_LIST_PARAMETERS, partial(read_words, encoding=encoding)),
        "classes": partial(read_classes, encoding=encoding),
        "pos": _parse_pos,
    }
    # A TOML file's own values are read in the second step. Reading is idempotent.
    values = {name: read(overrides[name]) for name, read in readers.items() if overrides.get(name) is not None}
    resolved = resolve_recipe(RECIPES, recipe, {**overrides, **values})
    resolved = resolved.override_parameters(
        **{name: read(value) for name, read in readers.items() if (value := getattr(resolved, name))},
        label=DEFAULT_CLASS if resolved.label.upper() == DEFAULT_CLASS else resolved.label,
    )
    _validate_combination(resolved)
    for seed_list in resolved.list_seed_lists()[:-1]:
        require_disjoint_seeds(seed_list.terms, resolved.negative)
    if resolved.label != DEFAULT_CLASS and not resolved.positive:
        raise UsageError(
            f"The class {resolved.label} has no seeds, and the built-in seeds are for events.",
            Remedy("Specify a list of seeds with ", Option("positive"), "."),
        )
    if resolved.method == "kernel" and resolved.is_broad and 0 < len(resolved.positive) < _MIN_BROAD_SEED_COUNT:
        logger.warning(
            "With no label, these seeds are taken for events of any type, so thousands of terms will be tagged. "
            "For a narrower class, set its label."
        )
    return resolved


def _parse_pos(pos: str | Iterable[str]) -> list[str]:
    """Return the distinct parts of speech of a list, or of a string such as `noun,verb`."""
    names = pos.split(",") if isinstance(pos, str) else pos
    return sorted({name.strip().lower().removesuffix("s") for name in names})


def _validate_combination(recipe: BootstrapRecipe) -> None:
    if recipe.method != "kernel" and (recipe.classes or "verb" in recipe.pos):
        raise UsageError(
            f"The method {recipe.method} learns one class of nouns.",
            Remedy("For verbs or several classes, use ", Option("recipe", "default"), "."),
        )
    if recipe.classes and (recipe.positive or recipe.label != DEFAULT_CLASS):
        raise UsageError(
            "The classes have their own names and seeds.",
            Remedy("With ", Option("classes"), ", omit ", Option("positive"), " and ", Option("label"), "."),
        )
    if recipe.classes and NO_CLASS in map(str.upper, recipe.labels):
        raise UsageError(f"{NO_CLASS} is the label of a term that has no class.", Remedy("Rename that class."))
    sides = {side for _, side in recipe.accepted + recipe.rejected if isinstance(side, str)}
    if unknown_labels := sorted(sides.difference(recipe.labels)):
        raise UsageError(f"A decision names the unknown class {', '.join(unknown_labels)}.")
