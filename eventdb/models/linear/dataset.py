"""The data that a recogniser learns from: pinned as snapshots, and read as examples and labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

import numpy as np
from sqlalchemy import Connection

from eventdb import progress
from eventdb.arrays import Ints, compute_offsets
from eventdb.corpus.parses import batch_document_ids
from eventdb.corpus.public_words import PublicWords
from eventdb.corpus.records import CorpusRecord
from eventdb.corpus.repository import get_shared_parser, require_sentences
from eventdb.corpus.revisions import read_documents
from eventdb.corpus.snapshots import get_or_create_snapshot, list_current_segment_ids, list_pinned_gold_ids
from eventdb.documents import Document
from eventdb.errors import UsageError
from eventdb.models.base import TrainingSpec
from eventdb.models.lexicon.storage import load_lexicon
from eventdb.models.linear.examples import Examples, Labels
from eventdb.models.linear.privacy import find_public_words
from eventdb.models.linear.recipe import TrainRecipe
from eventdb.models.linear.vectors import TermVectors, compute_term_vectors
from eventdb.models.privacy import may_have_private_words
from eventdb.parsing.parse import Parse
from eventdb.parsing.spans import DEFAULT_CLASS
from eventdb.provenance.inputs import TRAINING_ROLE, VersionInput, VersionInputs
from eventdb.provenance.versions import Version
from eventdb.remedies import Option, Remedy

LEXICON_PARENT_ROLE = "lexicon"

_TOKENS_PER_BATCH = 40_000


@dataclass(frozen=True)
class Dataset:
    """The gold documents of a `TrainingSpec`, with their database ids, features and labels."""

    recipe: TrainRecipe
    document_ids: list[int]
    documents: Sequence[Document]
    examples: Examples
    labels: Labels

    @property
    def document_index(self) -> Ints:
        """The index in `documents` of each row's token."""
        return self.examples.parse.document_index[self.examples.tokens]


def create_training_spec(
    connection: Connection,
    recipe: TrainRecipe,
    corpora: Sequence[CorpusRecord],
    corpus_weights: Mapping[str, float],
    lexicon: Version | None,
) -> TrainingSpec:
    """Pin one snapshot of each corpus, ordered by content hash. This commits.

    Args:
        connection: The database connection.
        recipe: The parameters, without `weights`.
        corpora: The labelled corpora.
        corpus_weights: Sample weights by corpus name. The default is 1.
        lexicon: The parent lexicon, if the recipe needs one.

    Raises:
        InputError: A corpus has no gold labels.
        UsageError: A weight is invalid, or the corpora share documents or have different parsers.
    """
    corpus_names = [require_sentences(corpus).name for corpus in corpora]
    if recipe.weights:
        raise UsageError(
            "A recipe cannot set weights.", Remedy("Specify them by corpus name, with ", Option("weights"), ".")
        )
    # Listing segments commits, so it precedes the creation of any snapshot.
    segment_id_lists = [list_current_segment_ids(connection, [corpus]) for corpus in corpora]
    snapshots = [
        get_or_create_snapshot(connection, [corpus], segment_ids)
        for corpus, segment_ids in zip(corpora, segment_id_lists, strict=True)
    ]
    gold_ids = [document_id for snapshot in snapshots for document_id in list_pinned_gold_ids(connection, snapshot)]
    if len(gold_ids) > len(set(gold_ids)):
        raise UsageError(
            f"The corpora {', '.join(corpus_names)} share documents.", Remedy("Include each document only once.")
        )
    snapshots.sort(key=lambda snapshot: snapshot.documents_sha256)
    if corpus_weights:
        weights = [corpus_weights.get(snapshot.corpora[0], 1.0) for snapshot in snapshots]
        recipe = recipe.override_parameters(weights=weights)
    inputs = VersionInputs(VersionInput(TRAINING_ROLE, snapshot) for snapshot in snapshots)
    parents = {LEXICON_PARENT_ROLE: lexicon} if lexicon else {}
    return TrainingSpec(recipe.to_json(), inputs, get_shared_parser(corpora), parents)


def read_dataset(connection: Connection, spec: TrainingSpec, document_stride: int = 1) -> Dataset:
    """Read the gold documents of `spec`, or a sample of one in `document_stride`. They are ordered by content hash."""
    recipe = TrainRecipe(**spec.parameters)
    ids_by_corpus = [
        list_pinned_gold_ids(connection, snapshot)[::document_stride] for snapshot in spec.inputs.snapshots
    ]
    document_ids, corpus_sizes = list(chain.from_iterable(ids_by_corpus)), list(map(len, ids_by_corpus))
    documents, parses = [], []
    for batch_ids in batch_document_ids(connection, document_ids, _TOKENS_PER_BATCH):
        batch_documents, parse = read_documents(connection, batch_ids)
        documents += batch_documents
        parses.append(parse)
    for start, end in pairwise(compute_offsets(corpus_sizes)):
        _clear_placeholder_class(documents[start:end])
    public_words = None
    if recipe.min_document_count > 1:
        texts = [document.text for document in documents]
        public_words = find_public_words(Parse.concatenate(parses), texts, recipe.min_document_count)
    term_vectors = []
    if parent := spec.parents.get(LEXICON_PARENT_ROLE):
        with progress.start_task("Reducing the noun vectors"):
            term_vectors = _read_term_vectors(connection, parent, recipe, public_words)
    examples = Examples.from_parses(parses, recipe, term_vectors, public_words)
    document_weights = np.repeat(recipe.weights or [1.0] * len(corpus_sizes), corpus_sizes)
    labels = Labels.from_documents(documents, document_weights, examples, heads_only=recipe.heads_only)
    return Dataset(recipe, document_ids, documents, examples, labels)


def _read_term_vectors(
    connection: Connection, parent: Version, recipe: TrainRecipe, public_words: PublicWords | None
) -> list[TermVectors]:
    """Return the features from the lexicon `parent`. A term that may be private there must be in `public_words`."""
    lexicon = load_lexicon(connection, parent)
    if public_words is None:
        return compute_term_vectors(lexicon, recipe)
    if may_have_private_words(connection, parent, recipe.min_document_count):
        unfiltered_terms = lexicon.counts.terms
    else:
        unfiltered_terms = lexicon.recipe.list_given_terms()
    return compute_term_vectors(lexicon, recipe, {term for term in unfiltered_terms if not public_words.has_term(term)})


def _clear_placeholder_class(documents: Sequence[Document]) -> None:
    """Replace the label `DEFAULT_CLASS` with `None` in place, unless a document has it beside another class."""
    label_sets = [{event.label for event in document.events or ()} - {None} for document in documents]
    if any(labels > {DEFAULT_CLASS} for labels in label_sets):
        return
    for document in documents:
        document.events = [
            replace(event, label=None) if event.label == DEFAULT_CLASS else event for event in document.events or ()
        ]
