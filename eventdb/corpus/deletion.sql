-- name: select_revision_ids
SELECT name, array_agg(id) FROM documents
WHERE corpus_id = :corpus_id AND name = ANY (CAST(:names AS text[])) GROUP BY name
HAVING bool_or(is_current) OR :include_deleted;

-- name: retire_revisions
UPDATE documents SET is_current = false WHERE id = ANY (:document_ids) AND is_current;

-- name: delete_taggings
DELETE FROM taggings WHERE document_id = ANY (:document_ids);

-- name: delete_subset_members
WITH members AS (DELETE FROM subset_documents WHERE document_id = ANY (:document_ids) RETURNING corpus_id)
SELECT DISTINCT corpus_id FROM members ORDER BY 1;

-- name: lock_revisions
-- This waits for any transaction that is creating a snapshot of the revisions.
SELECT FROM documents WHERE id = ANY (:document_ids) FOR UPDATE;

-- name: select_pins
-- The version is NULL for a snapshot that a running command uses.
SELECT DISTINCT d.name, m.name || '@' || m.version, m.id
FROM snapshot_documents p JOIN documents d ON d.id = p.document_id
LEFT JOIN model_inputs i USING (snapshot_id) LEFT JOIN models m ON m.id = i.model_id
WHERE p.document_id = ANY (:document_ids) ORDER BY m.id, d.name;

-- name: select_copies
SELECT DISTINCT c.name || '/' || d.name FROM documents d JOIN corpora c ON c.id = d.corpus_id
WHERE d.id <> ALL (:document_ids) AND d.tokens > 0
  AND (d.tokens, md5(d.text)) IN (SELECT tokens, md5(text) FROM documents WHERE id = ANY (:document_ids)) ORDER BY 1;

-- name: delete_revisions
DELETE FROM documents WHERE id = ANY (:document_ids);

-- name: select_subset_names
SELECT name FROM corpora WHERE parent_id = :corpus_id ORDER BY 1;

-- name: delete_corpus
DELETE FROM corpora WHERE id = :corpus_id;
