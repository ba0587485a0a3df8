-- name: select_lineage_versions
-- The versions that tag :corpus_id or, for a subset, an ancestor: its own first, and then those of the root corpus.
WITH RECURSIVE lineage AS (
    SELECT id, parent_id FROM corpora WHERE id = :corpus_id
    UNION ALL SELECT c.id, c.parent_id FROM corpora c JOIN lineage l ON l.parent_id = c.id
)
SELECT v.model || '@' || v.version, v.corpus_id, v.threshold, v.is_active, m.family = 'bootstrapped'
FROM lineage l JOIN corpus_versions v ON v.corpus_id = l.id JOIN models m ON m.id = v.model_id
ORDER BY l.id <> :corpus_id, l.parent_id IS NOT NULL, l.id DESC, v.model_id;

-- name: select_last_versions
SELECT model_id, threshold FROM corpus_models WHERE corpus_id = :corpus_id ORDER BY id DESC LIMIT :count;

-- name: delete_corpus_model
DELETE FROM corpus_models WHERE corpus_id = :corpus_id AND model_id = :model_id;

-- name: insert_corpus_model
INSERT INTO corpus_models (corpus_id, model_id, threshold) VALUES (:corpus_id, :model_id, :threshold);

-- name: is_taggable
-- A condition on the document d. A corpus also tags the replaced revisions that its subsets hold, so that those
-- inherit events for all of their documents.
(d.corpus_id = :corpus_id AND d.is_current
 OR (SELECT true FROM subset_documents WHERE document_id = d.id AND :corpus_id IN (d.corpus_id, corpus_id) LIMIT 1))

-- name: select_untagged
-- {candidates} is a query for document ids. A NULL :threshold accepts a tagging at any threshold.
SELECT d.id FROM documents d WHERE d.id IN ({candidates}) AND {is_taggable} AND (
    SELECT true FROM taggings WHERE (document_id, model_id, corpus_id) = (d.id, :model_id, :corpus_id)
      AND threshold = coalesce(:threshold, threshold)
) IS NULL;

-- name: all_candidates
SELECT id FROM documents WHERE corpus_id = :corpus_id
UNION ALL SELECT document_id FROM subset_documents WHERE corpus_id = :corpus_id

-- name: listed_candidates
SELECT unnest(CAST(:document_ids AS integer[]))

-- name: delete_other_thresholds
DELETE FROM taggings
WHERE model_id = :model_id AND corpus_id = :corpus_id AND document_id = ANY (:document_ids) AND threshold <> :threshold;

-- name: insert_taggings
-- A concurrent command may have tagged or deleted some of the documents.
INSERT INTO taggings (model_id, corpus_id, document_id, threshold, run_id, record_run_id, stage_versions_id)
SELECT :model_id, :corpus_id, d.id, :threshold, :run_id, :run_id, :stage_versions_id FROM documents d
WHERE d.id = ANY (:document_ids) AND {is_taggable} ORDER BY d.id
ON CONFLICT DO NOTHING RETURNING document_id, id;

-- name: move_taggings
-- Records depend on the document's date, so a new date makes them outdated.
UPDATE taggings g SET document_id = m.new_id, stage_versions_id = CASE
    WHEN (SELECT date FROM documents WHERE id = m.old_id) IS NOT DISTINCT FROM (SELECT date FROM documents WHERE id = m.new_id)
    THEN g.stage_versions_id END
FROM unnest(CAST(:old_ids AS integer[]), CAST(:new_ids AS integer[])) m (old_id, new_id)
WHERE g.document_id = m.old_id AND g.corpus_id = :corpus_id RETURNING g.model_id;

-- name: refresh_active_taggings
SELECT refresh_active_taggings(CAST(:document_ids AS integer[]));

-- name: select_tagging_ids
SELECT document_id, id FROM taggings
WHERE model_id = :model_id AND corpus_id = :corpus_id AND document_id = ANY (:document_ids)
  AND threshold = coalesce(:threshold, threshold);

-- name: count_mentions
SELECT count(*) FROM mentions WHERE tagging_id = ANY (:tagging_ids);

-- name: select_mentions
SELECT t.id, m.* FROM unnest(CAST(:tagging_ids AS integer[])) t (id), LATERAL (
    SELECT start_char, end_char, class, score, id, lemma, pos, subject, object
    FROM mentions WHERE tagging_id = t.id ORDER BY start_char
) m;

-- name: select_mention
SELECT m.name || '@' || m.version AS model, d.id AS document_id, d.name AS document_name,
       e.start_char, e.end_char, e.focus_char, e.class AS label, e.score, e.context_score, e.context_class_score,
       left(s.text, e.start_char - s.start_char) AS before,
       substr(s.text, e.start_char - s.start_char + 1, e.end_char - e.start_char) AS text,
       substr(s.text, e.end_char - s.start_char + 1) AS after,
       (SELECT to_json(v) FROM (
           SELECT arguments, factuality, time_expressions, dates FROM stage_versions WHERE id = g.stage_versions_id
       ) v) AS stage_versions
FROM mentions e JOIN taggings g ON g.id = tagging_id JOIN models m ON m.id = g.model_id
JOIN documents d ON d.id = g.document_id, sentence_at(d.id, e.start_char) s WHERE e.id = :id;
