CREATE FUNCTION feature_name(model_id integer, feature bigint) RETURNS text LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN (
    SELECT coalesce(nullif(concat_ws(' & ', nullif(t.name, ''), nullif(s.name, '') || '=' || c.name), ''), '(bias)')
    FROM concepts t, concepts s, concepts c
    WHERE (t.model_id, t.number) = (feature_name.model_id, (feature >> 42)::integer)
      AND (s.model_id, s.number) = (feature_name.model_id, (feature >> 21 & 2097151)::integer)
      AND (c.model_id, c.number) = (feature_name.model_id, (feature & 2097151)::integer)
);
COMMENT ON FUNCTION feature_name IS 'A feature in words: "target", "slot=context" or "target & slot=context".';

CREATE FUNCTION feature_id(model_id integer, target text, slot text, context text) RETURNS bigint LANGUAGE sql STABLE
RETURN (
    SELECT (t.number::bigint << 42) + (s.number::bigint << 21) + c.number
    FROM concepts t, concepts s, concepts c
    WHERE (t.model_id, t.name) = (feature_id.model_id, target) AND (s.model_id, s.name) = (feature_id.model_id, slot)
      AND (c.model_id, c.name) = (feature_id.model_id, context)
);
COMMENT ON FUNCTION feature_id IS 'The feature with these parts, each the empty string if it is absent.';

CREATE VIEW tasks AS
SELECT id AS model_id, name AS model, version, 0::smallint AS number, 'recognition' AS task
FROM models WHERE family = 'trained'
UNION ALL
SELECT id, name, version, -1::smallint, 'non-events' FROM models WHERE (parameters -> 'nonevent_tree')::boolean
UNION ALL
SELECT id, name, version, number::smallint, class
FROM models, jsonb_array_elements_text(summary -> 'classes') WITH ORDINALITY c (class, number);
COMMENT ON VIEW tasks IS 'What a trained version decides: recognition, and each class against the rest.';

CREATE VIEW selections AS
SELECT k.model, k.version, k.task, feature_name(s.model_id, s.feature) AS feature,
       s.outcome = 'kept' AS selected, s.outcome::text AS reason, feature_name(s.model_id, s.covered_by) AS covered_by,
       s.total, s.positive, s.lift, s.chi2, s.gain, s.feature AS feature_id
FROM tasks k JOIN feature_stats s ON (s.model_id, s.task) = (k.model_id, k.number);
COMMENT ON VIEW selections IS 'Why each feature was kept or dropped, and which ancestor covers it.';

CREATE VIEW feature_tree AS
SELECT k.model, k.version, k.task, feature_name(e.model_id, e.feature) AS feature,
       feature_name(e.model_id, e.parent) AS parent, s.outcome = 'kept' AS selected, s.outcome::text AS reason,
       s.total, s.positive, s.lift, s.chi2, s.gain, e.feature AS feature_id, e.parent AS parent_id
FROM tasks k
JOIN feature_edges e ON (e.model_id, e.task) = (k.model_id, k.number)
JOIN feature_stats s ON (s.model_id, s.task, s.feature) = (e.model_id, e.task, e.feature);
COMMENT ON VIEW feature_tree IS 'Each task''s feature tree. parent is NULL under the root.';

CREATE VIEW feature_weights AS
SELECT k.model, k.version, k.task, feature_name(w.model_id, w.feature) AS feature,
       w.weights[CASE k.number WHEN 0 THEN 1 ELSE k.number + 2 END] AS weight,
       w.selected & CASE k.number WHEN 0 THEN 1 ELSE 2 END <> 0 AS selected, w.feature AS feature_id
FROM tasks k JOIN weights w USING (model_id)
WHERE k.number >= 0;
COMMENT ON VIEW feature_weights IS 'What each feature adds to the log odds of an event, or of a class.';
