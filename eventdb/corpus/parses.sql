-- name: select_document_parses
-- One row for each of :document_ids, in that order: the concatenated parses of its sentences, and their sizes in
-- bytes as 32-bit big-endian integers.
SELECT coalesce(s.parse, ''), coalesce(s.sizes, '')
FROM unnest(CAST(:document_ids AS integer[])) WITH ORDINALITY d (id, ordinal),
LATERAL (
    SELECT string_agg(parse, '') AS parse, string_agg(int4send(length(parse)), '') AS sizes
    FROM (SELECT parse FROM sentences WHERE document_id = d.id ORDER BY start_char) ordered_sentences
) s
ORDER BY d.ordinal;

-- name: select_span_parses
-- The parse of each sentence that overlaps the characters from :start to :end.
SELECT parse FROM sentences
WHERE document_id = :document_id AND start_char < :end
  AND start_char >= (SELECT start_char FROM sentence_at(:document_id, :start))
ORDER BY start_char;

-- name: select_token_counts
SELECT id, d.tokens
FROM unnest(CAST(:document_ids AS integer[])) WITH ORDINALITY i (id, ordinal) JOIN documents d USING (id)
ORDER BY i.ordinal;

-- name: select_words
SELECT form, lemma, pos, tag FROM words WHERE id = ANY (CAST(:ids AS integer[])) ORDER BY id;

-- name: select_relations
SELECT name FROM relations WHERE id = ANY (CAST(:ids AS integer[])) ORDER BY id;
