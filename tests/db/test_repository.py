"""Planner statistics."""

import pytest

from tests.support import fetch_value


@pytest.mark.parametrize("table", ["concepts", "weights", "feature_edges", "feature_stats", "lexicon", "clues"])
def test_planner_estimates_the_row_count_of_a_new_version(db, table):
    with db.connection() as connection:
        connection.exec_driver_sql(f"ALTER TABLE {table} SET (autovacuum_enabled = off); ANALYZE {table}")
    if table in ("lexicon", "clues"):
        version = db.bootstrap("new", corpus="text", recipe="creswell2006", rounds=0)
    else:
        version = db.train("new", corpus="heldout", recipe="jeong2013")
    from_clause = f"FROM {table} WHERE model_id = {version.id}"
    [plan] = fetch_value(db, f"EXPLAIN (FORMAT JSON) SELECT * {from_clause}")
    assert plan["Plan"]["Plan Rows"] == pytest.approx(fetch_value(db, f"SELECT count(*) {from_clause}"), rel=0.5)
