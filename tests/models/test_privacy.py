"""A word that WordNet lacks reaches a bundle only if several documents have it."""

import zipfile
from dataclasses import replace

import pytest

import eventdb
from eventdb.corpus import word_frequencies
from tests import samples
from tests.models.support import SEEDS
from tests.support import fetch_value

PRIVATE_TEXT = (
    "The zorblat [began|ASPECTUAL] on Monday. A doctor [witnessed|PERCEPTION] the sudden zorblat. "
    "Ms. Xqvathrine Wojtkiewicz [cleaned|OCCURRENCE] the desk. The zorblat riot [ended|ASPECTUAL] at night. "
    "The pilot [sent|OCCURRENCE] the code 90417733 to the tower today. "
)
PRIVATE_WORDS = ["zorbl", "xqvat", "wojtk", "wicz", "90417", "7733"]
SHARED_TEXT = "The frumple [began|ASPECTUAL] on Monday. A mayor [witnessed|PERCEPTION] the sudden frumple. "
LEXICON_PARAMETERS = {"corpus": "private", "rounds": 1, "compounds": True, "proper_nouns": True}


@pytest.fixture(scope="module")
def private_template(template_factory, empty_template):
    """A corpus in which two distinct texts, in four documents, have `PRIVATE_TEXT`, and three have `SHARED_TEXT`."""
    url = template_factory.create(empty_template)
    documents = samples.generate_corpus(16, seed=1, labelled=True)
    documents += [samples.parse_marked_text(f"private-{count}", PRIVATE_TEXT * count) for count in (5, 6)]
    documents += [replace(documents[-1], id=f"copy-{number}", metadata={"copy": number}) for number in (1, 2)]
    documents += [samples.parse_marked_text(f"shared-{count}", SHARED_TEXT * count) for count in (2, 3, 4)]
    db = eventdb.connect(url)
    db.load(documents, corpus="private")
    db.bootstrap("filtered", **LEXICON_PARAMETERS, **SEEDS)
    db.bootstrap("unfiltered", min_document_count=1, **LEXICON_PARAMETERS, **SEEDS)
    return url


@pytest.fixture
def private_db(database_factory, private_template):
    return eventdb.connect(database_factory.create(private_template))


@pytest.fixture
def search_bundle(private_db, tmp_path):
    """A function that exports a version, and returns those of some words that occur in any member of its bundle."""

    def find_words(model, words):
        with zipfile.ZipFile(private_db.models.export(model, tmp_path / "m.eventdb")) as archive:
            members = [archive.read(name).lower() for name in archive.namelist()]
        # A short run of digits may occur in a hash, so it is searched for as a concept.
        patterns = {word: (f":{word}" if word.isdigit() else word).encode() for word in words}
        return [word for word in words if any(patterns[word] in member for member in members)]

    return find_words


def list_terms(db, model):
    return {row["term"] for row in db.sql("SELECT term FROM term_scores WHERE model = %s AND count > 0", [model])}


def test_unfiltered_recogniser_has_every_private_word(private_db, search_bundle):
    private_db.train("m", corpus="private", lexicon="filtered", min_document_count=1)
    assert search_bundle("m", PRIVATE_WORDS) == PRIVATE_WORDS


@pytest.mark.parametrize("parameters", [{"recipe": "jeong2013"}, {"lexicon": "filtered"}, {"lexicon": "unfiltered"}])
def test_recogniser_has_only_public_words(private_db, search_bundle, parameters):
    private_db.train("m", corpus="private", **parameters)
    assert search_bundle("m", [*PRIVATE_WORDS, "frumple"]) == ["frumple"]
    assert private_db.models.reproduce("m").matches


def test_recogniser_omits_a_private_seed_of_its_parent(private_db, search_bundle):
    private_db.bootstrap("parent", corpus="private", positive=["zorblat", "war"], negative=samples.NEGATIVE)
    private_db.train("m", corpus="private", lexicon="parent")
    assert search_bundle("m", PRIVATE_WORDS) == []


def test_recogniser_retains_the_nouns_of_the_built_in_lexicon(private_db, search_bundle):
    private_db.train("m", corpus="private")
    assert search_bundle("m", [*PRIVATE_WORDS, '"smartphone/n"']) == ['"smartphone/n"']


def test_lexicon_has_only_public_words(search_bundle):
    assert search_bundle("unfiltered", PRIVATE_WORDS) == ["zorbl", "xqvat", "wojtk", "wicz"]
    assert search_bundle("filtered", [*PRIVATE_WORDS, "frumple"]) == ["frumple"]


def test_document_counts_accumulate_over_batches(private_db, monkeypatch):
    monkeypatch.setattr(word_frequencies, "_BATCH_TOKEN_COUNT", 1)
    assert private_db.models.reproduce("filtered").matches


def test_lexicon_retains_a_given_seed_as_a_term_only(private_db):
    private_db.bootstrap("m", positive=["zorblats", "war"], negative=samples.NEGATIVE, **LEXICON_PARAMETERS)
    assert list_terms(private_db, "m") - list_terms(private_db, "filtered") == {"zorblat"}
    assert not private_db.sql("SELECT name FROM clues WHERE model_id = 3 AND kind = 'context' AND name ~ 'zorblat'")
    assert private_db.models.reproduce("m").matches


def test_revised_and_imported_lexicons_are_filtered_and_reproduce(private_db, other_db, search_bundle, tmp_path):
    child = private_db.seeds.revise("filtered", accept=["frumple"])
    assert search_bundle(child, PRIVATE_WORDS) == []
    assert private_db.models.reproduce(child).matches
    imported = other_db.models.import_(private_db.models.export(child, tmp_path / "child.eventdb"))
    assert imported.fingerprint == child.fingerprint
    assert other_db.models.reproduce(imported).matches


def test_other_dictionary_seeds_reuse_the_snapshot_and_log_its_note(private_db, caplog):
    private_db.bootstrap("m", positive=["riots", "parade"], negative=samples.NEGATIVE, **LEXICON_PARAMETERS)
    assert fetch_value(private_db, "SELECT count(*) FROM snapshots") == 2
    omitted_terms = list_terms(private_db, "unfiltered") - list_terms(private_db, "m")
    [note] = [message for message in caplog.messages if "min_document_count=1 keeps them" in message]
    assert note.startswith(f"Terms left out for privacy: {len(omitted_terms)}.")


def test_seed_with_a_pretrained_vector_needs_no_snapshot_of_its_own(private_db):
    private_db.load([samples.parse_marked_text("new", "The airstrike began on Monday. " * 5)], corpus="private")
    for seed in ("war", "airstrike"):
        private_db.bootstrap("m", positive=[seed], label="ATTACK", **LEXICON_PARAMETERS)
    assert fetch_value(private_db, "SELECT count(*) FROM snapshots") == 3


@pytest.mark.slow
def test_built_in_counts_are_not_filtered(private_db, search_bundle):
    private_db.bootstrap(
        "m",
        corpus=["starter", "private"],
        recipe="creswell2006",
        rounds=0,
        min_document_count=3,
        features_per_million=0,
    )
    assert search_bundle("m", [*PRIVATE_WORDS, '"smartphone"']) == ['"smartphone"']


@pytest.mark.parametrize(
    ("model", "expected"), [("unfiltered", True), ("filtered", False), ("starter", False), ("starter-nouns", False)]
)
def test_export_warns_about_unfiltered_user_documents(private_db, tmp_path, caplog, model, expected):
    private_db.models.export(model, tmp_path / "m.eventdb")
    assert ("bootstrap it again with min_document_count=3" in caplog.text) == expected


def test_min_document_count_is_stored_only_above_1(private_db):
    assert private_db.models.show("filtered")["parameters"]["min_document_count"] == 3
    assert "min_document_count" not in private_db.models.show("unfiltered")["parameters"]
