-- name: register_stage_versions
-- The outer query cannot see the inserted row, so exactly one of its two parts returns an id. Lock.WRITE is held.
WITH stored AS (
    SELECT id FROM stage_versions
    WHERE (arguments, factuality, time_expressions, dates) = (:arguments, :factuality, :time_expressions, :dates)
), inserted AS (
    INSERT INTO stage_versions (arguments, factuality, time_expressions, dates)
    SELECT :arguments, :factuality, :time_expressions, :dates WHERE NOT EXISTS (SELECT FROM stored) RETURNING id
)
SELECT id FROM stored UNION ALL SELECT id FROM inserted;

-- name: select_outdated_taggings
-- A replaced revision is in no view unless a subset holds it.
SELECT g.document_id, g.id FROM taggings g JOIN documents d ON d.id = g.document_id
LEFT JOIN stage_versions s ON s.id = g.stage_versions_id
WHERE (g.model_id, g.corpus_id) = (:model_id, :corpus_id) AND {condition}
  AND (s.arguments, s.factuality, s.time_expressions, s.dates)
      IS DISTINCT FROM (:arguments, :factuality, :time_expressions, :dates)
  AND (d.is_current OR (SELECT true FROM subset_documents WHERE document_id = d.id LIMIT 1));

-- name: reset_taggings
WITH reset AS (
    UPDATE taggings g SET stage_versions_id = :stage_versions_id, record_run_id = :run_id
    FROM unnest(CAST(:tagging_ids AS integer[]), CAST(:document_ids AS integer[])) t (id, document_id)
    WHERE (g.id, g.document_id) = (t.id, t.document_id) RETURNING g.id
), deleted AS (
    DELETE FROM time_mentions WHERE tagging_id = ANY (ARRAY(SELECT id FROM reset))
)
SELECT id FROM reset;

-- name: create_new_records
CREATE TEMP TABLE new_records AS SELECT id, {columns} FROM mentions LIMIT 0;

-- name: update_records
-- new_records has no statistics. Without the range, the planner could scan all mentions for each batch.
UPDATE mentions m SET ({columns}) = ({values}) FROM new_records n
WHERE m.id = n.id AND m.id BETWEEN (SELECT min(id) FROM new_records) AND (SELECT max(id) FROM new_records);
DROP TABLE new_records;

-- name: select_records
-- The index in :mention_ids, and the fields of Records.
SELECT i.ordinal - 1, tense, aspect, polarity, factuality, factuality_score, array_send(arguments),
       date_start, date_end, date_source, coalesce(date_expression, -1)
FROM unnest(CAST(:mention_ids AS bigint[])) WITH ORDINALITY i (id, ordinal),
LATERAL (SELECT * FROM mentions WHERE id = i.id AND factuality IS NOT NULL OFFSET 0) m ORDER BY i.ordinal;

-- name: select_time_mentions
SELECT g.document_id, (
    SELECT json_agg(json_build_array(start_char, end_char, type, value) ORDER BY start_char)
    FROM time_mentions WHERE tagging_id = g.id
)
FROM taggings g WHERE g.id = ANY (:tagging_ids) AND g.stage_versions_id IS NOT NULL;
