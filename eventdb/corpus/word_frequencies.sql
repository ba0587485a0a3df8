-- name: select_distinct_texts
-- One of :document_ids for each distinct text. The content hash chooses it, so that no result depends on ids.
SELECT DISTINCT ON (text_sha256) id
FROM (SELECT id, sha256, sha256(convert_to(text, 'UTF8')) AS text_sha256 FROM documents WHERE id = ANY (:document_ids)) d
ORDER BY text_sha256, sha256;

-- name: select_max_word_id
SELECT coalesce(max(id), 0) FROM words;
