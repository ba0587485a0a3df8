"""Rebuild the bundles that ship in eventdb/data. See docs/starter.md.

python tools/build_starter.py DATA
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from starter_labels import label_events

import eventdb
from eventdb import Document
from eventdb.client import Database
from eventdb.corpus.counts import read_counts
from eventdb.corpus.snapshots import describe_snapshot, import_snapshot
from eventdb.formats.reader import read_inputs
from eventdb.formats.source import ReadOptions
from eventdb.models.bundles import get_built_in_bundle_path, open_bundle, write_bundle
from eventdb.models.lexicon.recipe import resolve_bootstrap_recipe
from eventdb.models.registry import LEXICON_FAMILY, get_family
from eventdb.models.storage import store_version
from eventdb.names import STARTER, STARTER_NOUNS
from eventdb.parsing.pipelines import parse_documents
from eventdb.parsing.triples import Counts
from eventdb.provenance.actors import get_local_actor
from eventdb.provenance.inputs import TRAINING_ROLE, VersionInput, VersionInputs
from eventdb.provenance.versions import Version
from eventdb.services.context import ServiceContext
from eventdb.services.lexicons import pin_lexicon_inputs

MIN_TERM_COUNT = 25
PUBLISHED_TEXT_PARAMETERS = {"min_document_count": 1}  # No word of the training text is private.
LEXICON_CORPUS = "wikipedia"
LEXICON_MODEL = "shipped-nouns"
LABELLED_CORPUS = "wikinews-model-labelled"


def prune_counts(counts: Counts, min_feature_count: int) -> Counts:
    """Return the frequent alphabetic terms of `counts`, with the features whose count among them is sufficient."""
    is_alphabetic = np.array([term.isascii() and term.replace("-", "").isalpha() for term in counts.terms])
    rows = np.flatnonzero(is_alphabetic & (counts.matrix.sum(axis=1) >= MIN_TERM_COUNT))
    columns = np.flatnonzero(counts.matrix[rows].sum(axis=0) >= min_feature_count)
    terms, features = [counts.terms[row] for row in rows], [counts.features[column] for column in columns]
    return Counts(terms, features, counts.matrix[rows][:, columns])


def build_lexicon(context: ServiceContext) -> Version:
    """Bootstrap the default recipe on the pruned counts of `LEXICON_CORPUS`."""
    connection, family = context.connection, get_family(LEXICON_FAMILY)
    recipe = resolve_bootstrap_recipe(
        "default", {"method": "linear", "features_per_million": 2.5, "listed_contexts": 5, **PUBLISHED_TEXT_PARAMETERS}
    )
    with context.record_run("bootstrap", model=LEXICON_MODEL, corpus=[LEXICON_CORPUS]) as run_id:
        spec = pin_lexicon_inputs(context, recipe, {TRAINING_ROLE: [LEXICON_CORPUS]})
        snapshot = spec.inputs.training_snapshot
        counts = prune_counts(read_counts(connection, snapshot), recipe.compute_min_feature_count(snapshot.tokens))
        pruned_snapshot = import_snapshot(connection, describe_snapshot(snapshot), counts)
        spec = replace(spec, inputs=VersionInputs([VersionInput(TRAINING_ROLE, pruned_snapshot)]))
        return store_version(connection, run_id, LEXICON_MODEL, family, spec, family.fit(connection, spec))


def build_recogniser(db: Database, data_directory: Path, lexicon: Version) -> Version:
    """Label Wikinews with a teacher trained on MEANTIME and ECB+, and train a recogniser on those labels."""
    teacher_corpora = ["meantime", "ecbplus"]
    for name in teacher_corpora:
        db.load(data_directory / f"{name}.jsonl", corpus=name)
    parameters = {"lexicon": lexicon, "token_vectors": False, **PUBLISHED_TEXT_PARAMETERS}
    teacher = db.train("starter-teacher", corpus=teacher_corpora, heads_only=True, **parameters)
    items = read_inputs([data_directory / "wikinews"], ReadOptions(), Counter())
    articles = [item for item in items if isinstance(item, Document)]
    events_by_article = label_events(parse_documents(articles), db.tagger(teacher).model, db.tagger(lexicon).model)
    labelled_articles = [
        replace(article, events=events) for article, events in zip(articles, events_by_article, strict=True)
    ]
    db.load(labelled_articles, corpus=LABELLED_CORPUS)
    return db.train(
        "shipped", corpus=LABELLED_CORPUS, select="chi2", feature_counts=[64_000], threshold=0.5, **parameters
    )


def export_built_in_model(db: Database, version: Version, name: str) -> None:
    """Write `version` to the package's data directory, as version 1 of the reserved `name`."""
    path = db.models.export(version, get_built_in_bundle_path(name))
    with open_bundle(path) as bundle:
        write_bundle(path, replace(bundle, version=replace(bundle.version, name=name, version=1)))
    print(f"{path.name}: {path.stat().st_size / 1e6:.1f} MB")


def main(data_directory: Path) -> None:
    db = eventdb.connect()
    db.load(data_directory / LEXICON_CORPUS, corpus=LEXICON_CORPUS)
    with db.connection() as connection:
        lexicon = build_lexicon(ServiceContext(connection, get_local_actor()))
    export_built_in_model(db, lexicon, STARTER_NOUNS)
    export_built_in_model(db, build_recogniser(db, data_directory, lexicon), STARTER)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
