CREATE FUNCTION model_id(model text) RETURNS integer LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    found integer := (
        SELECT m.id FROM eventdb.models m
        WHERE m.name = split_part(model, '@', 1) AND (model = m.name OR model = m.name || '@' || m.version)
        ORDER BY m.version DESC LIMIT 1
    );
BEGIN
    IF found IS NULL THEN
        RAISE EXCEPTION 'there is no model "%"', model
            USING ERRCODE = 'no_data_found', HINT = 'See eventdb models list.';
    END IF;
    RETURN found;
END $$;
COMMENT ON FUNCTION model_id IS 'The id of name@3, or of the newest version of name.';

CREATE FUNCTION lexicon_id(model text) RETURNS integer LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    found integer := eventdb.model_id(model);
BEGIN
    IF (SELECT m.family FROM eventdb.models m WHERE m.id = found) <> 'bootstrapped' THEN
        RAISE EXCEPTION '"%" is a trained model, which has no seeds and scores words only in their sentences', model
            USING ERRCODE = 'wrong_object_type', HINT = 'See the view feature_weights, or eventdb explain.';
    END IF;
    RETURN found;
END $$;
COMMENT ON FUNCTION lexicon_id IS 'model_id, for a version that must be a bootstrapped one.';

CREATE FUNCTION side_label(parameters jsonb, positive boolean) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN positive THEN '' ELSE 'NON' END || (parameters ->> 'label');
COMMENT ON FUNCTION side_label IS 'EVENT or NONEVENT, or the like for another class.';

CREATE VIEW seed_history AS
SELECT m.name AS model, m.version, s.round, t.term, side_label(m.parameters, s.positive) AS label,
       s.score, s.source, s.dropped_round, s.pulled_by
FROM models m JOIN seeds s ON s.model_id = m.id JOIN terms t ON t.id = s.term_id;
COMMENT ON VIEW seed_history IS 'One row for each seed, at the round in which it entered (0 for given seeds).';

CREATE VIEW seed_decisions AS
SELECT m.name AS model, m.version, t.term, side_label(m.parameters, d.positive) AS label,
       CASE WHEN d.accepted THEN 'accept' ELSE 'reject' END AS decision, d.decided_by, d.decided_at
FROM models m JOIN decisions d ON d.model_id = m.id JOIN terms t ON t.id = d.term_id;
COMMENT ON VIEW seed_decisions IS 'Who accepted or rejected which seeds, for each version in which the decision holds.';

CREATE VIEW term_scores AS
SELECT m.name AS model, m.version, t.term,
       CASE WHEN l.score <> 0 THEN side_label(m.parameters, l.score > 0) END AS label,
       l.score, 1 / (1 + exp(-greatest(least(l.score, 700), -700))) AS probability, l.count,
       s.round AS seed_round
FROM models m
JOIN lexicon l ON l.model_id = m.id
JOIN terms t ON t.id = l.term_id
LEFT JOIN seeds s ON s.model_id = m.id AND s.term_id = l.term_id AND s.dropped_round IS NULL;
COMMENT ON VIEW term_scores IS 'The whole lexicon of each bootstrapped version. score is log odds.';

CREATE FUNCTION seeds_at(model text, round integer)
RETURNS TABLE (term text, label text, round integer, score double precision, source text) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT h.term, h.label, h.round, h.score, h.source
    FROM models m JOIN seed_history h ON (h.model, h.version) = (m.name, m.version)
    WHERE m.id = (SELECT lexicon_id(seeds_at.model)) AND h.round <= seeds_at.round
      AND (h.dropped_round IS NULL OR h.dropped_round > seeds_at.round)
    ORDER BY h.round, h.label, abs(h.score) DESC, h.term;
END;
COMMENT ON FUNCTION seeds_at IS 'The seed set after a round.';

CREATE FUNCTION explain(model text, term text)
RETURNS TABLE (kind text, evidence text, strength double precision, contribution double precision)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT c.kind, c.name, e.strength, e.contribution
    FROM lexicon l
    CROSS JOIN LATERAL unnest(l.clues, l.strengths, l.contributions) WITH ORDINALITY e (clue, strength, contribution, place)
    CROSS JOIN LATERAL (SELECT * FROM clues c WHERE c.model_id = l.model_id AND c.number = e.clue OFFSET 0) c
    WHERE l.model_id = (SELECT lexicon_id(model)) AND l.term_id = (SELECT t.id FROM terms t WHERE t.term = lower(explain.term))
    ORDER BY e.place;
END;
COMMENT ON FUNCTION explain IS 'The evidence for a term''s score. The contributions add up to it.';

CREATE FUNCTION score(model text, term text) RETURNS double precision LANGUAGE sql STABLE
RETURN (SELECT sum(e.contribution) FROM explain(model, term) e);
COMMENT ON FUNCTION score IS 'A term''s log odds, added up from its evidence; NULL for an unknown term.';

CREATE FUNCTION examples(model text, term text, max_lines integer DEFAULT 5)
RETURNS TABLE (document text, start_char integer, end_char integer, before text, text text, after text)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT w.document, o.start_char, w.end_char, w.before, w.text, w.after
    FROM (
        SELECT o.* FROM model_inputs i,
            occurrences(term, ARRAY(SELECT s.segment_id FROM snapshot_segments s WHERE s.snapshot_id = i.snapshot_id)) o
        WHERE i.model_id = (SELECT model_id(model)) AND i.role = 'corpus'
          AND (SELECT true FROM snapshot_documents p WHERE (p.snapshot_id, p.document_id) = (i.snapshot_id, o.document_id))
        LIMIT max_lines
    ) o, word_in_sentence(o.document_id, o.start_char) w;
END;
COMMENT ON FUNCTION examples IS 'A term''s first occurrences in the documents that a version was built on.';

CREATE VIEW events AS
SELECT e.id AS mention_id, m.name AS model, m.version, c.name AS corpus, d.name AS document,
       e.start_char, e.end_char,
       (SELECT substr(s.text, e.start_char - s.start_char + 1, e.end_char - e.start_char)
        FROM sentence_at(d.id, e.start_char) s) AS text,
       e.lemma, e.pos, e.class, e.score,
       (SELECT s.text FROM sentence_at(d.id, e.start_char) s) AS sentence,
       e.subject, e.object, d.metadata
FROM mentions e
JOIN taggings g ON g.id = e.tagging_id
JOIN models m ON m.id = g.model_id
JOIN corpora c ON c.id = g.corpus_id
JOIN documents d ON d.id = g.document_id
WHERE d.is_current OR c.kind = 'subset';
COMMENT ON VIEW events IS 'The mentions that versions found in current documents. score is a probability.';

CREATE VIEW provenance AS
SELECT m.name AS model, m.version, m.family, m.fingerprint, i.role, s.corpora, s.documents, s.tokens,
       s.documents_sha256, NOT s.imported AND s.documents > 0 AS has_sentences,
       ARRAY(SELECT DISTINCT d.source FROM snapshot_documents p JOIN documents d ON d.id = p.document_id
             WHERE p.snapshot_id = s.id ORDER BY 1) AS sources,
       ARRAY(SELECT o.name || '@' || o.version FROM model_parents p JOIN models o ON o.id = p.parent_id
             WHERE p.model_id = m.id ORDER BY 1) AS parents,
       m.parser, m.parameters, r.id AS run_id, r.command, r.username, r.started_at, r.finished_at,
       r.environment, r.resources, m.origin
FROM models m
JOIN runs r ON r.id = m.run_id
JOIN model_inputs i ON i.model_id = m.id
JOIN snapshots s ON s.id = i.snapshot_id;
COMMENT ON VIEW provenance IS 'From files to version: one row for each input of each version.';
