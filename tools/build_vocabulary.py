"""Build the pretrained vocabulary in eventdb/data, which includes the corpus `starter`. See docs/starter.md.

python tools/build_vocabulary.py DATA/wikipedia NAME

It needs PyTorch and `transformers`. Stored versions name the file that they used, so a released file is never replaced.
"""

import sys
from collections import defaultdict

import numpy as np
import scipy
from numpy.typing import NDArray

import eventdb
from eventdb.client import Database
from eventdb.corpus.counts import read_counts
from eventdb.corpus.repository import get_corpus
from eventdb.corpus.snapshots import (
    SnapshotDescription,
    describe_snapshot,
    get_or_create_snapshot,
    list_current_segment_ids,
)
from eventdb.downloads import get_pipeline_directory, get_wordnet_directory
from eventdb.models.lexicon.archives import write_archive
from eventdb.models.lexicon.kernel.corpus_vectors import gather_rows
from eventdb.models.lexicon.pretrained import (
    DEPENDENCY_COLUMNS,
    MEANING_COLUMNS,
    get_vocabulary_path,
    quantize_vectors,
)
from eventdb.models.lexicon.seeds import list_seed_spellings
from eventdb.models.lexicon.vectors import (
    compute_embedding,
    compute_sense_shares,
    extract_wordnet_classes,
    vectorize_features,
)
from eventdb.names import VERB_PREFIX, is_verb
from eventdb.parsing.languages.english.casing import get_usual_forms
from eventdb.parsing.languages.english.wordnet import get_wordnet, open_nltk_reader
from eventdb.parsing.triples import Counts

CORPUS = "wikipedia"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MIN_FEATURE_COUNT = 110
MIN_DICTIONARY_TERM_COUNT = 8
MIN_OTHER_TERM_COUNT = 40
SOURCE_WEIGHTS = (1.0, 0.9, 0.7)  # Word vectors, contexts and the encoder.
NEIGHBOUR_COUNT = 20
NEIGHBOUR_WEIGHT = 0.7
ACTION_CATEGORIES = ("act", "event", "process", "state", "communication", "cognition", "phenomenon", "feeling")
MIN_DERIVATION_SIMILARITY = 0.2

Vectors = NDArray[np.float32]


def count_terms(db: Database) -> tuple[Counts, SnapshotDescription]:
    """Return the counts of the frequent nouns and verbs of `CORPUS`."""
    with db.connection() as connection:
        corpora = [get_corpus(connection, CORPUS)]
        segment_ids = list_current_segment_ids(connection, corpora, ["common", "verb"])
        snapshot = get_or_create_snapshot(connection, corpora, segment_ids, lambda _: MIN_FEATURE_COUNT)
        counts = read_counts(connection, snapshot)
    rows = np.flatnonzero(list(map(is_included, counts.terms, counts.matrix.sum(axis=1))))
    columns = np.flatnonzero(counts.matrix[rows].sum(axis=0) >= MIN_FEATURE_COUNT)
    matrix = counts.matrix[rows][:, columns]
    matrix.sort_indices()
    used_rows = np.flatnonzero(matrix.sum(axis=1))
    terms, features = [counts.terms[row] for row in rows[used_rows]], [counts.features[column] for column in columns]
    return Counts(terms, features, matrix[used_rows]), describe_snapshot(snapshot)


def add_uncounted_nouns(counts: Counts) -> Counts:
    """Return `counts` with an empty row for each frequent noun that the parser takes for a name, like "marijuana"."""
    wordnet, counted_terms = get_wordnet(), set(counts.terms)
    nouns = [
        word
        for word, form in get_usual_forms().items()
        if form == word and len(word) > 2 and counted_terms.isdisjoint(list_seed_spellings(word))
        if wordnet.get_senses(word, "n") and not any(wordnet.get_senses(word, pos) for pos in "var")
        if not word.endswith(("ing", "ed")) and not wordnet.get_senses(word.removesuffix("s"), "v")
    ]
    terms, row_by_term = sorted([*counts.terms, *nouns]), {term: row for row, term in enumerate(counts.terms)}
    matrix = gather_rows(counts.matrix, np.array([row_by_term.get(term, -1) for term in terms]))
    return Counts(terms, counts.features, matrix.astype(np.int32))


def is_included(term: str, count: int) -> bool:
    """Return whether `term` is frequent enough. A rare word that WordNet lacks is usually a mistagged name."""
    word = term.removeprefix(VERB_PREFIX)
    if not (word.isascii() and word.replace("-", "").replace(" ", "").isalpha()):
        return False
    has_sense = bool(get_wordnet().get_senses(word, "v" if is_verb(term) else "n"))
    return count >= (MIN_DICTIONARY_TERM_COUNT if has_sense else MIN_OTHER_TERM_COUNT)


def list_inflections(db: Database, terms: list[str]) -> dict[str, list[str]]:
    """Return the inflected forms of each of `terms` that the parser found."""
    known_terms, forms_by_term = set(terms), defaultdict(list)
    query = """SELECT DISTINCT form, lemma, pos FROM words
               WHERE form ~ '^[a-z]+$' AND form <> lemma AND pos IN ('NOUN', 'VERB') ORDER BY 1, 2, 3"""
    for row in db.sql(query):
        if (term := VERB_PREFIX * (row["pos"] == "VERB") + row["lemma"]) in known_terms:
            forms_by_term[term].append(row["form"])
    return forms_by_term


def read_word_vectors(terms: list[str], forms_by_term: dict[str, list[str]]) -> Vectors:
    """Return the mean of each term's forms in `en_core_web_lg`, which tells a verb from a noun. It is 0 if unknown."""
    from spacy.vocab import Vocab

    vocab = Vocab().from_disk(get_pipeline_directory("en_core_web_lg") / "vocab")
    vectors = np.zeros((len(terms), vocab.vectors_length), np.float32)
    for row, term in enumerate(terms):
        for form in (term.removeprefix(VERB_PREFIX), *forms_by_term.get(term, ())):
            if vocab.has_vector(form):
                vectors[row] += normalize_rows(vocab.get_vector(form)[None])[0]
    return vectors


def encode_terms(terms: list[str]) -> Vectors:
    """Return the embedding of each of `terms` by `ENCODER`."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    model = AutoModel.from_pretrained(ENCODER).eval()
    token_ids = AutoTokenizer.from_pretrained(ENCODER)(terms)["input_ids"]
    lengths = np.array(list(map(len, token_ids)))
    vectors = np.empty((len(terms), model.config.hidden_size), np.float32)
    with torch.inference_mode():
        for length in np.unique(lengths):  # Batches of one length need no padding.
            rows = np.flatnonzero(lengths == length)
            for batch in np.array_split(rows, len(rows) // 256 + 1):
                vectors[batch] = model(torch.tensor([token_ids[row] for row in batch])).last_hidden_state.mean(1)
    return vectors


def normalize_rows(vectors: Vectors) -> Vectors:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def whiten_vectors(vectors: Vectors, dimension_count: int, verb_mask: NDArray[np.bool_]) -> Vectors:
    """Return the leading principal components with equal variances. Nouns and verbs are centred separately."""
    vectors = normalize_rows(vectors)
    for mask in (verb_mask, ~verb_mask):
        vectors[mask] -= vectors[mask].mean(axis=0)
    variances, basis = np.linalg.eigh(vectors.T @ vectors)
    return normalize_rows(vectors @ (basis / np.sqrt(np.abs(variances)))[:, : -dimension_count - 1 : -1])


def whiten_and_impute(vectors: Vectors, predictors: Vectors, verb_mask: NDArray[np.bool_]) -> Vectors:
    """Return the whitened `vectors`, with each zero row predicted from `predictors` by least squares."""
    is_known, result = vectors.any(axis=1), np.empty_like(vectors)
    result[is_known] = whiten_vectors(vectors[is_known], vectors.shape[1], verb_mask[is_known])
    result[~is_known] = predictors[~is_known] @ np.linalg.lstsq(predictors[is_known], result[is_known])[0]
    return result


def average_neighbours(vectors: Vectors) -> Vectors:
    """Return the weighted mean of each vector's nearest neighbours, which has less noise than the vector."""
    means = np.empty_like(vectors)
    for rows in np.array_split(np.arange(len(vectors)), len(vectors) // 1000 + 1):
        similarities = vectors[rows] @ vectors.T
        similarities[np.arange(len(rows)), rows] = -1
        neighbours = np.argpartition(-similarities, NEIGHBOUR_COUNT, axis=1)[:, :NEIGHBOUR_COUNT]
        weights = np.take_along_axis(similarities, neighbours, axis=1) ** 3
        means[rows] = np.einsum("tn,tnd->td", weights / weights.sum(axis=1, keepdims=True), vectors[neighbours])
    return means


def combine_vectors(counts: Counts, word_vectors: Vectors, encodings: Vectors) -> Vectors:
    """Return `MEANING_COLUMNS` and `DEPENDENCY_COLUMNS`."""
    verb_mask = np.array(list(map(is_verb, counts.terms)))
    is_counted = counts.matrix.sum(axis=1) > 0
    context_vectors = np.zeros((len(counts.terms), 300), np.float32)
    context_vectors[is_counted] = compute_embedding(counts.matrix[is_counted], context_vectors.shape[1]).vectors
    encodings = whiten_vectors(encodings, 300, verb_mask)
    # Phrasal verbs have no word vector, and a few nouns no contexts. Each is predicted from the other sources.
    words = whiten_and_impute(word_vectors, np.hstack([context_vectors, encodings]), verb_mask)
    contexts = whiten_and_impute(context_vectors, np.hstack([words, encodings]), verb_mask)
    sources = [weight * vectors for weight, vectors in zip(SOURCE_WEIGHTS, (words, contexts, encodings), strict=True)]
    meanings = whiten_vectors(np.hstack(sources), MEANING_COLUMNS.stop, verb_mask)
    meanings = whiten_vectors(meanings + NEIGHBOUR_WEIGHT * average_neighbours(meanings), meanings.shape[1], verb_mask)
    dependencies = np.zeros((len(meanings), DEPENDENCY_COLUMNS.stop - DEPENDENCY_COLUMNS.start), np.float32)
    dependencies[is_counted] = compute_embedding(counts.matrix[is_counted], dependencies.shape[1]).vectors
    return np.hstack([meanings, dependencies])


def list_derivations(terms: list[str], meanings: Vectors) -> list[tuple[str, str]]:
    """Return the pairs of a noun of action and its verb in WordNet, except those that only a rare sense relates."""
    reader, row_by_term = open_nltk_reader(get_wordnet_directory()), {term: row for row, term in enumerate(terms)}
    pairs = set()
    for noun in (term for term in terms if not is_verb(term)):
        for sense in reader.lemmas(noun, "n"):
            if sense.synset().lexname().removeprefix("noun.") in ACTION_CATEGORIES:
                verbs = (lemma for lemma in sense.derivationally_related_forms() if lemma.synset().pos() == "v")
                pairs.update((noun, VERB_PREFIX + verb.name().replace("_", " ")) for verb in verbs)
    return sorted(
        (noun, verb)
        for noun, verb in pairs
        if verb in row_by_term
        and meanings[row_by_term[noun]] @ meanings[row_by_term[verb]] >= MIN_DERIVATION_SIMILARITY
    )


def write_vocabulary(
    name: str, counts: Counts, description: SnapshotDescription, vectors: Vectors, forms_by_term: dict[str, list[str]]
) -> None:
    wordnet = vectorize_features("wordnet", map(extract_wordnet_classes, counts.terms), 100)
    percentages = scipy.sparse.csr_array(wordnet.matrix.rint(), dtype=np.uint8)
    percentages.data[percentages.data < 5] = 0
    percentages.eliminate_zeros()
    shared_columns = np.flatnonzero((percentages > 0).sum(axis=0) > 1)
    percentages = percentages[:, shared_columns]
    percentages.sort_indices()
    totals = counts.matrix.sum(axis=1)
    # A form of several verbs, such as "found", goes to the most frequent.
    verbs = [counts.terms[row] for row in np.argsort(totals, kind="stable") if is_verb(counts.terms[row])]
    parts = {
        "description": description,
        "terms": counts.terms,
        "features": counts.features,
        "repeated_counts": counts.matrix.multiply(counts.matrix > 1).astype(np.int32).sorted_indices(),
        "single_counts": (counts.matrix == 1).astype(np.int8).sorted_indices(),
        "totals": totals,
        "ambiguities": np.array(
            [scipy.stats.entropy([*compute_sense_shares(term).values()] or [1]) for term in counts.terms], np.float16
        ),
        "vectors": quantize_vectors(vectors),
        "wordnet_names": [wordnet.names[column] for column in shared_columns],
        "wordnet_classes": percentages,
        "derivations": list_derivations(counts.terms, vectors[:, MEANING_COLUMNS]),
        "inflections": {form: verb for verb in verbs for form in forms_by_term.get(verb, ())},
    }
    path = get_vocabulary_path(name)
    write_archive(path, parts, compress=True)
    print(f"{path.name}: {len(counts.terms):,} terms, {path.stat().st_size / 1e6:.1f} MB")


def main(input_path: str, name: str) -> None:
    db = eventdb.connect()
    db.load(input_path, corpus=CORPUS)
    counts, description = count_terms(db)
    counts = add_uncounted_nouns(counts)
    forms_by_term = list_inflections(db, counts.terms)
    vectors = combine_vectors(counts, read_word_vectors(counts.terms, forms_by_term), encode_terms(counts.terms))
    write_vocabulary(name, counts, description, vectors, forms_by_term)


if __name__ == "__main__":
    main(*sys.argv[1:])
