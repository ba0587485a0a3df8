-- name: select_max_id
SELECT coalesce(max(id), 0) FROM {table};

-- name: delete_ids
DELETE FROM {table} WHERE id = ANY (:ids);

-- name: select_document_ids
SELECT id FROM documents ORDER BY id;

-- name: select_vector_groups
-- Each group of count vectors is small enough to read at once.
SELECT 'triple_counts', 'segment_id', id FROM segments
UNION ALL SELECT 'snapshot_counts', 'snapshot_id', id FROM snapshots WHERE imported;

-- name: select_feature_ids
SELECT array_send(feature_ids) FROM {table} WHERE {column} = :id;

-- name: select_weighted_feature_ids
SELECT DISTINCT feature_id FROM context_weights;

-- name: delete_unused_terms
DELETE FROM terms t
WHERE NOT EXISTS (SELECT FROM triple_counts WHERE term_id = t.id)
  AND NOT EXISTS (SELECT FROM snapshot_counts WHERE term_id = t.id)
  AND NOT EXISTS (SELECT FROM lexicon WHERE term_id = t.id)
  AND NOT EXISTS (SELECT FROM seeds WHERE term_id = t.id)
  AND NOT EXISTS (SELECT FROM decisions WHERE term_id = t.id);

-- name: finish_sweep
-- The planner's statistics contain sample values.
SELECT nextval('vocabulary_generation');
ANALYZE (SKIP_LOCKED) words, terms, features, documents, sentences, annotations, mentions, time_mentions;
