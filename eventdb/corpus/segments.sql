-- name: insert_segment
INSERT INTO segments (corpus_id, kind, added, removed, tokens)
VALUES (:corpus_id, :kind, CAST(:added AS integer[]), CAST(:removed AS integer[]), :tokens)
RETURNING id;

-- name: select_pending_documents
-- The difference between the documents of a corpus and those that its segments of :kind have counted. The sign is 1
-- for documents whose counts must be added, and -1 for superseded and deleted revisions whose counts must be subtracted.
SELECT sign, array_agg(id ORDER BY id) FROM (
    SELECT id, sum(sign) AS sign FROM (
        SELECT document_id, 1 FROM corpus_documents WHERE corpus_id = :corpus_id
        UNION ALL SELECT unnest(added), -1 FROM segments WHERE corpus_id = :corpus_id AND kind = :kind
        UNION ALL SELECT unnest(removed), 1 FROM segments WHERE corpus_id = :corpus_id AND kind = :kind
    ) deltas (id, sign) GROUP BY id
) net_deltas WHERE sign <> 0 GROUP BY sign;

-- name: remove_documents
-- Remove :document_ids from the segments that list them, and return what those segments still add and remove.
WITH affected AS (
    SELECT s.id, sum(m.sign * (SELECT tokens FROM documents WHERE id = m.id)) AS tokens
    FROM segments s, LATERAL (SELECT unnest(added), 1 UNION ALL SELECT unnest(removed), -1) m (id, sign)
    WHERE m.id = ANY (CAST(:document_ids AS integer[])) GROUP BY s.id
)
UPDATE segments s
SET added = ARRAY(SELECT id FROM unnest(added) id WHERE id <> ALL (CAST(:document_ids AS integer[]))),
    removed = ARRAY(SELECT id FROM unnest(removed) id WHERE id <> ALL (CAST(:document_ids AS integer[]))),
    tokens = s.tokens - a.tokens
FROM affected a WHERE a.id = s.id
RETURNING s.id, kind, added, removed;

-- name: delete_counts
DELETE FROM triple_counts WHERE segment_id = :segment_id;
