-- Feature statistics, the feature tree and TSEL (Jeong and Myaeng 2013, section 4), over temporary tables.
-- Task 0 is events against non-events, task -1 is the reverse, and each other task is one class against the rest.
-- `feature` is a key, and the placeholders in braces are its bit layout, from keys.py.

-- name: create_inputs
DROP TABLE IF EXISTS pg_temp.task_sizes, pg_temp.counts, pg_temp.ancestors, pg_temp.statistics, pg_temp.nodes,
    pg_temp.context_ancestors, pg_temp.edges, pg_temp.tree, pg_temp.selected_features;
CREATE TEMP TABLE task_sizes (task smallint, examples integer, positives integer);
-- The number of tokens that have the feature, and of those that are positive.
CREATE TEMP TABLE counts (task smallint, feature bigint, total integer, positive integer);
-- The concept hierarchy. Each concept is its own ancestor at distance 0.
CREATE TEMP TABLE ancestors (concept integer, ancestor integer, distance integer);
-- The features that the classifiers received. `for_classes` is 0 or 1.
CREATE TEMP TABLE selected_features (for_classes integer, feature bigint);

-- name: analyze_table
ANALYZE {table};

-- name: analyze_tree_tables
ANALYZE nodes (task, feature, target, context), context_ancestors, edges (task, feature);

-- name: force_hash_joins
-- Every join here is of whole tables, and the planner cannot estimate the size of a recursive query.
SET LOCAL enable_mergejoin = off; SET LOCAL enable_nestloop = off;

-- name: reset_join_methods
RESET enable_mergejoin; RESET enable_nestloop;

-- name: create_statistics
-- a, b, c and d are the cells of the 2x2 table. Lift is a ratio times a constant, so equal ratios tie exactly.
CREATE TEMP TABLE statistics AS
SELECT task, feature, total, positive,
       (a + :smoothing * positives / n) / (total + :smoothing) * (n / CASE WHEN :printed THEN total ELSE positives END) AS lift,
       coalesce(n * (a * d - b * c) * (a * d - b * c) / nullif((a + b) * (c + d) * (a + c) * (b + d), 0), 0) AS chi2,
       (a * ln(a + 1e-300) + b * ln(b + 1e-300) + c * ln(c + 1e-300) + d * ln(d + 1e-300)
        - (a + b) * ln(a + b) - (c + d) * ln(c + d + 1e-300) + entropy) / n / ln(2::float8) AS gain
FROM counts
JOIN (
    SELECT task, n, positives, n * ln(n) - positives * ln(positives + 1e-300) - (n - positives) * ln(n - positives + 1e-300)
    FROM (SELECT task, examples::float8, positives::float8 FROM task_sizes) t (task, n, positives) OFFSET 0
) t (task, n, positives, entropy) USING (task),
LATERAL (SELECT positive::float8, (total - positive)::float8, positives - positive, n - positives - total + positive)
    cells (a, b, c, d);

-- name: create_nodes
-- Step 1: a feature becomes a node unless over half of its tokens are negative.
CREATE TEMP TABLE nodes AS
SELECT task, feature, lift, (feature >> {target_shift})::integer AS target, (feature & {concept_id_mask})::integer AS context
FROM statistics WHERE 2 * positive >= total;

-- name: create_context_ancestors
-- A context can also be removed, at one step above its highest hypernym, which turns a CF into an LSF.
CREATE TEMP TABLE context_ancestors AS
SELECT * FROM ancestors
UNION ALL SELECT concept, 0, max(distance) + 1 FROM ancestors WHERE concept <> 0 GROUP BY concept;

-- name: create_edges
CREATE TEMP TABLE edges (task smallint, feature bigint, parent bigint, lift float8, parent_lift float8);

-- name: attach_nodes
-- Step 2: attach each node that has no parent yet to its nearest ancestor node within a distance of :max_distance.
-- At equal distance, generalise the context before the target, and then order by key.
INSERT INTO edges
SELECT DISTINCT ON (n.task, n.feature) n.task, n.feature, p.feature, n.lift, p.lift
FROM (SELECT * FROM nodes n WHERE NOT EXISTS (SELECT FROM edges e WHERE (e.task, e.feature) = (n.task, n.feature)) OFFSET 0) n
JOIN ancestors t ON t.concept = n.target AND t.distance <= :max_distance
JOIN context_ancestors c ON c.concept = n.context AND c.distance <= :max_distance AND t.distance + c.distance BETWEEN 1 AND :max_distance
JOIN nodes p ON p.task = n.task AND p.feature
    = (t.ancestor::bigint << {target_shift})
      + CASE WHEN c.ancestor = 0 THEN 0 ELSE (n.feature & ({concept_id_mask}::bigint << {slot_shift})) + c.ancestor END
ORDER BY n.task, n.feature, t.distance + c.distance, t.distance, p.feature;

-- name: create_tree
-- Step 3, TSEL. The paper selects a node on each path, discards any selected node that has a selected descendant,
-- and repeats below it. The fixed point is each topmost node that no descendant dominates with a higher lift (without
-- :highest, that no child dominates), and this computes it directly. `selected_node` is that node, for its subtree.
CREATE TEMP TABLE tree AS
WITH RECURSIVE dominated (task, feature, lift) AS (
    SELECT task, parent, lift FROM edges WHERE lift > parent_lift
    UNION
    -- A lift propagates upwards only while it is the higher one. Otherwise the higher lift propagates instead.
    SELECT e.task, e.parent, b.lift FROM dominated b JOIN edges e USING (task, feature)
    WHERE :highest AND b.lift > e.parent_lift
), flagged_nodes AS MATERIALIZED (
    SELECT task, feature, e.parent, b.feature IS NULL AS is_maximal
    FROM nodes LEFT JOIN edges e USING (task, feature)
    LEFT JOIN (SELECT DISTINCT task, feature FROM dominated) b USING (task, feature)
), walk (task, feature, parent, selected_node) AS (
    SELECT task, feature, parent, CASE WHEN is_maximal THEN feature END FROM flagged_nodes WHERE parent IS NULL
    UNION ALL
    SELECT m.task, m.feature, m.parent, coalesce(w.selected_node, CASE WHEN m.is_maximal THEN m.feature END)
    FROM walk w JOIN flagged_nodes m ON (m.task, m.parent) = (w.task, w.feature)
)
SELECT * FROM walk;

-- name: tsel_statistics
-- A {source} for rank_features: the statistics of only the nodes that TSEL selected.
(SELECT s.* FROM statistics s JOIN tree t USING (task, feature) WHERE t.selected_node = t.feature) tsel_statistics

-- name: rank_features
-- Step 4: the keys for recognition or for classes, in descending order of their highest {measure} in any task.
SELECT coalesce(string_agg(int8send(feature), ''), '') FROM (
    SELECT feature FROM {source} WHERE (task > 0) = :for_classes
    GROUP BY feature ORDER BY max({measure}) DESC, feature
) ranked;

-- name: insert_edges
INSERT INTO feature_edges (model_id, task, feature, parent)
SELECT :model_id, task, feature, parent FROM tree ORDER BY task, feature;

-- name: insert_statistics
INSERT INTO feature_stats (model_id, task, feature, total, positive, lift, chi2, gain, outcome, covered_by)
SELECT :model_id, s.task, s.feature, total, positive, lift, chi2, CASE WHEN gain > 1e-30 THEN gain ELSE 0 END,
       CASE WHEN :by_tree AND t.feature IS NULL THEN 'mostly negative'
            WHEN k.feature IS NOT NULL THEN 'kept'
            WHEN NOT :by_tree OR t.selected_node = s.feature THEN 'ranked too low'
            WHEN t.selected_node IS NULL THEN 'beaten below'
            ELSE 'covered' END::outcome,
       CASE WHEN :by_tree THEN nullif(t.selected_node, s.feature) END
FROM statistics s
LEFT JOIN tree t USING (task, feature)
LEFT JOIN selected_features k ON k.feature = s.feature AND k.for_classes = (s.task > 0)::integer
ORDER BY s.task, s.feature;
