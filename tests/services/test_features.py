"""The feature tree and the selected features of a recogniser."""

from collections import Counter

import pytest

from eventdb.errors import InputError, NotFoundError, UsageError


def test_tree_is_depth_first_within_its_limits(db):
    nodes = db.features.tree("jeong", depth=2, limit=2)
    assert {node["depth"] for node in nodes} == {0, 1}
    assert max(Counter(node["parent"] for node in nodes).values()) == 2
    path = [None]
    for node in nodes:
        assert node["parent"] == path[node["depth"]]
        path[node["depth"] + 1 :] = [node["feature"]]


def test_subtree_starts_with_the_children_of_its_root(db):
    child = next(node for node in db.features.tree("jeong", depth=2, limit=2) if node["depth"] == 1)
    assert db.features.tree("jeong", root=child["parent"], depth=1)[0] == child | {"depth": 0}


@pytest.mark.parametrize("task", ["recognition", "REPORTING"])
def test_selected_features_are_ranked_by_chi2_with_their_weights(db, task):
    features = db.features.selected("jeong", task=task, limit=5)
    chi2_sql = "SELECT chi2 FROM selections WHERE model = 'jeong' AND task = %s AND selected ORDER BY 1 DESC LIMIT 5"
    assert [row["chi2"] for row in features] == [row["chi2"] for row in db.sql(chi2_sql, [task])]
    weight_rows = db.sql("SELECT feature, weight FROM feature_weights WHERE model = 'jeong' AND task = %s", [task])
    weights = {row["feature"]: row["weight"] for row in weight_rows}
    assert [row["weight"] for row in features] == [weights[row["feature"]] for row in features]


def test_imported_version_is_ranked_by_weight_and_has_no_tree(db, tmp_path):
    db.models.import_(db.models.export("jeong", tmp_path / "m.eventdb"), "imported")
    features = db.features.selected("imported", limit=5)
    magnitudes = [abs(row["weight"]) for row in features]
    assert magnitudes == sorted(magnitudes, reverse=True)
    assert [row["chi2"] for row in features] == [None] * 5
    with pytest.raises(InputError, match="a bundle has no feature tree"):
        db.features.tree("imported")


def test_unknown_task_root_or_family_is_rejected(db):
    with pytest.raises(UsageError, match=r"no task 'WEAPON'\. Choose from non-events, recognition, ASPECTUAL"):
        db.features.selected("jeong", task="WEAPON")
    with pytest.raises(NotFoundError, match="no feature 'zebra/n'"):
        db.features.tree("jeong", root="zebra/n")
    with pytest.raises(UsageError, match="creswell@1 is a bootstrapped model"):
        db.features.tree("creswell")
