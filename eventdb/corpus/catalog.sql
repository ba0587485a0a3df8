-- name: select_documents
-- The documents of a corpus, or only those among :names, in load order.
SELECT d.name AS document, d.revision, d.tokens,
       CASE WHEN d.label_source = 'gold' THEN (SELECT count(*) FROM annotations WHERE document_id = d.id) END AS gold_events,
       CASE WHEN t.tagging_id IS NOT NULL THEN (SELECT count(*) FROM mentions WHERE tagging_id = t.tagging_id) END
           AS tagged_events,
       coalesce(d.moved_to, d.source) AS source
FROM corpus_documents m JOIN documents d ON d.id = m.document_id
LEFT JOIN corpus_taggings t ON t.corpus_id = :corpus_id AND t.document_id = d.id
WHERE m.corpus_id = :corpus_id AND (CAST(:names AS text[]) IS NULL OR d.name = ANY (:names)) ORDER BY d.id;

-- name: select_deleted_documents
SELECT * FROM (
    SELECT DISTINCT ON (name) name AS document, revision, tokens, NULL AS gold_events, NULL AS tagged_events,
           coalesce(moved_to, source) AS source
    FROM documents d WHERE corpus_id = :corpus_id
      AND NOT EXISTS (SELECT FROM documents WHERE corpus_id = :corpus_id AND name = d.name AND is_current)
    ORDER BY name, revision DESC
) deleted WHERE CAST(:names AS text[]) IS NULL OR document = ANY (:names);

-- name: select_document_ids
SELECT d.name, d.id FROM corpus_documents m JOIN documents d ON d.id = m.document_id
WHERE m.corpus_id = :corpus_id AND d.name = ANY (CAST(:names AS text[]));

-- name: select_revisions
-- Every revision of the document that :document_id is a revision of, with the versions that pin it.
SELECT r.revision, r.created_at, r.source,
       ARRAY(SELECT DISTINCT m.name || '@' || m.version
             FROM snapshot_documents p JOIN model_inputs i USING (snapshot_id) JOIN models m ON m.id = i.model_id
             WHERE p.document_id = r.id ORDER BY 1) AS versions
FROM documents d JOIN documents r USING (corpus_id, name) WHERE d.id = :document_id ORDER BY r.revision;
