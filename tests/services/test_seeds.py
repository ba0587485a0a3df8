"""Seed sets: their history, differences and export, and the interactive revision."""

import csv
import io

import numpy as np
import pytest

from eventdb.errors import UsageError
from eventdb.models.lexicon.logistic_learner import LogisticLearner
from eventdb.models.lexicon.rounds import SeedThresholds
from tests import samples
from tests.models.support import SEEDS
from tests.support import fetch_value


def test_history_has_the_new_seeds_of_each_round(db):
    sql = "SELECT count(*) FROM seed_history WHERE model = 'creswell' GROUP BY round, label ORDER BY round, label"
    assert [row["count"] for row in db.sql(sql)] == [3, 6, 2, 3, 2, 3, 2, 3]
    size_sql = "SELECT count(*) FROM seeds_at('creswell@1', %s::int)"
    assert [fetch_value(db, size_sql, round_number) for round_number in (0, 1, 3)] == [9, 14, 24]
    nearest_seeds = {term for row in db.seeds.show("creswell", 1) for term in row["pulled_by"]}
    assert nearest_seeds
    assert nearest_seeds <= set(samples.POSITIVE + samples.NEGATIVE)


def test_diff_between_rounds(db):
    changes = db.seeds.diff("creswell", to_round=1)
    assert [row["change"] for row in changes] == ["added"] * 5
    added_positives = {row["term"] for row in changes if row["second_label"] == "EVENT"}
    assert len(added_positives) == 2
    assert added_positives < set(samples.EVENTS)


def test_diff_between_versions(db):
    db.seeds.revise("creswell", accept="desk=EVENT", reject="riot")
    changes = db.seeds.diff("creswell@1", "creswell@2", from_round=0, to_round=0)
    assert changes == [
        {"change": "relabelled", "term": "desk", "first_label": "NONEVENT", "second_label": "EVENT", "round": 0},
        {"change": "removed", "term": "riot", "first_label": "EVENT", "second_label": None, "round": 0},
    ]


def test_seed_set_of_a_round_excludes_dropped_seeds(db, monkeypatch):
    monkeypatch.setattr(LogisticLearner, "get_thresholds", lambda self, sign: SeedThresholds(enter=0, drop=np.inf))
    db.bootstrap("m", corpus="text", rounds=2, add_positive=1, add_negative=1, method="linear", **SEEDS)
    added_rounds = [[row["round"] for row in db.seeds.show("m", number) if row["round"]] for number in range(3)]
    assert added_rounds == [[], [1, 1], [2, 2]]
    sql = "SELECT array_agg(positives ORDER BY round) FROM rounds WHERE model_id = model_id('m')"
    assert fetch_value(db, sql) == [3, 4, 4]


def test_unknown_round_or_another_family_is_rejected(db):
    with pytest.raises(UsageError, match=r"no round 4\. Choose a round from 0 to 3"):
        db.seeds.show("creswell", 4)
    with pytest.raises(UsageError, match="jeong@1 is a trained model"):
        db.seeds.show("jeong")


def test_export_has_each_tagged_term_and_given_seed_with_an_example(db, tmp_path):
    db.seeds.export("creswell", tmp_path / "seeds.csv")
    rows = list(csv.DictReader((tmp_path / "seeds.csv").read_text(encoding="utf-8-sig").splitlines()))
    tagged_terms = fetch_value(db, "SELECT array_agg(term) FROM term_scores WHERE model = 'creswell' AND score > 0")
    assert {row["term"] for row in rows if row["tagged"] == "yes"} == set(tagged_terms)
    assert {row["term"] for row in rows} >= {*SEEDS["positive"], *SEEDS["negative"]}
    assert {row["decision"] for row in rows} == {""}
    assert [row["term"] for row in rows if f"[{row['term']}]" not in row["example"].lower()] == []


def test_interactive_revision(db, run_cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("invalid\na\n\nr\nq\n"))
    result = run_cli("seeds", "revise", "creswell")
    assert result.exit_code == 0
    first_examples, _, _ = result.stderr.partition("[a]ccept")
    assert f"[{fetch_value(db, 'SELECT term FROM seed_decisions WHERE decision = %s', 'accept')}]" in first_examples
    assert fetch_value(db, "SELECT array_agg(decision ORDER BY decision) FROM seed_decisions") == ["accept", "reject"]
