CALL seal_parts('models', 'model_id', 'senses');
ALTER TABLE snapshot_vectors ALTER content SET STORAGE EXTERNAL;

-- A foreign key's checks took much of the time of a bootstrap. guard_parts sees that the version exists.
CREATE FUNCTION delete_lexicon() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM eventdb.lexicon WHERE model_id = OLD.id;
    RETURN NULL;
END $$;
CREATE TRIGGER delete_lexicon AFTER DELETE ON models FOR EACH ROW EXECUTE FUNCTION delete_lexicon();

-- In the table terms, a verb has the prefix "to ".
CREATE FUNCTION term_pos(term text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN term LIKE 'to %' THEN 'VERB' ELSE 'NOUN' END;
COMMENT ON FUNCTION term_pos IS 'NOUN or VERB, for a row of terms.';

CREATE FUNCTION term_lemma(term text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN term LIKE 'to %' THEN substr(term, 4) ELSE term END;
COMMENT ON FUNCTION term_lemma IS 'A row of terms, without the prefix of a verb.';

CREATE FUNCTION class_label(parameters jsonb, positive boolean, class_index integer) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN parameters -> 'classes' -> 0 IS NULL THEN side_label(parameters, positive)
            WHEN positive THEN parameters -> 'classes' -> class_index ->> 0 ELSE 'NONE' END;
COMMENT ON FUNCTION class_label IS 'The name of a class, or of its complement: NONE if the version has several classes.';

CREATE OR REPLACE VIEW seed_history AS
SELECT m.name AS model, m.version, s.round, term_lemma(t.term) COLLATE "C" AS term,
       class_label(m.parameters, s.positive, s.class_index) AS label,
       s.score, s.source, s.dropped_round, s.pulled_by, term_pos(t.term) AS pos
FROM models m JOIN seeds s ON s.model_id = m.id JOIN terms t ON t.id = s.term_id;

CREATE OR REPLACE VIEW seed_decisions AS
SELECT m.name AS model, m.version, term_lemma(t.term) COLLATE "C" AS term,
       class_label(m.parameters, d.positive, d.class_index) AS label,
       CASE WHEN d.accepted THEN 'accept' ELSE 'reject' END AS decision, d.decided_by, d.decided_at,
       term_pos(t.term) AS pos
FROM models m JOIN decisions d ON d.model_id = m.id JOIN terms t ON t.id = d.term_id;

-- The subquery extracts the names of a version's classes once, and not from its whole parameters for each term.
CREATE OR REPLACE VIEW term_scores AS
SELECT m.name AS model, m.version, term_lemma(t.term) COLLATE "C" AS term,
       CASE WHEN l.score > 0 THEN c.names[l.class_index + 1] WHEN l.score < 0 THEN c.complement END AS label,
       l.score, 1 / (1 + exp(-greatest(least(l.score, 700), -700))) AS probability, l.count,
       s.round AS seed_round, term_pos(t.term) AS pos, c.names[l.class_index + 1] AS nearest_class
FROM models m
CROSS JOIN LATERAL (
    SELECT ARRAY(SELECT class_label(m.parameters, true, i)
                 FROM generate_series(0, greatest(jsonb_array_length(m.parameters -> 'classes') - 1, 0)) i) AS names,
           class_label(m.parameters, false, 0) AS complement
    OFFSET 0
) c
JOIN lexicon l ON l.model_id = m.id
JOIN terms t ON t.id = l.term_id
LEFT JOIN seeds s ON s.model_id = m.id AND s.term_id = l.term_id AND s.dropped_round IS NULL
                 AND (s.class_index = l.class_index OR NOT s.positive);

-- Users' own views may depend on seeds_at, so its columns stay. It writes a verb as in the table terms.
CREATE OR REPLACE FUNCTION seeds_at(model text, round integer)
RETURNS TABLE (term text, label text, round integer, score double precision, source text) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT t.term, class_label(m.parameters, s.positive, s.class_index), s.round, s.score, s.source
    FROM models m JOIN seeds s ON s.model_id = m.id JOIN terms t ON t.id = s.term_id
    WHERE m.id = (SELECT lexicon_id(seeds_at.model)) AND s.round <= seeds_at.round
      AND (s.dropped_round IS NULL OR s.dropped_round > seeds_at.round)
    ORDER BY s.round, 2, abs(s.score) DESC, t.term;
END;

CREATE FUNCTION find_term_id(model_id integer, term text) RETURNS integer LANGUAGE sql STABLE
RETURN (
    SELECT t.id FROM terms t
    WHERE t.term IN (lower(find_term_id.term), 'to ' || lower(find_term_id.term))
      AND EXISTS (SELECT FROM lexicon l WHERE l.model_id = find_term_id.model_id AND l.term_id = t.id)
    ORDER BY length(t.term) LIMIT 1
);
COMMENT ON FUNCTION find_term_id IS 'The id of a term of a version. A word without "to" is the noun or, failing that, the verb.';

CREATE OR REPLACE FUNCTION explain(model text, term text)
RETURNS TABLE (kind text, evidence text, strength double precision, contribution double precision)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT c.kind, c.name, e.strength, e.contribution
    FROM lexicon l
    CROSS JOIN LATERAL unnest(l.clues, l.strengths, l.contributions) WITH ORDINALITY e (clue, strength, contribution, place)
    CROSS JOIN LATERAL (SELECT * FROM clues c WHERE c.model_id = l.model_id AND c.number = e.clue OFFSET 0) c
    WHERE l.model_id = (SELECT lexicon_id(model)) AND l.term_id = (SELECT find_term_id(lexicon_id(model), explain.term))
    ORDER BY e.place;
END;
