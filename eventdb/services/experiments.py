"""The experiments of the two papers, on stored corpora. Their tables are stored in `evaluations`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from eventdb.corpus.snapshots import list_pinned_document_ids
from eventdb.errors import UsageError
from eventdb.evaluation.cross_validation import FoldAssignment, SplitUnit
from eventdb.evaluation.noun_experiments import NounExperiments
from eventdb.evaluation.repository import insert_evaluation
from eventdb.evaluation.results import ExperimentTables
from eventdb.evaluation.selection_experiments import compare_selections
from eventdb.formats.words import read_baseline
from eventdb.models.lexicon import dataset as lexicon_dataset
from eventdb.models.lexicon.recipe import resolve_bootstrap_recipe
from eventdb.models.linear import dataset as linear_dataset
from eventdb.provenance.inputs import CANDIDATES_ROLE, TEST_ROLE, TRAINING_ROLE
from eventdb.remedies import Option, Remedy
from eventdb.services.context import ServiceContext
from eventdb.services.lexicons import pin_lexicon_inputs
from eventdb.services.recognisers import TrainingRequest, pin_recogniser_inputs

# Each paper's name selects all of its experiments, and is also the name of its recipe.
_NOUN_PAPER = "creswell2006"
_NOUN_EXPERIMENTS = ("modes", "recall", "rounds", "seeds", "lexicons")
_SELECTION_PAPER = "jeong2013"
_SELECTION_EXPERIMENTS = (_SELECTION_PAPER, "selections")
EXPERIMENT_NAMES = (_NOUN_PAPER, *_NOUN_EXPERIMENTS, *_SELECTION_EXPERIMENTS)


@dataclass(frozen=True)
class ExperimentRequest:
    """The arguments of `eventdb.client.Database.experiment`, which documents them."""

    name: str
    corpus_names: Sequence[str]
    test_corpus: str | None
    candidate_corpus: str | None
    word_list_paths: Sequence[str | Path]
    draw_count: int
    fold_count: int
    split: SplitUnit
    recipe_name: str | Path | None
    overrides: Mapping[str, object]
    plot_directory: str | Path | None
    plot_format: str


def run_experiment(context: ServiceContext, request: ExperimentRequest) -> ExperimentTables:
    """Run the experiment `request.name`, store its tables, and write its charts if a directory is specified."""
    if request.name not in EXPERIMENT_NAMES:
        raise UsageError(
            f"There is no experiment '{request.name}'.", Remedy(f"Choose from {', '.join(EXPERIMENT_NAMES)}.")
        )
    if request.plot_format not in ("svg", "png"):
        raise UsageError(f"There is no plot format '{request.plot_format}'.", Remedy("Choose svg or png."))
    run = _run_selection_experiment if request.name in _SELECTION_EXPERIMENTS else _run_noun_experiments
    tables = run(context, request)
    if request.plot_directory:
        from eventdb.reports.experiment_charts import save_experiment_charts

        save_experiment_charts(tables, Path(request.plot_directory), "png" if request.plot_format == "png" else "svg")
    return tables


def _run_selection_experiment(context: ServiceContext, request: ExperimentRequest) -> ExperimentTables:
    training = TrainingRequest(request.corpus_names, request.recipe_name or _SELECTION_PAPER, request.overrides)
    connection, recipe = context.connection, training.resolve_recipe()
    with context.record_run("experiment", name=request.name, corpus=request.corpus_names) as run_id:
        dataset = linear_dataset.read_dataset(connection, pin_recogniser_inputs(context, recipe, training))
        assignment = FoldAssignment(dataset, request.fold_count, request.split)
        tables = compare_selections(connection, assignment, with_curves=request.name == _SELECTION_PAPER)
        parameters = recipe.to_json() | {"folds": request.fold_count, "split": request.split}
        insert_evaluation(
            connection, run_id, request.name, request.corpus_names, dataset.document_ids, parameters, tables
        )
    return tables


def _run_noun_experiments(context: ServiceContext, request: ExperimentRequest) -> ExperimentTables:
    if request.test_corpus is None:
        raise UsageError(
            f"The experiment {request.name} needs a labelled corpus to score on.",
            Remedy("Specify it with ", Option("test"), "."),
        )
    names_by_role = {TRAINING_ROLE: request.corpus_names, TEST_ROLE: [request.test_corpus]}
    if request.candidate_corpus:
        names_by_role[CANDIDATES_ROLE] = [request.candidate_corpus]
    word_lists = {Path(path).stem: read_baseline(path) for path in request.word_list_paths}
    connection, recipe = (
        context.connection,
        resolve_bootstrap_recipe(request.recipe_name or _NOUN_PAPER, request.overrides),
    )
    with context.record_run("experiment", name=request.name, **names_by_role) as run_id:
        spec = pin_lexicon_inputs(context, recipe, names_by_role)
        [test_snapshot] = spec.inputs.list_snapshots(TEST_ROLE)
        data = lexicon_dataset.read_dataset(connection, spec)
        recipe = lexicon_dataset.resolve_seeds(data, recipe)
        test_nouns = lexicon_dataset.read_labelled_nouns(connection, test_snapshot, recipe, data)
        experiments = NounExperiments(data, recipe, test_nouns, word_lists, request.draw_count)
        tables = experiments.run_experiments(_NOUN_EXPERIMENTS if request.name == _NOUN_PAPER else [request.name])
        inputs = {
            role: {"corpora": snapshot.corpora, "documents_sha256": snapshot.documents_sha256}
            for role, snapshot in spec.inputs
        }
        parameters = recipe.to_json() | {"draws": request.draw_count, "inputs": inputs, "word_lists": word_lists}
        test_ids = list_pinned_document_ids(connection, test_snapshot)
        insert_evaluation(connection, run_id, request.name, [request.test_corpus], test_ids, parameters, tables)
    return tables
