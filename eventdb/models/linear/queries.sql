-- Queries on a stored recogniser's features. Placeholders in braces are filled in by repository.py.

-- name: selected_feature_names
-- A MemberQuery. The joins are much faster than a call of feature_name() for each row.
SELECT concat_ws(' & ', nullif(t.name, ''), nullif(s.name, '') || '=' || c.name) FROM weights w
JOIN concepts t ON (t.model_id, t.number) = ({version}, (feature >> {target_shift})::integer)
JOIN concepts s ON (s.model_id, s.number) = ({version}, (feature >> {slot_shift} & {concept_id_mask})::integer)
JOIN concepts c ON (c.model_id, c.number) = ({version}, (feature & {concept_id_mask})::integer)
WHERE w.model_id = {version} AND selected > 0

-- name: top_children
-- The most frequent children of {parent}, or the most frequent roots if it is NULL. Each branch is an index lookup.
-- OFFSET 0 keeps the join an index lookup too: otherwise the planner may hash the statistics of every version.
SELECT s.*, e.parent FROM (
    SELECT * FROM feature_edges WHERE (model_id, task) = (:model_id, :task) AND parent = {parent}
    UNION ALL
    SELECT * FROM feature_edges WHERE (model_id, task) = (:model_id, :task) AND parent IS NULL AND {parent} IS NULL
) e, LATERAL (SELECT * FROM feature_stats WHERE (model_id, task, feature) = (:model_id, :task, e.feature) OFFSET 0) s
ORDER BY s.total DESC, s.feature LIMIT :limit

-- name: tree_nodes
-- Depth-first order. `path` has two elements for each level, so that siblings sort by frequency.
WITH RECURSIVE nodes AS (
    SELECT c.*, ARRAY[-c.total, c.feature] AS path FROM ({children_of_root}) c
    UNION ALL
    SELECT c.*, p.path || ARRAY[-c.total, c.feature] FROM nodes p, LATERAL ({children_of_node}) c
    WHERE cardinality(p.path) < 2 * :depth
)
SELECT cardinality(path) / 2 - 1 AS depth, feature_name(model_id, feature) AS feature,
       feature_name(model_id, parent) AS parent, total, positive, lift, chi2,
       outcome = 'kept' AS selected, outcome::text AS reason
FROM nodes ORDER BY path;

-- name: features_by_chi2
SELECT feature_name(model_id, feature) AS feature, total, positive, lift, chi2, gain,
       (SELECT weights[:weight_subscript] FROM weights w
        WHERE (w.model_id, w.feature) = (s.model_id, s.feature)) AS weight
FROM (SELECT * FROM feature_stats WHERE (model_id, task) = (:model_id, :task) AND outcome = 'kept'
      ORDER BY chi2 DESC, feature LIMIT :limit) s;

-- name: features_by_weight
-- For an imported version, which has no statistics.
SELECT feature_name(model_id, feature) AS feature, NULL AS total, NULL AS positive, NULL AS lift, NULL AS chi2,
       NULL AS gain, weights[:weight_subscript] AS weight
FROM (SELECT * FROM weights WHERE model_id = :model_id AND selected & :selection_flag <> 0
      ORDER BY abs(weights[:weight_subscript]) DESC, feature LIMIT :limit) w;

-- name: tree_path
-- The path from a root to a feature, in the tree for events or else in the tree for non-events.
WITH RECURSIVE path AS (
    (SELECT e.*, 0 AS distance FROM feature_edges e WHERE model_id = :model_id AND task IN (0, -1) AND
       feature = (SELECT feature_id(:model_id, :target, :slot, :context)) LIMIT 1)
    UNION ALL
    SELECT e.*, distance + 1 FROM path p
    JOIN feature_edges e ON (e.model_id, e.task, e.feature) = (p.model_id, p.task, p.parent)
)
SELECT feature_name(model_id, feature) FROM path ORDER BY distance DESC;
