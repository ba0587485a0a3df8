-- Each view is replaced and not dropped, so that users' views on it and its privileges remain. New columns come last.

CREATE TRIGGER no_change BEFORE UPDATE OR TRUNCATE ON stage_versions EXECUTE FUNCTION refuse_change();

-- The subqueries in the select list run only if a query uses their column.
CREATE OR REPLACE VIEW mention_details AS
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
       e.tagging_id, g.is_active, d.is_current, c.kind = 'subset' AS in_subset,
       d.date AS document_date, e.tense, e.aspect, e.polarity, e.factuality, e.factuality_score,
       e.agent, e.patient, e.location, e.date_start, e.date_end, e.date_source, e.date_expression,
       e.arguments, g.document_id
FROM mentions e
JOIN taggings g ON g.id = e.tagging_id
JOIN models m ON m.id = g.model_id
JOIN corpora c ON c.id = g.corpus_id
JOIN documents d ON d.id = g.document_id;

CREATE OR REPLACE VIEW events AS
SELECT mention_id, model, version, corpus, document, start_char, end_char, text, lemma, pos, class, score, sentence,
       subject, object, metadata, document_date, tense, aspect, polarity, factuality, factuality_score,
       agent, patient, location, date_start, date_end, date_source, date_expression
FROM mention_details WHERE is_current OR in_subset;

CREATE OR REPLACE VIEW current_events AS
SELECT mention_id, model, version, corpus, document, start_char, end_char, text, lemma, pos, class, score, sentence,
       subject, object, metadata, types, document_date, tense, aspect, polarity, factuality, factuality_score,
       agent, patient, location, date_start, date_end, date_source, date_expression
FROM mention_details WHERE is_current AND is_active;

CREATE OR REPLACE FUNCTION corpus_events(corpus text) RETURNS SETOF current_events LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT mention_id, model, version, corpus_events.corpus COLLATE "C", document, start_char, end_char, text, lemma, pos,
           class, score, sentence, subject, object, metadata, types,
           document_date, tense, aspect, polarity, factuality, factuality_score,
           agent, patient, location, date_start, date_end, date_source, date_expression
    FROM mention_details JOIN corpus_taggings t USING (tagging_id)
    WHERE t.corpus_id = get_corpus_id(corpus_events.corpus);
END;

-- Cutting a span out of the document takes time in proportion to its offset, so the sentence is preferred.
CREATE FUNCTION get_span_text(document_id integer, start_char integer, end_char integer) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN coalesce(
    (SELECT substr(s.text, get_span_text.start_char - s.start_char + 1, get_span_text.end_char - get_span_text.start_char)
     FROM sentence_at(get_span_text.document_id, get_span_text.start_char) s WHERE get_span_text.end_char <= s.end_char),
    (SELECT substr(d.text, start_char + 1, end_char - start_char) FROM documents d WHERE d.id = document_id)
);
COMMENT ON FUNCTION get_span_text IS 'The text between two offsets of a document.';

-- It is not inlined, so that the planner uses its row estimate. That of generate_series is 1000.
CREATE FUNCTION list_argument_indices(arguments integer[]) RETURNS SETOF integer
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE ROWS 2
BEGIN ATOMIC
    SELECT generate_series(1, cardinality(arguments), 5);
END;
COMMENT ON FUNCTION list_argument_indices IS
    'The index in mentions.arguments of each argument''s role, which its start, end, head start and head end follow.';

CREATE VIEW event_arguments AS
SELECT e.mention_id, e.model, e.version, e.corpus, e.document,
       (ARRAY['agent', 'patient', 'location', 'time'])[e.arguments[i] + 1] COLLATE "C" AS role,
       e.arguments[i + 1] AS start_char, e.arguments[i + 2] AS end_char,
       get_span_text(e.document_id, e.arguments[i + 1], e.arguments[i + 2]) COLLATE "C" AS text,
       e.arguments[i + 3] AS head_start, e.arguments[i + 4] AS head_end,
       get_span_text(e.document_id, e.arguments[i + 3], e.arguments[i + 4]) COLLATE "C" AS head,
       e.is_current AND e.is_active AS is_current
FROM mention_details e, list_argument_indices(e.arguments) i
WHERE e.is_current OR e.in_subset;
COMMENT ON VIEW event_arguments IS
    'The arguments of each row of events. is_current says whether that is also a row of current_events.';

-- Each part of the union has its own joins, so that a condition on the document can use an index in both.
CREATE VIEW time_expressions AS
SELECT c.name AS corpus, d.name AS document, t.start_char, t.end_char,
       get_span_text(d.id, t.start_char, t.end_char) COLLATE "C" AS text, t.type, t.value, d.date AS document_date,
       false AS is_gold, s.time_expressions AS stage_version
FROM time_mentions t
JOIN taggings g ON g.id = t.tagging_id
JOIN stage_versions s ON s.id = g.stage_versions_id
JOIN corpora c ON c.id = g.corpus_id
JOIN documents d ON d.id = g.document_id
WHERE d.is_current AND g.is_active
UNION ALL
SELECT c.name, d.name, t.start_char, t.end_char,
       get_span_text(d.id, t.start_char, t.end_char) COLLATE "C", t.type, t.value, d.date,
       coalesce(d.label_source, 'gold') = 'gold', NULL
FROM time_annotations t
JOIN documents d ON d.id = t.document_id
JOIN corpora c ON c.id = d.corpus_id
WHERE d.is_current
  AND NOT EXISTS (SELECT FROM taggings g WHERE g.document_id = d.id AND g.is_active AND g.stage_versions_id IS NOT NULL);
COMMENT ON VIEW time_expressions IS
    'Each time expression in a current document, once: as it was tagged or, until then, as it was loaded.';

CREATE VIEW mention_provenance AS
SELECT e.id AS mention_id, m.name AS model, m.version, m.fingerprint, g.threshold, g.run_id, g.record_run_id,
       s.arguments AS arguments_version, s.factuality AS factuality_version,
       s.time_expressions AS time_expressions_version, s.dates AS dates_version
FROM mentions e
JOIN taggings g ON g.id = e.tagging_id
JOIN models m ON m.id = g.model_id
LEFT JOIN stage_versions s ON s.id = g.stage_versions_id;
COMMENT ON VIEW mention_provenance IS 'The model, the stages and the runs that produced each stored mention.';
