-- name: select_document_ids
SELECT d.name, d.id FROM corpus_documents m JOIN documents d ON d.id = m.document_id WHERE m.corpus_id = :corpus_id;

-- name: select_field
-- The value of each document whose metadata has :key, as written or in lower case.
SELECT d.name, value
FROM corpus_documents m JOIN documents d ON d.id = m.document_id,
     coalesce(d.metadata ->> CAST(:key AS text), d.metadata ->> lower(:key)) value
WHERE m.corpus_id = :corpus_id AND value IS NOT NULL;

-- name: select_dates
SELECT d.name, d.date FROM corpus_documents m JOIN documents d ON d.id = m.document_id
WHERE m.corpus_id = :corpus_id AND d.date IS NOT NULL;
