"""The SQL statistics, tree and TSEL, against a direct implementation of Jeong and Myaeng (2013)."""

import math
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventdb.db.queries import fetch_mapping, fetch_rows
from eventdb.models.linear.keys import pack_keys, unpack_keys
from eventdb.models.linear.recipe import TrainRecipe
from eventdb.models.linear.selection import RECOGNITION_TASK, FeatureSelection
from tests.support import fetch_value

TOKEN_COUNT, POSITIVE_COUNT = 200, 50
ROOT = None


@st.composite
def draw_selection_problem(draw):
    """Draw up to two parents for each concept, and the (total, positive) counts of features of all four types."""
    concept_count = draw(st.integers(2, 6))
    parents = {
        concept: draw(st.sets(st.integers(concept + 1, concept_count), max_size=2))
        for concept in range(1, concept_count)
    }
    concepts, slots, absent = st.integers(1, concept_count), st.integers(7, 8), st.just(0)
    features = st.tuples(concepts, absent, absent) | st.tuples(absent | concepts, slots, concepts)
    counts = st.integers(2, 8).flatmap(lambda total: st.tuples(st.just(total), st.integers(total // 3, total)))
    return parents, draw(st.dictionaries(features, counts, min_size=1, max_size=40))


def compute_ancestor_distances(parents, concept):
    distances = {concept: 0}
    for parent in parents.get(concept, ()):
        for ancestor, distance in compute_ancestor_distances(parents, parent).items():
            distances[ancestor] = min(distances.get(ancestor, math.inf), distance + 1)
    return distances


def build_reference_tree(parents, counts_by_feature):
    """Return the parent of each node, by testing every pair of nodes for entailment."""

    def compute_sort_key(ancestor, node):
        (target, slot, context), (ancestor_target, ancestor_slot, ancestor_context) = node, ancestor
        targets, contexts = compute_ancestor_distances(parents, target), compute_ancestor_distances(parents, context)
        if ancestor == node or ancestor_target not in targets:
            return None
        target_distance = targets[ancestor_target]
        if ancestor_slot == slot and ancestor_context in contexts:
            return target_distance + contexts[ancestor_context], target_distance, ancestor
        if ancestor_slot == 0:  # An LSF generalises a CF.
            return target_distance + max(contexts.values()) + 1, target_distance, ancestor
        return None

    nodes = [feature for feature, (total, positive) in counts_by_feature.items() if total - positive <= total / 2]
    return {
        node: min(filter(None, (compute_sort_key(other, node) for other in nodes)), default=[ROOT])[-1]
        for node in nodes
    }


def run_reference_tsel(tree, lifts, pick):
    def list_children(node):
        return [child for child, parent in tree.items() if parent == node]

    def list_paths(node):
        return [[node, *path] for child in list_children(node) for path in list_paths(child)] or [[node]]

    def pick_node(path):
        if pick == "highest":
            return max(path, key=lifts.get)
        return next((node for node, child in pairwise(path) if lifts[node] >= lifts[child]), path[-1])

    def select_nodes(root):
        picked_nodes = {pick_node(path) for child in list_children(root) for path in list_paths(child)}
        descendants = {node: {other for path in list_paths(node) for other in path[1:]} for node in picked_nodes}
        return {
            selected_node
            for node in picked_nodes.difference(*descendants.values())
            for selected_node in (select_nodes(node) if descendants[node] & picked_nodes else {node})
        }

    return select_nodes(ROOT)


def create_selection(connection, parents, counts_by_feature, **parameters):
    closure = [
        (concept, ancestor, distance)
        for concept in parents
        for ancestor, distance in compute_ancestor_distances(parents, concept).items()
        if distance
    ]
    return FeatureSelection(
        connection,
        task_sizes=np.array([(RECOGNITION_TASK, TOKEN_COUNT, POSITIVE_COUNT)]),
        counts=np.array([(RECOGNITION_TASK, to_key(feature), *pair) for feature, pair in counts_by_feature.items()]),
        hypernym_closure=np.array(closure, int).reshape(-1, 3),
        recipe=TrainRecipe(**parameters),
    )


def to_key(feature):
    return None if feature is ROOT else int(pack_keys(*feature))


def compute_entropy(*counts):
    return -sum(count / sum(counts) * math.log2(count / sum(counts)) for count in counts if count)


@settings(max_examples=120)
@given(draw_selection_problem(), st.sampled_from(["highest", "first"]), st.sampled_from(["standard", "printed"]))
def test_tree_and_tsel_match_the_reference_implementation(module_db, problem, pick, lift_formula):
    parents, counts_by_feature = problem
    expected_tree = build_reference_tree(parents, counts_by_feature)
    lifts = {
        feature: Fraction(positive, total if lift_formula == "standard" else total**2)
        for feature, (total, positive) in counts_by_feature.items()
    }
    with module_db.connection() as connection:
        selection = create_selection(connection, parents, counts_by_feature, pick=pick, lift=lift_formula)
        selected_keys = selection.rank_features("tsel", for_classes=False)
        tree = fetch_mapping(connection, "SELECT feature, parent FROM tree")
    assert tree == {to_key(node): to_key(parent) for node, parent in expected_tree.items()}
    assert sorted(selected_keys.tolist()) == sorted(map(to_key, run_reference_tsel(expected_tree, lifts, pick)))


def test_statistics_match_the_contingency_table(connection):
    selection = create_selection(connection, {}, {(1, 0, 0): (20, 5), (2, 0, 0): (40, 30), (3, 0, 0): (9, 0)})
    ranked_targets, _, _ = unpack_keys(selection.rank_features("chi2", for_classes=False))
    [row] = fetch_rows(connection, "SELECT lift, chi2, gain FROM statistics WHERE total = 40")
    cells = (30, 10), (10, 30), (20, 40), (140, 120)
    chi2 = sum((observed - expected) ** 2 / expected for observed, expected in cells)
    gain = compute_entropy(50, 150) - 0.2 * compute_entropy(30, 10) - 0.8 * compute_entropy(20, 140)
    assert row == pytest.approx({"lift": 3, "chi2": chi2, "gain": gain})
    assert ranked_targets.tolist() == [2, 3, 1]


def test_stored_selection_records_a_reason_for_each_feature(module_db):
    sql = """SELECT reason, count(*) AS feature_count, count(covered_by) AS covered_count
             FROM selections WHERE model = 'jeong' GROUP BY 1"""
    rows = module_db.sql(sql)
    assert {row["reason"] for row in rows} >= {"kept", "mostly negative", "covered", "beaten below"}
    for row in rows:
        assert row["covered_count"] == (row["feature_count"] if row["reason"] == "covered" else 0)


def test_stored_selection_matches_the_feature_count(module_db):
    sql = "SELECT count(*) FROM selections WHERE model = 'jeong' AND selected AND task IN ('recognition', 'non-events')"
    assert fetch_value(module_db, sql) == module_db.models.show("jeong")["summary"]["features"]
