-- The temporary table `manifest` has a row for each distinct document that the current load has accepted. It is a
-- table so that the loader's memory use does not depend on the number of documents.

-- name: reset_manifest
-- An earlier load on the same connection may have created the table.
CREATE TEMP TABLE IF NOT EXISTS manifest (
    name text COLLATE "C" PRIMARY KEY, digest text, source text COLLATE "C", position bigserial
);
TRUNCATE pg_temp.manifest;

-- name: select_entries
-- OFFSET 0 forces one index lookup for each name. A join could scan the table once for each batch.
SELECT e.name, e.digest, e.source
FROM unnest(CAST(:names AS text[])) n (name),
LATERAL (SELECT name, digest, source FROM manifest WHERE name = n.name OFFSET 0) e;

-- name: upsert_entries
INSERT INTO manifest (name, digest, source)
SELECT * FROM unnest(CAST(:names AS text[]), CAST(:digests AS text[]), CAST(:sources AS text[]))
ON CONFLICT (name) DO UPDATE SET source = excluded.source;

-- name: delete_entry
DELETE FROM manifest WHERE name = :name;

-- name: analyze_manifest
ANALYZE pg_temp.manifest (name, source);

-- name: select_document_ids
SELECT d.id, d.load_id = :load_id FROM manifest JOIN documents d USING (name)
WHERE corpus_id = :corpus_id AND is_current ORDER BY position;

-- name: select_unread_with_text
-- The current documents that have one of the texts, and that this load has not read.
SELECT h.text_md5, d.name
FROM unnest(CAST(:text_hashes AS text[])) h (text_md5),
LATERAL (SELECT id, name, corpus_id FROM documents WHERE md5(text) = h.text_md5 AND is_current OFFSET 0) d
WHERE d.corpus_id = :corpus_id AND (SELECT true FROM manifest WHERE name = d.name) IS NULL ORDER BY d.id;

-- name: select_relocated
-- The documents that this load read from another source than their recorded one, grouped by the recorded one.
SELECT coalesce(d.moved_to, d.source), array_agg(d.id) FROM manifest e JOIN documents d USING (name)
WHERE corpus_id = :corpus_id AND is_current AND e.source <> coalesce(d.moved_to, d.source) GROUP BY 1;

-- name: update_locations
UPDATE documents d SET moved_to = nullif(e.source, d.source) FROM manifest e
WHERE e.name = d.name AND d.id = ANY (:document_ids) AND (:may_replace OR e.source ^@ '/');

-- name: select_unread
-- The current documents that this load has not read, from one of the files or below one of the prefixes.
SELECT location, array_agg(name ORDER BY id) FROM documents d, coalesce(moved_to, source) location
WHERE corpus_id = :corpus_id AND is_current AND load_id <= :load_id
  AND (location = ANY (CAST(:files AS text[])) OR location ^@ ANY (CAST(:prefixes AS text[])))
  AND NOT EXISTS (SELECT FROM manifest WHERE name = d.name)
GROUP BY location ORDER BY location;
