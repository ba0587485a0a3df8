"""The data that bootstrapping learns from: pinned as snapshots, read as counts, and matched with the seeds."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.resources import files
from typing import TypeAlias

import numpy as np
from sqlalchemy import Connection

from eventdb import progress
from eventdb.arrays import Ints
from eventdb.corpus.counts import list_counted_terms, read_counts
from eventdb.corpus.parses import batch_document_ids, read_parse
from eventdb.corpus.records import CorpusRecord, SnapshotRecord, WordFilter
from eventdb.corpus.repository import get_shared_parser, require_sentences
from eventdb.corpus.revisions import read_documents
from eventdb.corpus.snapshots import (
    get_or_create_snapshot,
    list_current_segment_ids,
    list_pinned_document_ids,
    list_pinned_gold_ids,
)
from eventdb.errors import InputError
from eventdb.formats.words import read_words
from eventdb.models.base import TrainingSpec
from eventdb.models.lexicon.evaluator import LabelledNouns
from eventdb.models.lexicon.kernel.corpus_vectors import CorpusVectors
from eventdb.models.lexicon.kernel.dataset import KernelData, get_or_create_vectors
from eventdb.models.lexicon.kernel.seeds import resolve_word
from eventdb.models.lexicon.pretrained import load_vocabulary
from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.models.lexicon.seeds import list_seed_spellings, require_disjoint_seeds, singularize_word
from eventdb.models.lexicon.vectors import TermFeatures, get_dimension_count
from eventdb.names import STARTER
from eventdb.parsing.languages.english.dictionary import is_dictionary_word
from eventdb.parsing.triples import Counts, find_terms
from eventdb.provenance.inputs import CANDIDATES_ROLE, TRAINING_ROLE, VersionInput, VersionInputs
from eventdb.remedies import Option, Remedy

logger = logging.getLogger(__name__)

MIN_TRIPLE_COUNT = 30
_MAX_LISTED_SEEDS = 12


@dataclass(frozen=True)
class BootstrapData:
    """The counts of a corpus, with values derived from them cached.

    Attributes:
        counts: The thresholded triple counts.
        token_count: The size of the corpus.
        candidate_terms: The only terms that may become seeds, or `None` for no restriction.
        preferred_negatives: In a reproduction, the negatives that were first sampled. They win near ties.
    """

    counts: Counts
    token_count: int
    candidate_terms: Collection[str] | None = None
    preferred_negatives: Collection[str] = ()
    _feature_cache: dict[tuple[float, ...], TermFeatures] = field(default_factory=dict)

    @cached_property
    def row_by_term(self) -> dict[str, int]:
        """The row of each term in the count matrix."""
        return {term: row for row, term in enumerate(self.counts.terms)}

    @cached_property
    def term_totals(self) -> Ints:
        """The triple count of each term."""
        return np.asarray(self.counts.matrix.sum(axis=1))

    @property
    def triple_count(self) -> int:
        """The sum of the counts."""
        return int(self.term_totals.sum())

    def get_frequency(self, term: str) -> int:
        """Return the triple count of `term`, or 0 if the corpus lacks it."""
        return int(self.term_totals[self.row_by_term[term]]) if term in self.row_by_term else 0

    def get_term_features(self, recipe: BootstrapRecipe) -> TermFeatures:
        """Return the features for `recipe`, computed once for each setting of the parameters that affect them."""
        cache_key = get_dimension_count(recipe), recipe.suffix_weight, recipe.wordnet, recipe.wordnet_weight
        if cache_key not in self._feature_cache:
            with progress.start_task("Reducing the vectors"):
                self._feature_cache[cache_key] = TermFeatures(self.counts, recipe)
        return self._feature_cache[cache_key]


TrainingData: TypeAlias = BootstrapData | KernelData


def create_training_spec(
    connection: Connection, recipe: BootstrapRecipe, corpora_by_role: Mapping[str, Sequence[CorpusRecord]]
) -> TrainingSpec:
    """Pin one snapshot of the corpora in each role. Only the training snapshot has counts. This commits."""
    parser = get_shared_parser(corpora_by_role[TRAINING_ROLE])
    # Listing segments commits, so it precedes the creation of any snapshot.
    segment_ids_by_role = {
        role: list_current_segment_ids(connection, corpora, recipe.term_kinds)
        if role == TRAINING_ROLE
        else list_current_segment_ids(connection, list(map(require_sentences, corpora)))
        for role, corpora in corpora_by_role.items()
    }
    inputs = []
    for role, corpora in corpora_by_role.items():
        if role == TRAINING_ROLE:
            snapshot = _pin_training_counts(connection, recipe, corpora, segment_ids_by_role[role])
        else:
            snapshot = get_or_create_snapshot(connection, corpora, segment_ids_by_role[role])
        inputs.append(VersionInput(role, snapshot))
    return TrainingSpec(recipe.to_json(), VersionInputs(inputs), parser)


def read_dataset(connection: Connection, spec: TrainingSpec, counts: Counts | None = None) -> TrainingData:
    """Read the data that `spec` pins. `counts` replaces the stored counts and vectors of the training snapshot."""
    snapshot, recipe = spec.inputs.training_snapshot, BootstrapRecipe(**spec.parameters)
    candidate_terms = None
    if candidate_snapshot := spec.inputs.find_snapshot(CANDIDATES_ROLE):
        candidate_terms = _read_terms(connection, candidate_snapshot, recipe)
    if recipe.method != "kernel":
        return BootstrapData(counts or read_counts(connection, snapshot), snapshot.tokens, candidate_terms)
    vocabulary = load_vocabulary(recipe.vocabulary)
    if counts:
        vectors = CorpusVectors.from_counts(counts, vocabulary)
    else:
        vectors = get_or_create_vectors(connection, snapshot, recipe.vocabulary)
    return KernelData(vectors, vocabulary, snapshot.tokens, candidate_terms)


def read_labelled_nouns(
    connection: Connection, snapshot: SnapshotRecord, recipe: BootstrapRecipe, data: TrainingData
) -> LabelledNouns:
    """Return the nouns of the gold documents in `snapshot`. Raises `InputError` if none belongs to the class."""
    documents, parse = read_documents(connection, list_pinned_gold_ids(connection, snapshot))
    nouns = LabelledNouns.from_documents(documents, parse, recipe, {*data.row_by_term, *recipe.list_given_terms()})
    if not nouns.is_event.any():
        raise InputError(
            f"No noun of {', '.join(snapshot.corpora)} is labelled {' or '.join(recipe.labels)}.",
            Remedy("Use another corpus."),
        )
    return nouns


def resolve_seeds(data: TrainingData, recipe: BootstrapRecipe) -> BootstrapRecipe:
    """Return `recipe` with the default seed lists filled in, and each seed spelled as a term of `data`.

    Raises:
        InputError: The corpus is too small or, unless the method is `kernel`, lacks every seed of a list or a term that
            has a decision.
    """
    if (triple_count := data.triple_count) < MIN_TRIPLE_COUNT:
        raise InputError(
            f"The corpus is too small: its {data.token_count:,} tokens give {triple_count} repeated contexts, and "
            f"the minimum is {MIN_TRIPLE_COUNT}.",
            Remedy("Load more text, ideally over a million words, or try ", Option("corpus", STARTER), "."),
        )
    positive, negative = _get_seed_lists(recipe)
    if isinstance(data, KernelData):
        return _resolve_kernel_seeds(data, recipe.override_parameters(positive=positive, negative=negative))
    frequencies = dict(zip(data.counts.terms, data.term_totals.tolist(), strict=True))
    seed_lists = {
        name: sorted({singularize_word(word, frequencies) for word in words})
        for name, words in (("positive", positive), ("negative", negative))
    }
    require_disjoint_seeds(*seed_lists.values())
    if unknown_terms := [term for term, _ in recipe.accepted + recipe.rejected if term not in frequencies]:
        raise InputError(
            f"The corpus has no term {', '.join(unknown_terms)} to accept or reject.",
            Remedy("Remove it from the recipe."),
        )
    for name, seeds in seed_lists.items():
        _report_missing_seeds(name, seeds, frequencies)
    return recipe.override_parameters(**seed_lists)


def _resolve_kernel_seeds(data: KernelData, recipe: BootstrapRecipe) -> BootstrapRecipe:
    def resolve_words(words: Sequence[str]) -> list[str]:
        return sorted({resolve_word(word, recipe, data.vocabulary, data.get_frequency) for word in words})

    resolved = recipe.override_parameters(
        positive=resolve_words(recipe.positive),
        negative=resolve_words(recipe.negative),
        classes=[(label, resolve_words(words)) for label, words in recipe.classes],
    )
    for seed_list in resolved.list_seed_lists()[:-1]:
        require_disjoint_seeds(seed_list.terms, resolved.negative)
    if unknown_words := [
        term for term in resolved.list_given_terms() if term.isalpha() and not data.get_frequency(term)
    ]:
        logger.warning(
            "Neither the corpus nor the pretrained vocabulary has these words, so they match by spelling and "
            "suggest no others: %s. Check their spelling.",
            _format_seeds(unknown_words),
        )
    return resolved


def _pin_training_counts(
    connection: Connection, recipe: BootstrapRecipe, corpora: Sequence[CorpusRecord], segment_ids: list[int]
) -> SnapshotRecord:
    """Return the snapshot with the counts that `recipe` may learn from, and log how many terms it omits."""
    word_filter = None
    if recipe.min_document_count > 1 and any(corpus.kind != "counts" for corpus in corpora):
        words = [*recipe.list_given_terms(), *(word for words in _get_seed_lists(recipe) for word in words)]
        if recipe.method == "kernel":  # A seed that has a pretrained vector does not need the corpus's contexts.
            known_terms = load_vocabulary(recipe.vocabulary).row_by_term.keys()
            words = [word for word in words if known_terms.isdisjoint(list_seed_spellings(word))]
        seeds = {spelling for word in words for spelling in list_seed_spellings(word)}
        # Only the seeds that the filter could remove, so that most seed lists share one snapshot.
        seeds = {seed for seed in seeds if not all(map(is_dictionary_word, seed.split(" ")))}
        word_filter = WordFilter(
            min_document_count=recipe.min_document_count,
            retained_terms=list_counted_terms(connection, segment_ids, seeds),
        )
    snapshot = get_or_create_snapshot(connection, corpora, segment_ids, recipe.compute_min_feature_count, word_filter)
    if snapshot.word_filter and (omitted_term_count := snapshot.word_filter["omitted_term_count"]):
        logger.warning(
            "Terms left out for privacy: %s. They, or all of their contexts, have a word that WordNet lacks and that "
            "fewer than %d documents have. min_document_count=1 keeps them.",
            *(f"{omitted_term_count:,}", recipe.min_document_count),
        )
    return snapshot


def _get_seed_lists(recipe: BootstrapRecipe) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the positive and the negative seeds of `recipe`, with the built-in lists as defaults."""
    if recipe.positive or recipe.classes:
        return recipe.positive, recipe.negative
    positive, negative = _read_built_in_seeds("events"), _read_built_in_seeds("nonevents")
    if recipe.method == "kernel":
        positive += _read_built_in_seeds("frequent-events")
        negative += _read_built_in_seeds("frequent-nonevents")
    return tuple(set(positive) - set(recipe.negative)), recipe.negative or negative


def _report_missing_seeds(list_name: str, seeds: list[str], terms: Collection[str]) -> None:
    missing_seeds = [seed for seed in seeds if seed not in terms]
    if not missing_seeds:
        return
    listing = _format_seeds(missing_seeds)
    if missing_seeds == seeds:
        raise InputError(
            f"The corpus has none of the {list_name} seeds often enough to learn from ({listing}).",
            Remedy(
                "Seeds must be common nouns, unless you add ",
                Option("compounds", True),
                " or ",
                Option("proper_nouns", True),
                ". Choose other seeds, or load more text.",
            ),
        )
    logger.warning(
        "%d of %d %s seeds are too rare in the corpus, and are ignored: %s. Load more text to include them.",
        *(len(missing_seeds), len(seeds), list_name, listing),
    )


def _format_seeds(seeds: list[str]) -> str:
    return ", ".join(seeds[:_MAX_LISTED_SEEDS]) + (", ..." if len(seeds) > _MAX_LISTED_SEEDS else "")


def _read_built_in_seeds(list_name: str) -> tuple[str, ...]:
    return read_words(files("eventdb.data").joinpath(f"{list_name}.txt").read_text(encoding="utf-8").splitlines())


def _read_terms(connection: Connection, snapshot: SnapshotRecord, recipe: BootstrapRecipe) -> set[str]:
    batches = batch_document_ids(connection, list_pinned_document_ids(connection, snapshot))
    parses = (read_parse(connection, document_ids) for document_ids in batches)
    return {term for parse in parses for kind in recipe.term_kinds for term in find_terms(parse, kind).terms}
