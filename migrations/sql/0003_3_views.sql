-- With the condition outside the union, a join on document_id can use the index of each table.
CREATE OR REPLACE VIEW corpus_documents AS
SELECT corpus_id, document_id FROM (
    SELECT corpus_id, id AS document_id, is_current FROM documents
    UNION ALL
    SELECT corpus_id, document_id, true FROM subset_documents
) members WHERE is_current;

-- The subqueries in the select list run only if a query uses their column.
CREATE VIEW mention_details AS
SELECT e.id AS mention_id, m.name AS model, m.version, c.name AS corpus, d.name AS document,
       e.start_char, e.end_char,
       (SELECT substr(s.text, e.start_char - s.start_char + 1, e.end_char - e.start_char)
        FROM sentence_at(d.id, e.start_char) s) AS text,
       e.lemma, e.pos, e.class, e.score,
       (SELECT s.text FROM sentence_at(d.id, e.start_char) s) AS sentence,
       e.subject, e.object, d.metadata,
       -- Of several versions of one lexicon, only the last to tag the corpus counts.
       ARRAY(
           SELECT DISTINCT typed.class
           FROM (
               SELECT DISTINCT ON (lexicon.name) o.id
               FROM taggings o JOIN models lexicon ON lexicon.id = o.model_id
               JOIN corpus_models a ON (a.corpus_id, a.model_id) = (o.corpus_id, o.model_id)
               WHERE o.document_id = d.id AND lexicon.family = 'bootstrapped'
               ORDER BY lexicon.name, o.corpus_id <> g.corpus_id, a.id DESC
           ) o, LATERAL (
               SELECT x.class FROM mentions x
               WHERE x.tagging_id = o.id AND x.focus_char >= e.start_char AND x.focus_char < e.end_char OFFSET 0
           ) typed
           ORDER BY 1
       ) AS types,
       e.tagging_id, g.is_active, d.is_current, c.kind = 'subset' AS in_subset
FROM mentions e
JOIN taggings g ON g.id = e.tagging_id
JOIN models m ON m.id = g.model_id
JOIN corpora c ON c.id = g.corpus_id
JOIN documents d ON d.id = g.document_id;
COMMENT ON VIEW mention_details IS 'Every stored mention, in any revision. events and current_events select from it.';

CREATE OR REPLACE VIEW events AS
SELECT mention_id, model, version, corpus, document, start_char, end_char, text, lemma, pos, class, score, sentence,
       subject, object, metadata
FROM mention_details WHERE is_current OR in_subset;
COMMENT ON VIEW events IS 'The mentions of every version and subset, so a word can occur many times. See current_events.';

CREATE VIEW current_events AS
SELECT mention_id, model, version, corpus, document, start_char, end_char, text, lemma, pos, class, score, sentence,
       subject, object, metadata, types
FROM mention_details WHERE is_current AND is_active;
COMMENT ON VIEW current_events IS 'Each event in a current document, once, as the active version of its corpus found it.';

CREATE VIEW corpus_taggings AS
SELECT m.corpus_id, g.id AS tagging_id, g.document_id
FROM corpus_documents m JOIN taggings g ON g.document_id = m.document_id
WHERE g.is_active AND m.corpus_id NOT IN (SELECT c.id FROM corpus_models a JOIN corpora c ON c.id = a.corpus_id WHERE c.kind = 'subset')
UNION ALL
SELECT v.corpus_id, g.id, g.document_id
FROM corpus_versions v JOIN corpora c ON c.id = v.corpus_id
JOIN taggings g ON (g.model_id, g.corpus_id) = (v.model_id, v.corpus_id)
WHERE v.is_active AND c.kind = 'subset';
COMMENT ON VIEW corpus_taggings IS
    'The tagging that supplies the events of each document of each corpus. A subset inherits them until it is tagged.';

CREATE FUNCTION get_corpus_id(corpus text) RETURNS integer LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    result integer := (SELECT c.id FROM eventdb.corpora c WHERE c.name = corpus);
BEGIN
    IF result IS NULL THEN
        RAISE EXCEPTION 'there is no corpus "%"', corpus USING ERRCODE = 'no_data_found';
    END IF;
    RETURN result;
END $$;
COMMENT ON FUNCTION get_corpus_id IS 'The id of a corpus or subset.';

CREATE FUNCTION corpus_events(corpus text) RETURNS SETOF current_events LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT mention_id, model, version, corpus_events.corpus COLLATE "C", document, start_char, end_char, text, lemma, pos,
           class, score, sentence, subject, object, metadata, types
    FROM mention_details JOIN corpus_taggings t USING (tagging_id)
    WHERE t.corpus_id = get_corpus_id(corpus_events.corpus);
END;
COMMENT ON FUNCTION corpus_events IS 'The events of one corpus or subset, once each, with the columns of current_events.';

-- One pass over the count vectors that the conditions on corpus and term select, whatever the number of corpora.
CREATE OR REPLACE VIEW triples AS
SELECT c.name AS corpus, t.term, f.role, f.relation, f.other, sum(u.count) AS count
FROM triple_counts k
CROSS JOIN LATERAL (SELECT unnest(k.feature_ids), unnest(k.counts)) u (feature_id, count)
JOIN segments s ON s.id = k.segment_id AND s.kind = 'common'
JOIN corpora c ON c.id = s.corpus_id
JOIN terms t ON t.id = k.term_id
JOIN features f ON f.id = u.feature_id
GROUP BY c.name, t.term, f.role, f.relation, f.other HAVING sum(u.count) > 0;

-- A deleted document leaves its subsets too.
CREATE OR REPLACE FUNCTION concordance(corpus text, term text, max_lines integer DEFAULT 20)
RETURNS TABLE (document text, start_char integer, end_char integer, before text, text text, after text)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT w.document, o.start_char, w.end_char, w.before, w.text, w.after
    FROM (
        SELECT o.* FROM corpora c,
            occurrences(term, ARRAY(SELECT s.id FROM segments s WHERE s.corpus_id = c.id)) o
        WHERE c.name = corpus
          AND (SELECT true FROM corpus_documents m WHERE (m.corpus_id, m.document_id) = (c.id, o.document_id))
        LIMIT max_lines
    ) o, word_in_sentence(o.document_id, o.start_char) w;
END;

ANALYZE corpora, models, corpus_models, segments, documents, subset_documents, taggings, mentions;
