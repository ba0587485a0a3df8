"""Each release's databases and bundles open, reproduce and tag as they did, and its documented examples run."""

import json

import pytest

import eventdb
from tests import samples
from tests.code_blocks import run_python_blocks, run_shell_blocks
from tests.releases.sample import RELEASES_DIRECTORY, describe_tables, describe_version

RELEASES = sorted(path.parent.name for path in RELEASES_DIRECTORY.glob("*/expected.json"))


@pytest.fixture(scope="module", params=RELEASES)
def release_directory(request):
    return RELEASES_DIRECTORY / request.param


@pytest.fixture(scope="module")
def expected(release_directory):
    return json.loads((release_directory / "expected.json").read_text())


@pytest.fixture(scope="module")
def restored_template(release_directory, template_factory):
    url = template_factory.create()
    db = eventdb.connect(url)
    db.db.restore(release_directory / "database.dump")
    db.db.migrate()
    return url


@pytest.fixture
def restored_db(database_factory, restored_template):
    return eventdb.connect(database_factory.create(restored_template))


def describe_versions(db, references):
    return {reference: describe_version(db.tagger(reference)) for reference in references}


def test_first_release_has_a_sample():
    assert "0.1.0" in RELEASES


def test_restored_rows_are_unchanged(restored_db, expected):
    assert describe_tables(restored_db) == expected["tables"]


def test_restored_versions_keep_fingerprints_and_tags(restored_db, expected):
    assert describe_versions(restored_db, expected["versions"]) == expected["versions"]


def test_restored_versions_reproduce(restored_db, expected):
    for reference in expected["versions"]:
        checks = restored_db.models.reproduce(reference).checks
        assert {check["result"] for check in checks} == {"same"}, f"{reference}: {checks}"


def test_restored_mentions_are_explained(restored_db):
    sql = "SELECT DISTINCT ON (model) mention_id, ln(score / (1 - score)) AS log_odds FROM events ORDER BY model, score"
    mentions = restored_db.sql(sql)
    assert len(mentions) == 3
    for mention in mentions:
        assert restored_db.explain(mention=mention["mention_id"]).score == pytest.approx(mention["log_odds"], abs=1e-3)


def test_reloaded_documents_are_unchanged(restored_db):
    report = restored_db.load(samples.generate_corpus(16, seed=1, labelled=True), corpus="gold")
    assert report.unchanged == 16


def test_rebuilt_versions_have_the_released_fingerprints(restored_db, expected):
    rebuilt_versions = {
        "jeong@1": restored_db.train("jeong", corpus="gold", recipe="jeong2013", min_document_count=1),
        "events@1": restored_db.train("events", corpus="gold", lexicon="nouns@2", min_document_count=1),
        "nouns@2": restored_db.seeds.revise("nouns@1", accept=["parade"], reject=["robbery"]),
    }
    for reference, version in rebuilt_versions.items():
        assert version.fingerprint == expected["versions"][reference]["fingerprint"], reference


def test_rebuilt_lexicons_have_the_released_fingerprints(empty_db, expected):
    empty_db.load(samples.generate_corpus(), corpus="text")
    empty_db.load(samples.generate_corpus(4, seed=2, labelled=True), corpus="heldout")
    parameters = {"positive": samples.POSITIVE, "negative": samples.NEGATIVE, "add_positive": 2, "add_negative": 3}
    parameters |= {"corpus": "text", "rounds": 3}
    rebuilt_versions = {
        "mixture@1": empty_db.bootstrap("mixture", recipe="creswell2006", validate="heldout", **parameters),
        "nouns@1": empty_db.bootstrap("nouns", method="linear", min_document_count=1, **parameters),
    }
    for reference, version in rebuilt_versions.items():
        assert version.fingerprint == expected["versions"][reference]["fingerprint"], reference


def test_bundles_tag_without_a_database(release_directory, expected):
    bundles = release_directory.glob("*.eventdb")
    assert {path.stem: describe_version(eventdb.load_model(path)) for path in bundles} == expected["versions"]


def test_imported_bundles_keep_fingerprints_and_tags(release_directory, expected, empty_db):
    for path in sorted(release_directory.glob("*.eventdb")):
        empty_db.models.import_(path)
    assert describe_versions(empty_db, expected["versions"]) == expected["versions"]


@pytest.mark.slow
def test_released_tutorial_runs(release_directory, database_factory, tmp_path):
    url = database_factory.create()
    run_shell_blocks(release_directory / "tutorial.md", url, tmp_path)
    db = eventdb.connect(url)
    assert db.corpora.show("mine")["documents"] == 3
    assert db.explain("weapons@2", "crossbow").label == "WEAPON"
    assert db.models.show("copy")["fingerprint"] == db.models.show("weapons@2")["fingerprint"]


def test_released_python_examples_run(release_directory, database_factory, tmp_path):
    url = database_factory.create()
    run_python_blocks(release_directory / "python.md", url, tmp_path)
    assert {"text": "strike", "class": "OCCURRENCE"} in eventdb.connect(url).sql("SELECT text, class FROM events")


def test_migrated_corpora_stay_tagged_by_their_last_versions(restored_db):
    assert restored_db.sql("SELECT corpus, model, version, is_active FROM corpus_versions ORDER BY 1, 2") == [
        {"corpus": "text", "model": "events", "version": 1, "is_active": True},
        {"corpus": "text", "model": "nouns", "version": 2, "is_active": False},
        {"corpus": "year2000", "model": "jeong", "version": 1, "is_active": True},
    ]
    sql = "SELECT mention_id FROM {} WHERE corpus = 'text' AND model = 'events' ORDER BY 1"
    assert restored_db.sql("SELECT mention_id FROM current_events ORDER BY 1") == restored_db.sql(sql.format("events"))
    restored_db.load(samples.generate_corpus(1, seed=9), corpus="text")
    assert restored_db.documents.show("s9-0", corpus="text")["tagged_events"] > 0


def test_restored_mentions_get_records_and_keep_their_ids_when_tagged_again(restored_db):
    sql = "SELECT mention_id, factuality FROM current_events WHERE document <> 's0-1' ORDER BY 1"
    original_rows = restored_db.sql(sql)
    restored_db.tag(corpus="text", model="events")
    rows = restored_db.sql(sql)
    assert {row["factuality"] for row in original_rows} == {None}
    assert [row["mention_id"] for row in rows] == [row["mention_id"] for row in original_rows]
    assert None not in {row["factuality"] for row in rows}
