"""The accuracy that `README.md` states, measured on TempEval-3's AQUAINT."""

import re

import pytest

import eventdb
from tests.support import PROJECT_ROOT

pytestmark = pytest.mark.slow

# README.md has three decimals, and another processor may change a few predictions.
TOLERANCE = 0.002
# The stated lexicons are bootstrapped from 36 million words of news, which take over ten minutes to load. The tests
# use the built-in counts of 32 million words of Wikipedia instead.
SUBSTITUTE_CORPUS_TOLERANCE = 0.01


def read_stated_figure(pattern):
    """Return the number at the position of `{}` in the regular expression `pattern`, which must match once."""
    readme = " ".join((PROJECT_ROOT / "README.md").read_text(encoding="utf-8").split())
    [figure] = re.findall(pattern.format(r"(0\.\d+)"), readme)
    return float(figure)


@pytest.fixture(scope="module")
def aquaint_db(data_directory, template_factory, empty_template):
    db = eventdb.connect(template_factory.create(empty_template))
    db.load(data_directory / "tempeval3/aquaint", corpus="aquaint")
    return db


@pytest.fixture(scope="module")
def starter_metrics(aquaint_db):
    return aquaint_db.evaluate("starter", corpus="aquaint")


@pytest.mark.parametrize(("metric", "pattern"), [("f1", r"class F1 \| {} /"), ("class_f1", r"class F1 \| \S+ / {}")])
def test_starter_f1(starter_metrics, metric, pattern):
    assert starter_metrics[metric] == pytest.approx(read_stated_figure(pattern), abs=TOLERANCE)


def test_starter_noun_f1(starter_metrics):
    expected_f1 = read_stated_figure("F1 on them is {}")  # It has two decimals.
    assert starter_metrics["by_pos"]["NOUN"]["f1"] == pytest.approx(expected_f1, abs=0.005 + TOLERANCE)


@pytest.mark.parametrize(
    ("recipe", "pattern"), [("default", r"average accuracy \| {}"), ("creswell2006", "the paper's method {}")]
)
def test_bootstrapped_lexicon_average_accuracy(aquaint_db, recipe, pattern):
    version = aquaint_db.bootstrap("nouns", corpus="starter", recipe=recipe)
    accuracy = aquaint_db.evaluate(version, corpus="aquaint")["average_accuracy"]
    assert accuracy == pytest.approx(read_stated_figure(pattern), abs=SUBSTITUTE_CORPUS_TOLERANCE)


def test_wordnet_baseline_average_accuracy(aquaint_db):
    # The baseline does not depend on `corpus`, so the smallest one is used.
    rows = aquaint_db.experiment("lexicons", corpus="aquaint", test="aquaint", rounds=0)["lexicons"]
    [accuracy] = [row["average_accuracy"] for row in rows if "first sense" in row["lexicon"]]
    assert accuracy == pytest.approx(read_stated_figure("WordNet {}"), abs=TOLERANCE)
