"""Training and cross-validation of linear recognisers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from eventdb.errors import UsageError
from eventdb.evaluation.cross_validation import FoldAssignment, SplitUnit, cross_validate
from eventdb.evaluation.repository import insert_evaluation, insert_fold
from eventdb.evaluation.results import CrossValidationResult
from eventdb.models.base import TrainingSpec
from eventdb.models.linear.dataset import LEXICON_PARENT_ROLE, create_training_spec, read_dataset
from eventdb.models.linear.recipe import RECIPES, TrainRecipe
from eventdb.models.recipes import resolve_recipe
from eventdb.models.registry import LEXICON_FAMILY, LINEAR_FAMILY, get_family, require_family
from eventdb.models.storage import store_version
from eventdb.names import STARTER_NOUNS, validate_name
from eventdb.provenance.versions import ModelReference, Version
from eventdb.remedies import Option, Remedy
from eventdb.services.context import ServiceContext
from eventdb.services.lookup import resolve_corpora, resolve_version


@dataclass(frozen=True)
class TrainingRequest:
    """The data and parameters of a recogniser, by name.

    Attributes:
        corpus_names: The labelled corpora.
        recipe_name: A built-in recipe, or the path of a TOML file.
        overrides: Values for the recipe's parameters.
        lexicon: The parent lexicon, which is resolved only if the recipe needs one.
        corpus_weights: Sample weights by corpus name.
    """

    corpus_names: Sequence[str]
    recipe_name: str | Path
    overrides: Mapping[str, object]
    lexicon: ModelReference = STARTER_NOUNS
    corpus_weights: Mapping[str, float] = field(default_factory=dict)

    def resolve_recipe(self) -> TrainRecipe:
        """Return the recipe with `overrides` applied."""
        return resolve_recipe(RECIPES, self.recipe_name, self.overrides)


def train_recogniser(context: ServiceContext, name: str, request: TrainingRequest) -> Version:
    """Train a recogniser, and store it as the next version of `name`."""
    validate_name(name, "model")
    recipe, family = request.resolve_recipe(), get_family(LINEAR_FAMILY)
    with context.record_run(
        "train", model=name, corpus=request.corpus_names, recipe=str(request.recipe_name)
    ) as run_id:
        spec = pin_recogniser_inputs(context, recipe, request)
        return store_version(context.connection, run_id, name, family, spec, family.fit(context.connection, spec))


def cross_validate_recipe(
    context: ServiceContext, request: TrainingRequest, fold_count: int, split: SplitUnit
) -> CrossValidationResult:
    """Cross-validate the recipe of `request`, and store the result and the folds."""
    connection, recipe = context.connection, request.resolve_recipe()
    with context.record_run("crossval", corpus=request.corpus_names, recipe=str(request.recipe_name)) as run_id:
        spec = pin_recogniser_inputs(context, recipe, request)
        assignment = FoldAssignment(read_dataset(connection, spec), fold_count, split)
        result = cross_validate(connection, assignment)
        lexicon = str(spec.parents.get(LEXICON_PARENT_ROLE, ""))
        parameters = spec.parameters | {"folds": fold_count, "split": split, "lexicon": lexicon}
        evaluation_id = insert_evaluation(
            connection, run_id, "crossval", request.corpus_names, assignment.dataset.document_ids, parameters, result
        )
        for fold, fold_result in enumerate(result["folds"]):
            insert_fold(connection, evaluation_id, fold_result["fold"], *assignment.list_members(fold), fold_result)
    return result


def pin_recogniser_inputs(context: ServiceContext, recipe: TrainRecipe, request: TrainingRequest) -> TrainingSpec:
    """Resolve the corpora and the lexicon of `request`, and pin a snapshot of each corpus."""
    # Checked first, because resolving the built-in lexicon stores it.
    if unknown_names := sorted(request.corpus_weights.keys() - set(request.corpus_names)):
        raise UsageError(
            f"There is a weight for {', '.join(unknown_names)}, which is not a training corpus.",
            Remedy("Add it with ", Option("corpus"), ", or remove its weight."),
        )
    corpora = resolve_corpora(context, request.corpus_names)
    lexicon = (
        require_family(resolve_version(context, request.lexicon), LEXICON_FAMILY) if recipe.needs_lexicon else None
    )
    return create_training_spec(context.connection, recipe, corpora, request.corpus_weights, lexicon)
