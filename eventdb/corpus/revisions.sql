-- name: select_current_revisions
-- OFFSET 0 forces one index lookup for each name. A join could scan the corpus once for each batch.
SELECT d.name, d.id, d.sha256, coalesce(d.moved_to, d.source), d.label_source,
       CASE WHEN d.label_source IS NOT NULL THEN
           (SELECT json_agg(attributes ORDER BY number) FROM annotations WHERE document_id = d.id) END,
       d.date, CASE WHEN d.has_time_annotations THEN list_time_annotations(d.id) END
FROM unnest(CAST(:names AS text[])) n (name),
LATERAL (SELECT * FROM documents WHERE corpus_id = :corpus_id AND name = n.name AND is_current OFFSET 0) d;

-- name: select_last_revisions
-- A deleted document has a last revision too.
SELECT d.name, d.id, d.revision, d.is_current
FROM unnest(CAST(:names AS text[])) n (name),
LATERAL (SELECT * FROM documents WHERE corpus_id = :corpus_id AND name = n.name ORDER BY revision DESC LIMIT 1) d;

-- name: supersede_revisions
UPDATE documents SET is_current = false WHERE id = ANY (:document_ids);

-- name: rename_revisions
-- If a deleted document had the new name, the revisions are numbered after its last one.
UPDATE documents
SET name = :new_name, moved_to = CASE WHEN is_current THEN nullif(:source, source) ELSE moved_to END,
    revision = revision + (SELECT coalesce(max(revision), 0) FROM documents WHERE corpus_id = :corpus_id AND name = :new_name)
WHERE corpus_id = :corpus_id AND name = :name
  AND NOT EXISTS (SELECT FROM documents WHERE corpus_id = :corpus_id AND name = :new_name AND is_current);

-- name: allocate_document_ids
-- COPY cannot return the ids that it generates.
SELECT nextval('documents_id_seq') FROM generate_series(1, :count);

-- name: select_documents
-- One row for each of :document_ids, in that order. Each annotation is an array of the fields of an Event.
SELECT d.name, d.text, d.metadata, d.label_source,
       (SELECT json_agg(json_build_array(start_char, end_char, class, NULL, attributes) ORDER BY number)
        FROM annotations WHERE document_id = d.id),
       d.date, CASE WHEN d.has_time_annotations THEN list_time_annotations(d.id) END
FROM unnest(CAST(:document_ids AS integer[])) WITH ORDINALITY i (id, ordinal) JOIN documents d USING (id)
ORDER BY i.ordinal;
