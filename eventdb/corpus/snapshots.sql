-- Segments of every kind cover the same documents, so documents and tokens are counted in the 'common' ones only.

-- name: select_segment_ids
SELECT id FROM segments WHERE corpus_id = ANY (:corpus_ids) AND kind = ANY (:kinds) ORDER BY id;

-- name: count_tokens
SELECT coalesce(sum(tokens), 0)::bigint FROM segments WHERE id = ANY (:segment_ids) AND kind = 'common';

-- name: select_document_multiplicities
-- The documents that the segments add and do not remove, and the number of times that each is counted.
SELECT id, sum(sign) AS multiplicity FROM (
    SELECT unnest(added), 1 FROM segments WHERE id = ANY (:segment_ids) AND kind = 'common'
    UNION ALL SELECT unnest(removed), -1 FROM segments WHERE id = ANY (:segment_ids) AND kind = 'common'
) deltas (id, sign) GROUP BY id HAVING sum(sign) > 0;

-- name: lock_snapshot
-- The row lock prevents deletion until the transaction ends.
SELECT * FROM snapshots WHERE identity = :identity FOR KEY SHARE;

-- name: insert_snapshot
INSERT INTO snapshots (identity, corpora, documents, tokens, documents_sha256, min_feature_count, imported, word_filter)
VALUES (:identity, CAST(:corpora AS text[]), :documents, :tokens, :documents_sha256, :min_feature_count, :imported,
        :word_filter)
RETURNING id;

-- name: select_pinned_document_ids
SELECT document_id FROM snapshot_documents WHERE snapshot_id = :snapshot_id;

-- name: hash_documents
SELECT encode(sha256(coalesce(string_agg(sha256, '' ORDER BY sha256), '')), 'hex')
FROM documents WHERE id = ANY (:document_ids);
