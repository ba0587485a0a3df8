"""The parameters of training."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from eventdb.models.recipes import DEFAULT_MIN_DOCUMENT_COUNT, WordFilterRecipe

SelectionMethod: TypeAlias = Literal["none", "ig", "chi2", "tsel", "tsel+chi2"]
ClassifierType: TypeAlias = Literal["maxent", "svm"]
PositiveFloat: TypeAlias = Annotated[float, Field(gt=0)]


class TrainRecipe(WordFilterRecipe):
    """The parameters of a trained version."""

    recipe: str = "jeong2013"
    """The name of the built-in recipe that this one is derived from."""
    features: Literal["paper", "default"] = "paper"
    senses: Literal["first", "lesk"] = "first"
    wordnet: bool = True
    token_vectors: bool = False
    """Whether to use the parser's vector for each token. Tagging then runs the parser's encoder again."""
    lexicon_scores: bool = False
    noun_vectors: bool = False
    """Whether to use the scores and the embedding of a lexicon, which becomes a parent version."""
    heads_only: bool = False
    """Whether to reduce each gold span to its head token, as TimeML annotates events."""

    select: SelectionMethod = "tsel+chi2"
    lift: Literal["standard", "printed"] = "standard"
    """P(E | f) / P(E), or P(E | f) / P(f) as the paper prints it."""
    lift_smoothing: float = Field(default=0, ge=0)
    """The pseudocount of tokens at the base rate, so that 2 of 2 does not have a higher lift than 199 of 200."""
    nonevent_tree: bool = False
    """Whether to select features for non-events too, in a separate tree. Without it, all evidence is positive."""
    pick: Literal["highest", "first"] = "highest"
    """Which node TSEL selects on a path: that with the highest lift, or the first that is no worse than its child."""
    classifier: ClassifierType = "maxent"

    feature_counts: tuple[Annotated[int, Field(ge=1)], ...] = Field(
        default=(4000, 8000, 16000, 32000, 64000, 128000, 256000), min_length=1
    )
    strengths: tuple[PositiveFloat, ...] = Field(default=(0.1, 0.3, 1.0, 3.0, 10.0), min_length=1)
    """The candidate values of the inverse regularisation strength C. An SVM uses a tenth of each."""
    word_emphasis: float = Field(default=1, gt=0)
    """For classes, the value of a feature that contains the token's word. Above 1, it is regularised less."""
    threshold: float | None = Field(default=None, gt=0, lt=1)
    """If `None`, it is tuned for F1 on a fifth of the training data, as the feature count and C are."""
    weights: tuple[PositiveFloat, ...] = ()
    """The sample weight of each corpus, in the order of the version's inputs. If empty, every weight is 1."""
    seed: int = 0

    @property
    def needs_lexicon(self) -> bool:
        """Whether some feature comes from a lexicon."""
        return self.lexicon_scores or self.noun_vectors


RECIPES = {
    "default": TrainRecipe(
        recipe="default",
        features="default",
        token_vectors=True,
        lexicon_scores=True,
        noun_vectors=True,
        select="none",
        strengths=(0.03, 0.1, 0.3),
        word_emphasis=2.5,
        min_document_count=DEFAULT_MIN_DOCUMENT_COUNT,
    ),
    "jeong2013": TrainRecipe(
        lift_smoothing=2, nonevent_tree=True, word_emphasis=3, min_document_count=DEFAULT_MIN_DOCUMENT_COUNT
    ),
}
