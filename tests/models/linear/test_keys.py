"""The bit layout and the textual form of feature keys, in Python and in SQL."""

from itertools import product

import numpy as np
import pytest

from eventdb.db.queries import execute_sql, fetch_scalar
from eventdb.models.linear.keys import (
    BIAS_KEY,
    CONCEPT_ID_MASK,
    FeatureName,
    KeyIndex,
    find_keys,
    pack_keys,
    parse_feature_name,
    unpack_keys,
)
from eventdb.provenance.actors import Actor
from eventdb.provenance.inputs import VersionInputs
from eventdb.provenance.repository import insert_version, start_run
from eventdb.provenance.versions import Version


def test_pack_and_unpack_round_trip():
    concept_ids = np.array(list(product([0, 1, CONCEPT_ID_MASK], repeat=3))).T
    keys = pack_keys(*concept_ids)
    assert unpack_keys(keys).tolist() == concept_ids.tolist()
    assert keys[0] == BIAS_KEY
    assert np.all(np.diff(keys) > 0)


def test_key_layout_matches_the_sql_functions(connection):
    run_id = start_run(connection, Actor("test"), "train", {}, {})
    model_id = insert_version(connection, run_id, "m", Version("trained", "", {}, {}, {}), VersionInputs(), {}).id
    name_by_id = {0: "", 1: "first", 2**20: "highest bit", CONCEPT_ID_MASK: "last"}
    for concept_id, name in name_by_id.items():
        sql = "INSERT INTO concepts (model_id, number, name) VALUES (:model_id, :concept_id, :name)"
        execute_sql(connection, sql, model_id=model_id, concept_id=concept_id, name=name)
    for concept_ids in product(name_by_id, repeat=3):
        key, name = int(pack_keys(*concept_ids)), FeatureName(*map(name_by_id.get, concept_ids))
        id_sql = "SELECT feature_id(:model_id, :target, :slot, :context)"
        assert fetch_scalar(connection, id_sql, model_id=model_id, **name._asdict()) == key
        assert fetch_scalar(connection, "SELECT feature_name(:model_id, :key)", model_id=model_id, key=key) == str(name)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("game/n", FeatureName("game/n", "", "")),
        ("word-1=tag:DT", FeatureName("", "word-1", "tag:DT")),
        ("game/n & word+1==/x", FeatureName("game/n", "word+1", "=/x")),
    ],
)
def test_feature_name_round_trip(text, name):
    assert str(name) == text
    assert parse_feature_name(text) == name


@pytest.mark.parametrize(("sorted_keys", "expected"), [([2, 5], [-1, 0, -1, 1, -1]), ([], [-1] * 5)])
def test_find_keys_marks_absent_keys(sorted_keys, expected):
    assert find_keys(np.array(sorted_keys, np.int64), np.array([1, 2, 3, 5, 9])).tolist() == expected


@pytest.mark.parametrize("key_count", [0, 1, 5000])
def test_key_index_equals_binary_search(key_count):
    keys = np.random.default_rng(0).integers(0, 2**63, 2 * key_count + 3)
    keys[0] = 0
    sorted_keys = np.sort(keys[:key_count])
    assert KeyIndex(sorted_keys).find_keys(keys).tolist() == find_keys(sorted_keys, keys).tolist()
