"""A lexicon as rows of its tables."""

from dataclasses import replace

import numpy as np
import scipy
from sqlalchemy import Connection

from eventdb.arrays import compute_offsets
from eventdb.corpus.counts import read_counts
from eventdb.corpus.vocabulary import Vocabulary
from eventdb.db.copy import copy_columns, copy_rows, decode_arrays, encode_arrays
from eventdb.db.repository import Lock, acquire_lock, analyze_tables
from eventdb.models.lexicon import repository
from eventdb.models.lexicon.evidence import Evidence
from eventdb.models.lexicon.kernel.model import KernelLexicon, Sense
from eventdb.models.lexicon.model import Lexicon, TermTable
from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.models.lexicon.seeds import Decision, Round, Seed
from eventdb.parsing.triples import Counts, Feature
from eventdb.provenance.repository import get_inputs
from eventdb.provenance.versions import Version


def save_lexicon(connection: Connection, version: Version, lexicon: Lexicon) -> None:
    """Write `lexicon`, which must have its evidence. Its counts are already stored with the training snapshot."""
    evidence, counts, vocabulary = lexicon.evidence, lexicon.counts, Vocabulary()
    assert evidence is not None
    table = lexicon.term_table
    if isinstance(lexicon, KernelLexicon):  # Its terms include some that no corpus has stored.
        acquire_lock(connection, Lock.WRITE)
    [term_ids] = vocabulary.terms.get_ids(connection, table.terms)
    id_by_term = dict(zip(table.terms, term_ids.tolist(), strict=True))
    seed_rows = [(id_by_term[seed.term], *seed[1:-2], list(seed.pulled_by), seed.class_index) for seed in lexicon.seeds]
    copy_rows(connection, "seeds", ("term_id", *Seed._fields[1:]), seed_rows, model_id=version.id)
    copy_rows(connection, "rounds", Round._fields, lexicon.rounds, model_id=version.id)
    decision_rows = [(id_by_term[term], *values) for term, *values in lexicon.decisions]
    copy_rows(connection, "decisions", ("term_id", *Decision._fields[1:]), decision_rows, model_id=version.id)
    clue_rows = [(index, kind, name) for index, (kind, name) in enumerate(evidence.clues)]
    copy_rows(connection, "clues", ("number", "kind", "name"), clue_rows, model_id=version.id)
    term_columns = {
        "model_id": version.id,
        "term_id": term_ids,
        "score": lexicon.scores,
        "count": table.totals,
        "class_index": table.class_indices,
        "clues": encode_arrays(evidence.clue_index, evidence.offsets),
        "strengths": encode_arrays(evidence.strength, evidence.offsets, "float8"),
        "contributions": encode_arrays(evidence.contribution, evidence.offsets, "float8"),
    }
    copy_columns(connection, "lexicon", term_columns)
    if lexicon.context_weights is not None:
        [feature_ids] = vocabulary.features.get_ids(connection, counts.features)
        weight_columns = {"model_id": version.id, "feature_id": feature_ids, "weight": lexicon.context_weights}
        copy_columns(connection, "context_weights", weight_columns)
        analyze_tables(connection, "context_weights")
    if isinstance(lexicon, KernelLexicon) and lexicon.senses:
        terms, class_indices, scores, contexts, weights = zip(*lexicon.senses, strict=True)
        encoded_weights = encode_arrays(np.concatenate(weights), compute_offsets(map(len, weights)), "float8")
        sense_columns = dict(zip(Sense._fields, (terms, class_indices, scores, contexts, encoded_weights), strict=True))
        copy_columns(connection, "senses", {"model_id": version.id, **sense_columns})
    analyze_tables(connection, "seeds", "clues", "lexicon")


def load_lexicon(connection: Connection, version: Version, *, with_evidence: bool = False) -> Lexicon:
    """Read the lexicon of `version`, with its training counts."""
    counts = read_counts(connection, get_inputs(connection, version).training_snapshot)
    recipe = BootstrapRecipe(**version.parameters)
    if recipe.method == "kernel":
        lexicon: Lexicon = _load_kernel_lexicon(connection, version, recipe)
    else:
        scores, weights = repository.get_term_scores(connection, version), _load_context_weights(connection, version)
        context_weights = np.array([weights[feature] for feature in counts.features]) if weights else None
        lexicon = Lexicon(recipe, counts, [], [], np.array([scores[term] for term in counts.terms]), context_weights)
    return replace(
        lexicon,
        counts=counts,
        seeds=repository.list_seeds(connection, version),
        rounds=repository.list_rounds(connection, version),
        evidence=_load_evidence(connection, version) if with_evidence else None,
        decisions=repository.list_decisions(connection, version),
    )


def load_lexicon_for_prediction(connection: Connection, version: Version) -> Lexicon:
    """Read only what prediction needs. Only a mixture needs the count matrix, which is otherwise left empty."""
    if (recipe := BootstrapRecipe(**version.parameters)).method == "kernel":
        return _load_kernel_lexicon(connection, version, recipe)
    weights = _load_context_weights(connection, version)
    if not weights:
        return load_lexicon(connection, version)
    scores = repository.get_term_scores(connection, version)
    terms, features = sorted(scores), sorted(weights)
    return Lexicon(
        recipe=recipe,
        counts=Counts(terms, features, scipy.sparse.csr_array((len(terms), len(features)))),
        seeds=[],
        rounds=[],
        scores=np.array([scores[term] for term in terms]),
        context_weights=np.array([weights[feature] for feature in features]),
    )


def _load_kernel_lexicon(connection: Connection, version: Version, recipe: BootstrapRecipe) -> KernelLexicon:
    terms, scores, totals, class_indices = zip(*sorted(repository.list_term_rows(connection, version)), strict=True)
    table = TermTable(list(terms), np.array(totals), np.array(class_indices))
    senses = sorted(map(Sense._make, repository.list_sense_rows(connection, version)))
    return KernelLexicon(recipe, Counts.create_empty(), [], [], np.array(scores), None, table=table, senses=senses)


def _load_context_weights(connection: Connection, version: Version) -> dict[Feature, float]:
    rows = repository.list_context_weights(connection, version)
    return {Feature(role, relation, other): weight for role, relation, other, weight in rows}


def _load_evidence(connection: Connection, version: Version) -> Evidence:
    clue_arrays, strength_arrays, contribution_arrays = zip(
        *repository.list_evidence_arrays(connection, version), strict=True
    )
    clue_index, offsets = decode_arrays(clue_arrays)
    strength, _ = decode_arrays(strength_arrays, "float8")
    contribution, _ = decode_arrays(contribution_arrays, "float8")
    return Evidence(repository.list_clues(connection, version), offsets, clue_index, strength, contribution)
