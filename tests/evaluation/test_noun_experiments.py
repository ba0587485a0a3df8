"""The experiments of Creswell et al. (2006)."""

import pytest

from tests import samples
from tests.support import fetch_value

BOOTSTRAP_OPTIONS = {
    "corpus": "text",
    "positive": samples.EVENTS[:5],
    "negative": samples.THINGS[:3] + samples.PEOPLE[:2],
    "rounds": 2,
    "add_positive": 1,
    "add_negative": 2,
}
NOMLEX = '(NOM :ORTH "trial" :NOM-TYPE ((VERB-NOM)))\n(NOM :ORTH "pilot" :NOM-TYPE ((SUBJECT)))'


@pytest.fixture(params=["creswell2006", "default"])
def recipe(request):
    return request.param


@pytest.fixture
def run_experiment(db, recipe):
    def run_named_experiment(name, **options):
        return db.experiment(name, test="heldout", draws=2, recipe=recipe, **BOOTSTRAP_OPTIONS, **options)

    return run_named_experiment


def test_mode_accuracy_equals_that_of_evaluate(db, recipe, run_experiment):
    rows = {(row["seeds"], row["mode"], row["scoring"]): row for row in run_experiment("modes")["modes"]}
    db.bootstrap("m", recipe=recipe, **BOOTSTRAP_OPTIONS)
    for mode in ("word", "context", "word+context"):
        expected_accuracy = db.evaluate("m", corpus="heldout", mode=mode)["average_accuracy"]
        assert rows["bootstrapped", mode, "ALL"]["average_accuracy"] == expected_accuracy


def test_round_table_counts_the_seeds(run_experiment):
    assert [row["positives"] for row in run_experiment("rounds")["rounds"]] == [5, 6, 7]


def test_word_list_recall_is_the_fraction_of_listed_event_nouns(run_experiment, write_file):
    word_lists = [write_file("plain.txt", "War\nriot\n"), write_file("nomlex.txt", NOMLEX)]
    rows = {row["lexicon"]: row for row in run_experiment("lexicons", word_lists=word_lists)["lexicons"]}
    test_documents = samples.generate_corpus(8, seed=2, labelled=True)
    nouns = [text for document in test_documents for text, _ in samples.get_spans(document) if text in samples.EVENTS]
    for name, words in {"plain": ["war", "riot"], "nomlex": ["trial"]}.items():
        assert rows[name]["event_accuracy"] == pytest.approx(sum(map(nouns.count, words)) / len(nouns))
        assert rows[name]["nonevent_accuracy"] == 1


def test_full_experiment_is_stored_plotted_and_repeatable(db, run_experiment, tmp_path):
    tables = run_experiment("creswell2006", plots=tmp_path / "plots")
    assert list(tables) == ["modes", "recall", "rounds", "seeds", "lexicons"]
    assert [row["share"] for row in tables["seeds"]] == sorted([0.2, 0.4, 0.6, 0.8, 1] * 4)
    assert fetch_value(db, "SELECT figures FROM evaluations WHERE name = 'creswell2006'") == tables
    assert run_experiment("seeds") == {"seeds": tables["seeds"]}
    plot_names = {path.name for path in (tmp_path / "plots").iterdir()}
    assert plot_names == {"rounds.svg", "seeds-total.svg", "seeds-average.svg"}
