"""The results of the queries in `docs/cookbook.md`, on versions of the synthetic corpora."""

import re
from collections import Counter
from datetime import date
from importlib.metadata import version

import pytest

import eventdb
from tests import samples
from tests.code_blocks import read_code_blocks
from tests.support import PROJECT_ROOT

QUERIES = read_code_blocks(PROJECT_ROOT / "docs/cookbook.md", "sql")
DOCUMENTS = samples.generate_corpus()
ARTICLE = "Nurses protested in Leeds on Tuesday. Police arrested two students. Teachers did not protest."


@pytest.fixture(scope="module")
def cookbook_db(template_factory, empty_template):
    """A database with the versions that the cookbook refers to. `nouns@2` rejects `robbery`."""
    db = eventdb.connect(template_factory.create(empty_template))
    db.load(DOCUMENTS, corpus="text")
    db.load(samples.generate_corpus(24, seed=1, labelled=True), corpus="gold")
    seeds = {"positive": samples.POSITIVE, "negative": samples.NEGATIVE, "add_positive": 2}
    db.bootstrap("nouns", corpus="text", recipe="creswell2006", **seeds)
    db.seeds.revise("nouns", reject=["robbery"])
    db.train("events", corpus="gold", recipe="jeong2013")
    for model in ("nouns@1", "nouns@2"):
        db.tag(corpus="text", model=model)
    db.tag(eventdb.Document("article", ARTICLE, date=date(2020, 5, 7)), corpus="news")
    return db


@pytest.fixture
def run_query(cookbook_db):
    """A function that runs the only query that contains a substring."""

    def run_matching_query(substring):
        [query] = [query for query in QUERIES if substring in query]
        return cookbook_db.sql(query)

    return run_matching_query


def count_occurrences(phrase):
    return sum(document.text.count(phrase) for document in DOCUMENTS)


def test_every_query_returns_rows(cookbook_db):
    assert [query for query in QUERIES if not cookbook_db.sql(query)] == []


def test_seed_entry_query(run_query):
    [row] = run_query("pulled_by, dropped_round")
    assert row["round"] == 3
    assert row["label"] == "EVENT"
    assert row["pulled_by"] == ["robbery", "wedding", "war"]
    assert row["dropped_round"] is None


def test_explanation_query_starts_with_the_most_frequent_context(run_query):
    row = run_query("FROM explain(")[0]
    assert row["evidence"] == "(begin, subject, *)"
    assert row["strength"] == count_occurrences("parade began")
    assert row["contribution"] > 0


def test_examples_query_returns_sentences_of_the_corpus(run_query):
    rows = run_query("FROM examples(")
    assert [row["text"] for row in rows] == ["parade"] * 5
    for row in rows:
        assert count_occurrences(row["before"] + row["text"] + row["after"]) > 0


def test_lineage_query_ends_at_a_given_seed(run_query):
    assert run_query("WITH RECURSIVE") == [
        {"round": 3, "term": "parade", "source": "bootstrapped"},
        {"round": 2, "term": "robbery", "source": "bootstrapped"},
        {"round": 0, "term": "election", "source": "given"},
    ]


def test_drift_query(run_query):
    rows = run_query("AS anchored")
    assert [row["terms"] for row in rows] == ["trial merger", "wedding robbery", "parade protest", "explosion"]
    assert [row["anchored"] for row in rows] == [1, 1, 1, 0]


def test_seed_difference_query(run_query):
    assert run_query("FULL JOIN seeds_at") == [{"term": "robbery", "first": "EVENT", "second": None}]


def test_relabelled_terms_query(run_query):
    [row] = run_query("JOIN term_scores")
    assert row["term"] == "robbery"
    assert row["first"] > 0
    assert row["second"] < 0


def test_relabelled_mentions_query_lists_each_occurrence_of_the_rejected_term(run_query):
    expected_rows = [
        (document.id, match.start(), "robbery", "EVENT", None)
        for document in DOCUMENTS
        for match in re.finditer("robbery", document.text)
    ]
    assert Counter(tuple(row.values()) for row in run_query("a.class AS first")) == Counter(expected_rows)


def test_triples_query_starts_with_the_most_frequent_context(run_query):
    row = run_query("FROM triples")[0]
    assert row["relation"] == "subject"
    assert row["other"] == "begin"
    assert row["count"] == count_occurrences("parade began")


def test_dropped_features_query(run_query):
    rows = {row["feature"]: row for row in run_query("FROM selections")}
    assert rows["word-1=person.n.01"]["reason"] == "beaten below"
    assert rows["word-1=organism.n.01"]["reason"] == "covered"
    assert rows["word-1=organism.n.01"]["covered_by"] == "word-1=living_thing.n.01"


def test_provenance_query(run_query):
    rows = run_query("FROM provenance")
    assert sorted(row["version"] for row in rows) == [1, 2]
    for row in rows:
        assert row["corpora"] == ["text"]
        assert row["documents"] == len(DOCUMENTS)
        assert row["spacy"] == version("spacy")


def test_frequent_events_query_counts_each_mention_once(run_query):
    rows = run_query("GROUP BY lemma")
    assert {row["lemma"]: row["mentions"] for row in rows}["riot"] == count_occurrences("riot")


def test_monthly_query_counts_only_actual_protests(run_query):
    [row] = run_query("AS month")
    assert row["month"] == "2020-05"
    assert row["location"].endswith("Leeds")
    assert row["mentions"] == 1


def test_factuality_query_lists_the_negated_event(run_query):
    assert [(row["factuality"], row["text"]) for row in run_query("<> 'actual'")] == [("negated", "protest")]


def test_patient_query_groups_by_head(run_query):
    assert run_query("JOIN event_arguments") == [{"head": "students", "mentions": 1, "example": "two students"}]


def test_expression_query_pairs_an_event_with_its_expression(run_query):
    row = run_query("JOIN time_expressions")[0]
    assert row["event"] == "protested"
    assert row["expression"] == "Tuesday"
