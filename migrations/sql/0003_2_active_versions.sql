-- Each version that has tagged a corpus, in the order of its latest run and with that run's threshold.
INSERT INTO corpus_models (corpus_id, model_id, threshold)
SELECT corpus_id, model_id, threshold FROM (
    SELECT DISTINCT ON (corpus_id, model_id) * FROM taggings ORDER BY corpus_id, model_id, run_id DESC
) latest ORDER BY run_id;

CREATE VIEW corpus_versions AS
SELECT c.name AS corpus, m.name AS model, m.version, a.threshold,
       row_number() OVER (PARTITION BY c.id ORDER BY m.family = 'bootstrapped', a.id DESC) = 1 AS is_active,
       a.corpus_id, a.model_id
FROM corpus_models a JOIN corpora c ON c.id = a.corpus_id JOIN models m ON m.id = a.model_id;
COMMENT ON VIEW corpus_versions IS
    'The versions that keep each corpus tagged. The active one is the last recogniser, or else the last lexicon.';

-- taggings.is_active is derived. It is stored so that the planner has statistics for it, and so that a unique index
-- guarantees that current_events has each event once. A tagging of the document's own corpus precedes any of a subset,
-- and one from an unfinished run comes last.
CREATE FUNCTION refresh_active_taggings(document_ids integer[]) RETURNS void LANGUAGE plpgsql
SET search_path = eventdb SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    active_ids integer[];
BEGIN
    IF cardinality(document_ids) = 0 THEN
        RETURN;
    END IF;
    PERFORM pg_advisory_xact_lock(x'65766401'::integer, 0);  -- Lock.WRITE
    active_ids := ARRAY(
        SELECT DISTINCT ON (g.document_id) g.id
        FROM taggings g JOIN corpora c ON c.id = g.corpus_id JOIN models m ON m.id = g.model_id
        LEFT JOIN corpus_models a ON (a.corpus_id, a.model_id) = (g.corpus_id, g.model_id)
        WHERE g.document_id = ANY (document_ids)
        ORDER BY g.document_id, a.id IS NULL, c.kind = 'subset', m.family = 'bootstrapped', a.id DESC, g.id DESC
    );
    UPDATE taggings SET is_active = false WHERE is_active AND document_id = ANY (document_ids) AND id <> ALL (active_ids);
    UPDATE taggings SET is_active = true WHERE NOT is_active AND id = ANY (active_ids);
END $$;
COMMENT ON FUNCTION refresh_active_taggings IS 'Recompute taggings.is_active for some documents. Triggers call it.';

CREATE FUNCTION refresh_after_taggings_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM eventdb.refresh_active_taggings(ARRAY(SELECT DISTINCT document_id FROM changed));
    RETURN NULL;
END $$;
CREATE TRIGGER refresh_after_insert AFTER INSERT ON taggings REFERENCING NEW TABLE AS changed
    EXECUTE FUNCTION refresh_after_taggings_change();
CREATE TRIGGER refresh_after_delete AFTER DELETE ON taggings REFERENCING OLD TABLE AS changed
    EXECUTE FUNCTION refresh_after_taggings_change();

CREATE FUNCTION refresh_after_version_added() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM eventdb.refresh_active_taggings(ARRAY(
        SELECT document_id FROM eventdb.taggings WHERE (model_id, corpus_id) = (NEW.model_id, NEW.corpus_id)
    ));
    RETURN NULL;
END $$;
CREATE TRIGGER refresh_after_insert AFTER INSERT ON corpus_models FOR EACH ROW
    EXECUTE FUNCTION refresh_after_version_added();

SELECT refresh_active_taggings(ARRAY(SELECT DISTINCT document_id FROM taggings));
