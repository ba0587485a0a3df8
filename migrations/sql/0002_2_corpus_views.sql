-- Function bodies are bound when they are created, so they work under any search_path.

CREATE VIEW corpus_documents AS
SELECT corpus_id, id AS document_id FROM documents WHERE is_current
UNION ALL
SELECT corpus_id, document_id FROM subset_documents;
COMMENT ON VIEW corpus_documents IS 'The revisions that each corpus or subset holds now.';

CREATE FUNCTION unpack_parse(parse bytea)
RETURNS TABLE (token integer, word_id integer, start_char integer, end_char integer, head integer, relation_id integer)
LANGUAGE sql IMMUTABLE PARALLEL SAFE ROWS 25
BEGIN ATOMIC
    SELECT i / 14,
           (get_byte(parse, i) << 24) + (get_byte(parse, i + 1) << 16) + (get_byte(parse, i + 2) << 8) + get_byte(parse, i + 3),
           start,
           start + (get_byte(parse, i + 8) << 8) + get_byte(parse, i + 9),
           i / 14 + (get_byte(parse, i + 10) << 24 >> 16) + get_byte(parse, i + 11),
           (get_byte(parse, i + 12) << 8) + get_byte(parse, i + 13)
    FROM generate_series(0, length(parse) - 1, 14) i,
         LATERAL (SELECT (get_byte(parse, i + 4) << 24) + (get_byte(parse, i + 5) << 16)
                       + (get_byte(parse, i + 6) << 8) + get_byte(parse, i + 7)) s (start);
END;
COMMENT ON FUNCTION unpack_parse IS 'The tokens in a value of sentences.parse.';

CREATE FUNCTION sentence_at(document integer, "offset" integer) RETURNS SETOF sentences
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1
BEGIN ATOMIC
    SELECT * FROM sentences s WHERE s.document_id = document AND s.start_char <= "offset"
    ORDER BY s.start_char DESC LIMIT 1;
END;
COMMENT ON FUNCTION sentence_at IS 'The sentence around an offset of a document.';

CREATE VIEW tokens AS
SELECT c.name AS corpus, d.name AS document, s.number AS sentence, t.token, t.start_char, t.end_char,
       substr(s.text, t.start_char - s.start_char + 1, t.end_char - t.start_char) AS text,
       w.lemma, w.pos, w.tag, t.head, r.name AS relation, d.id AS document_id
FROM corpora c
JOIN corpus_documents m ON m.corpus_id = c.id
JOIN documents d ON d.id = m.document_id
JOIN sentences s ON s.document_id = d.id
CROSS JOIN LATERAL unpack_parse(s.parse) t
LEFT JOIN words w ON w.id = t.word_id
LEFT JOIN relations r ON r.id = t.relation_id;
COMMENT ON VIEW tokens IS 'Every token. sentence, token and head count from 0; a root is its own head.';

CREATE VIEW triples AS
SELECT c.name AS corpus, t.term, f.role, f.relation, f.other, n.count
FROM corpora c
CROSS JOIN terms t
CROSS JOIN LATERAL (
    SELECT u.feature_id, sum(u.count) AS count
    FROM triple_counts k
    JOIN segments s ON s.id = k.segment_id
    CROSS JOIN LATERAL (SELECT unnest(k.feature_ids), unnest(k.counts)) u (feature_id, count)
    WHERE k.term_id = t.id AND s.corpus_id = c.id AND s.kind = 'common'
    GROUP BY u.feature_id HAVING sum(u.count) > 0
) n
JOIN features f ON f.id = n.feature_id;
COMMENT ON VIEW triples IS 'How often each common noun occurs in each context. role: is the term head or dependent?';

CREATE FUNCTION occurrences(term text, segments integer[])
RETURNS TABLE (document_id integer, start_char integer) LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT unnest(k.document_ids), unnest(k.start_chars)
    FROM triple_counts k
    WHERE k.term_id = (SELECT t.id FROM terms t WHERE t.term = lower(occurrences.term))
      AND k.segment_id + 0 = ANY (segments)
    ORDER BY k.segment_id;
END;
COMMENT ON FUNCTION occurrences IS 'The places of a term in some segments, replaced revisions included.';

CREATE FUNCTION word_in_sentence(document_id integer, start_char integer)
RETURNS TABLE (document text, end_char integer, before text, text text, after text)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1
BEGIN ATOMIC
    SELECT (SELECT d.name FROM documents d WHERE d.id = s.document_id), t.end_char,
           substr(s.text, 1, t.start_char - s.start_char),
           substr(s.text, t.start_char - s.start_char + 1, t.end_char - t.start_char),
           substr(s.text, t.end_char - s.start_char + 1)
    FROM sentence_at(word_in_sentence.document_id, word_in_sentence.start_char) s, unpack_parse(s.parse) t
    WHERE t.start_char = word_in_sentence.start_char;
END;
COMMENT ON FUNCTION word_in_sentence IS 'The token at an offset, with the rest of its sentence on each side.';

CREATE FUNCTION concordance(corpus text, term text, max_lines integer DEFAULT 20)
RETURNS TABLE (document text, start_char integer, end_char integer, before text, text text, after text)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT w.document, o.start_char, w.end_char, w.before, w.text, w.after
    FROM (
        SELECT o.* FROM corpora c,
            occurrences(term, ARRAY(SELECT s.id FROM segments s WHERE s.corpus_id = c.id)) o
        WHERE c.name = corpus
          AND (c.kind = 'subset' OR (SELECT d.is_current FROM documents d WHERE d.id = o.document_id))
        LIMIT max_lines
    ) o, word_in_sentence(o.document_id, o.start_char) w;
END;
COMMENT ON FUNCTION concordance IS 'A term''s first occurrences in a corpus, each in its sentence.';
