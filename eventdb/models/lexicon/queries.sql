-- name: select_review_terms
-- The order is by the expected number of wrongly labelled mentions. A term that the user gave or decided on has none.
WITH candidates AS (
    SELECT l.term_id, l.score, l.count, l.class_index, s.source, s.round,
           s.positive IS NOT FALSE OR l.score > 0 OR s.source NOT IN ('given', 'accepted') AS positive,
           coalesce(s.source IN ('given', 'accepted'), false) OR d.term_id IS NOT NULL AS is_decided,
           row_number() OVER (PARTITION BY l.class_index, l.score > 0 ORDER BY l.score DESC, l.count DESC) AS rank
    FROM lexicon l
    LEFT JOIN (SELECT DISTINCT ON (term_id) * FROM seeds WHERE model_id = :id AND dropped_round IS NULL
               ORDER BY term_id, class_index) s USING (term_id)
    LEFT JOIN decisions d ON d.model_id = l.model_id AND d.term_id = l.term_id
    WHERE l.model_id = :id AND (l.score > :min_score OR s.source IN ('given', 'accepted'))
)
SELECT term_lemma(term) AS term, term_pos(term) AS pos, class_label(m.parameters, positive, class_index) AS label,
       score > 0 AS is_tagged, source, round, score, count,
       ARRAY(SELECT before || '[' || text || ']' || after
             FROM examples(:model, t.term, CAST(:example_count AS integer))) AS examples
FROM candidates JOIN terms t ON t.id = term_id, models m
WHERE m.id = :id AND (score > 0 OR source IN ('given', 'accepted') OR (rank <= 60 AND NOT is_decided))
ORDER BY is_decided, (count + 1) / (1 + exp(least(abs(score), 50))) DESC, t.term;
