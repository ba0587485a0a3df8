-- The counts of a snapshot. A vector is a row (term_id, feature_ids, counts), and {vectors} stands for a statement
-- that returns vectors: sum_vectors or select_stored_vectors. Those two have no semicolon, because they are subqueries.

-- name: select_segment_ids
SELECT segment_id FROM snapshot_segments WHERE snapshot_id = :snapshot_id;

-- name: select_document_ids
SELECT document_id FROM snapshot_documents WHERE snapshot_id = :snapshot_id;

-- name: select_built_in_segment_ids
-- Only the built-in corpus has counts without documents. All of its words are public.
SELECT s.id FROM segments s JOIN corpora c ON c.id = s.corpus_id WHERE s.id = ANY (:segment_ids) AND c.kind = 'counts';

-- name: select_counted_terms
SELECT term FROM terms t
WHERE term = ANY (CAST(:terms AS text[]))
  AND EXISTS (SELECT FROM triple_counts WHERE term_id = t.id AND segment_id = ANY (:segment_ids));

-- name: select_frequent_features
SELECT feature_id FROM (
    SELECT unnest(feature_ids), unnest(counts) FROM triple_counts WHERE segment_id = ANY (:segment_ids)
) cells (feature_id, count)
GROUP BY feature_id HAVING sum(count) >= :min_feature_count;

-- name: sum_vectors
-- Sum each term's vectors over the segments, restricted to :feature_ids. Aggregating one term at a time keeps the
-- hash table in the CPU cache. The + 0 prevents one index probe for each segment.
SELECT t.term_id, v.feature_ids, v.counts
FROM (SELECT DISTINCT term_id FROM triple_counts WHERE segment_id = ANY (:segment_ids)) t,
LATERAL (
    SELECT array_agg(feature_id) AS feature_ids, array_agg(count) AS counts FROM (
        SELECT feature_id, sum(count)::integer AS count FROM (
            SELECT unnest(feature_ids), unnest(counts) FROM triple_counts
            WHERE term_id = t.term_id AND segment_id BETWEEN :min_segment_id AND :max_segment_id
              AND segment_id + 0 = ANY (:segment_ids)
        ) cells (feature_id, count)
        WHERE feature_id = ANY (:feature_ids) GROUP BY feature_id HAVING sum(count) > 0
    ) sums HAVING count(*) > 0
) v

-- name: select_stored_vectors
SELECT term_id, feature_ids, counts FROM snapshot_counts WHERE snapshot_id = :snapshot_id

-- name: insert_vectors
INSERT INTO snapshot_counts (snapshot_id, term_id, feature_ids, counts)
SELECT :snapshot_id, term_id, feature_ids, counts FROM ({vectors}) v;

-- name: encode_vectors
SELECT (SELECT term FROM terms WHERE id = v.term_id), array_send(feature_ids), array_send(counts) FROM ({vectors}) v;

-- name: select_features
SELECT role, relation, other, id FROM features WHERE id = ANY (:feature_ids);
