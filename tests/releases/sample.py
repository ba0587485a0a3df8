"""Create a release's sample: `python -m tests.releases.sample VERSION` writes `tests/releases/VERSION`.

Only the documented interface is used, so the same queries run against every later release.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import eventdb
from tests import samples

RELEASES_DIRECTORY = Path(__file__).parent
DOCS_DIRECTORY = RELEASES_DIRECTORY.parents[1] / "docs"
PROBE_TEXT = "The pilot was on board the ship. A doctor witnessed the sudden riot and fired a rusty musket."

# Each query names its columns, so a view that gains columns still gives the same rows.
QUERIES = {
    "documents": """SELECT name, revision, is_current, text, metadata, label_source, encode(sha256, 'hex')
                    FROM documents""",
    "annotations": """SELECT d.name, d.revision, a.start_char, a.end_char, a.class
                      FROM annotations a JOIN documents d ON d.id = a.document_id""",
    "tokens": "SELECT corpus, document, sentence, token, start_char, text, lemma, pos, tag, head, relation FROM tokens",
    "triples": "SELECT corpus, term, role, relation, other, count FROM triples",
    "events": """SELECT mention_id, model, version, corpus, document, start_char, end_char, text, lemma, pos, class,
                        score, sentence, subject, object, metadata FROM events""",
    "seed_history": """SELECT model, version, round, term, label, score, source, dropped_round, pulled_by
                       FROM seed_history""",
    "seed_decisions": "SELECT model, version, term, label, decision, decided_by FROM seed_decisions",
    "term_scores": "SELECT model, version, term, label, score, count, seed_round FROM term_scores",
    "selections": "SELECT model, version, task, feature, selected, reason, covered_by, total, positive FROM selections",
    "feature_tree": "SELECT model, version, task, feature, parent FROM feature_tree",
    "feature_weights": "SELECT model, version, task, feature, weight, selected FROM feature_weights",
    "provenance": "SELECT model, version, fingerprint, role, corpora, documents, parents, parameters FROM provenance",
    "evaluations": "SELECT name, corpora, documents_sha256, parameters, figures FROM evaluations",
}


def populate_database(db):
    """Store at least one row of every kind that a release can store."""
    db.load(samples.generate_corpus(), corpus="text")
    db.load(samples.generate_corpus(16, seed=1, labelled=True), corpus="gold")
    db.load(samples.generate_corpus(4, seed=2, labelled=True), corpus="heldout")
    db.corpora.subset("year2000", corpus="text", where={"year": "2000"})
    seeds = {"positive": samples.POSITIVE, "negative": samples.NEGATIVE, "add_positive": 2, "add_negative": 3}
    db.bootstrap("mixture", corpus="text", recipe="creswell2006", rounds=3, validate="heldout", **seeds)
    db.bootstrap("nouns", corpus="text", rounds=3, **seeds)
    db.bootstrap("weapons", corpus="year2000", positive=samples.WEAPONS[:4], label="WEAPON", compounds=True, rounds=2)
    db.seeds.revise("nouns", accept=["parade"], reject=["robbery"], by="analyst")
    db.train("jeong", corpus="gold", recipe="jeong2013")
    db.train("events", corpus="gold", lexicon="nouns@2")
    db.tag(corpus="text", model="events")
    db.tag(corpus="text", model="nouns@2")
    db.tag(corpus="year2000", model="jeong", threshold=0.6)
    db.evaluate("events", corpus="heldout")
    db.crossval(corpus="gold", recipe="jeong2013", folds=2)
    # A second revision of a pinned and tagged document, which appends negative counts.
    db.load([eventdb.Document("s0-1", PROBE_TEXT, metadata={"year": "2001", "date": "2001-05-07"})], corpus="text")


def describe_tables(db):
    """Return the row count and an order-independent hash of each query's result."""
    statement = "SELECT count(*) AS row_count, md5(string_agg(md5(r::text), '' ORDER BY md5(r::text))) FROM ({}) r"
    return {name: db.sql(statement.format(query))[0] for name, query in QUERIES.items()}


def describe_version(tagger):
    """Return a version's fingerprint and the events that it finds in `PROBE_TEXT`."""
    events = [[event.start, event.end, event.label, round(event.score, 3)] for event in tagger(PROBE_TEXT)]
    return {"fingerprint": tagger.version.fingerprint, "events": events}


def save_sample(db, output_directory):
    """Write a backup, a bundle of each version, the runnable docs, and the expected results."""
    output_directory.mkdir()
    db.db.backup(output_directory / "database.dump")
    references = [f"{row['name']}@{row['version']}" for row in db.models.list()]
    for reference in references:
        db.models.export(reference, output_directory / f"{reference}.eventdb")
    for page in ("tutorial.md", "python.md"):
        shutil.copyfile(DOCS_DIRECTORY / page, output_directory / page)
    versions = {reference: describe_version(db.tagger(reference)) for reference in references}
    expected = {"tables": describe_tables(db), "versions": versions}
    (output_directory / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


def main():
    with tempfile.TemporaryDirectory() as home:
        db = eventdb.connect(home=home)
        try:
            populate_database(db)
            save_sample(db, RELEASES_DIRECTORY / sys.argv[1])
        finally:
            db.db.stop()


if __name__ == "__main__":
    main()
