"""Fitting of lexicons: from seeds, and from a revision of an existing version's seeds."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from eventdb.models.base import TrainingSpec
from eventdb.models.lexicon.dataset import create_training_spec
from eventdb.models.lexicon.recipe import BootstrapRecipe, resolve_bootstrap_recipe
from eventdb.models.lexicon.revision import RevisionRequest, fit_revision
from eventdb.models.registry import LEXICON_FAMILY, get_family, require_family
from eventdb.models.storage import store_version
from eventdb.names import validate_name
from eventdb.provenance.inputs import CANDIDATES_ROLE, TRAINING_ROLE, VALIDATION_ROLE
from eventdb.provenance.versions import ModelReference, Version
from eventdb.services.context import ServiceContext
from eventdb.services.lookup import resolve_corpora, resolve_version


def bootstrap_lexicon(
    context: ServiceContext,
    name: str,
    corpus_names: Sequence[str],
    recipe_name: str | Path,
    overrides: Mapping[str, object],
    *,
    validation_corpus: str | None = None,
    candidate_corpus: str | None = None,
    encoding: str | None = None,
) -> Version:
    """Bootstrap a lexicon on `corpus_names`, and store it as the next version of `name`."""
    validate_name(name, "model")
    recipe = resolve_bootstrap_recipe(recipe_name, overrides, encoding)
    optional_corpora = {VALIDATION_ROLE: validation_corpus, CANDIDATES_ROLE: candidate_corpus}
    names_by_role = {TRAINING_ROLE: corpus_names} | {
        role: [corpus] for role, corpus in optional_corpora.items() if corpus
    }
    family = get_family(LEXICON_FAMILY)
    with context.record_run("bootstrap", model=name, recipe=str(recipe_name), **names_by_role) as run_id:
        spec = pin_lexicon_inputs(context, recipe, names_by_role)
        return store_version(context.connection, run_id, name, family, spec, family.fit(context.connection, spec))


def revise_lexicon(
    context: ServiceContext, model: ModelReference, request: RevisionRequest, name: str | None, decided_by: str | None
) -> Version:
    """Apply `request` to the seeds of `model`, and store the child as the next version of `name` or of its parent."""
    parent = require_family(resolve_version(context, model), LEXICON_FAMILY)
    name = validate_name(name or parent.name, "model")
    with context.record_run("seeds revise", model=str(parent), name=name) as run_id:
        spec, result = fit_revision(context.connection, parent, request, decided_by or context.actor.name)
        return store_version(context.connection, run_id, name, get_family(LEXICON_FAMILY), spec, result)


def pin_lexicon_inputs(
    context: ServiceContext, recipe: BootstrapRecipe, names_by_role: Mapping[str, Sequence[str]]
) -> TrainingSpec:
    """Resolve the corpus names of each role, and pin a snapshot of them."""
    corpora_by_role = {role: resolve_corpora(context, names) for role, names in names_by_role.items()}
    return create_training_spec(context.connection, recipe, corpora_by_role)
