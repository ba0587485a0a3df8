"""The built-in models and corpus, without a database and on first use in one."""

import eventdb
from eventdb.models.bundles import get_built_in_bundle_path
from eventdb.names import STARTER, STARTER_NOUNS
from tests import samples
from tests.support import PROJECT_ROOT, fetch_value

TEXT = "Officials said the strike ended. They hope to see the ships, and tried to own a crane."
TIMEML_CLASSES = {"ASPECTUAL", "I_ACTION", "I_STATE", "OCCURRENCE", "PERCEPTION", "REPORTING", "STATE"}


def test_starter_tags_all_timeml_classes_without_a_database(run_cli, write_file, tmp_path):
    assert (
        "[said REPORTING] the [strike OCCURRENCE] [ended ASPECTUAL]" in run_cli("tag", write_file("a.txt", TEXT)).stdout
    )
    tagger = eventdb.load_model()
    assert {event.label for event in tagger(TEXT)} == TIMEML_CLASSES
    assert str(tagger.version) == "starter@1"
    assert not (tmp_path / "home").exists()


def test_starter_bundle_size_limit():
    assert sum(get_built_in_bundle_path(name).stat().st_size for name in (STARTER, STARTER_NOUNS)) <= 12_000_000


def test_first_use_installs_the_starter_and_its_parent_once(empty_db, run_cli):
    assert "[explosion OCCURRENCE]" in run_cli("tag", PROJECT_ROOT / "examples/texts", "--corpus", "examples").stdout
    assert len(empty_db.sql((PROJECT_ROOT / "examples/seed_history.sql").read_text())) == 8
    assert empty_db.models.show("starter")["parents"] == ["starter-nouns@1"]
    assert [row["name"] for row in empty_db.models.list()] == ["starter", "starter-nouns"]


def test_starter_corpus_has_counts_but_no_sentences(empty_db, run_cli):
    seeds = ["rifle", "pistol", "cannon", "sword", "missile"]
    empty_db.bootstrap("m", corpus="starter", positive=seeds, label="WEAPON")
    assert fetch_value(empty_db, "SELECT label FROM term_scores WHERE model = 'm' AND term = 'shotgun'") == "WEAPON"
    assert "no sentences" in run_cli("concordance", "rifle", "--corpus", "starter").stderr


def test_first_training_installs_the_starter_lexicon(empty_db, monkeypatch):
    monkeypatch.setenv("PGOPTIONS", "-c lock_timeout=20s")  # A self-deadlock then fails instead of blocking.
    empty_db.load(samples.generate_corpus(12, labelled=True), corpus="gold")
    empty_db.train("m", corpus="gold")
    assert empty_db.models.show("m")["parents"] == ["starter-nouns@1"]
