-- History is append-only, whoever writes to it.

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% on % is not allowed: what versions are built from never changes', TG_OP, TG_TABLE_NAME
        USING ERRCODE = 'integrity_constraint_violation',
              HINT = 'Load a new revision, build a new version, or delete a whole version or corpus.';
END $$;

-- Parts are written in the transaction that writes their whole, and leave only when it has gone.
-- Arguments: the table of wholes, and the column that refers to it.
CREATE FUNCTION guard_parts() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    sealed boolean;
BEGIN
    -- A subquery for each whole, so that the cost follows the change and not the size of the table.
    EXECUTE format(
        'SELECT bool_or(coalesce((SELECT $1 OR created_at <> now() FROM eventdb.%I w WHERE w.id = c.id), NOT $1))
         FROM (SELECT DISTINCT %I AS id FROM changed) c', TG_ARGV[0], TG_ARGV[1]
    ) INTO sealed USING TG_OP = 'DELETE';
    IF sealed THEN
        RAISE EXCEPTION '% on % is not allowed: a finished row of % never changes', TG_OP, TG_TABLE_NAME, TG_ARGV[0]
            USING ERRCODE = 'integrity_constraint_violation';
    END IF;
    RETURN NULL;
END $$;

CREATE PROCEDURE seal_parts(whole text, reference text, VARIADIC parts text[]) LANGUAGE plpgsql AS $$
DECLARE
    part text;
BEGIN
    FOREACH part IN ARRAY parts LOOP
        EXECUTE format(
            'CREATE TRIGGER no_change BEFORE UPDATE OR TRUNCATE ON eventdb.%1$I
                 EXECUTE FUNCTION eventdb.refuse_change();
             CREATE TRIGGER no_late_insert AFTER INSERT ON eventdb.%1$I REFERENCING NEW TABLE AS changed
                 EXECUTE FUNCTION eventdb.guard_parts(%2$L, %3$L);
             CREATE TRIGGER no_lone_delete AFTER DELETE ON eventdb.%1$I REFERENCING OLD TABLE AS changed
                 EXECUTE FUNCTION eventdb.guard_parts(%2$L, %3$L)', part, whole, reference);
    END LOOP;
END $$;

CALL seal_parts('documents', 'document_id', 'sentences', 'annotations');
CALL seal_parts('corpora', 'corpus_id', 'subset_documents');
CALL seal_parts('segments', 'segment_id', 'triple_counts');
CALL seal_parts('snapshots', 'snapshot_id', 'snapshot_documents', 'snapshot_segments', 'snapshot_counts');
CALL seal_parts('models', 'model_id', 'model_inputs', 'model_parents',
                'seeds', 'rounds', 'decisions', 'clues', 'lexicon', 'context_weights',
                'concepts', 'weights', 'feature_stats', 'feature_edges');

-- The last four are too large for a foreign key's checks. guard_parts sees that their version exists, and this
-- stands in for ON DELETE CASCADE.
CREATE FUNCTION delete_recogniser() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM eventdb.concepts WHERE model_id = OLD.id;
    DELETE FROM eventdb.weights WHERE model_id = OLD.id;
    DELETE FROM eventdb.feature_stats WHERE model_id = OLD.id;
    DELETE FROM eventdb.feature_edges WHERE model_id = OLD.id;
    RETURN NULL;
END $$;
CREATE TRIGGER delete_parts AFTER DELETE ON models FOR EACH ROW EXECUTE FUNCTION delete_recogniser();

CREATE TRIGGER no_change BEFORE UPDATE OR TRUNCATE ON models EXECUTE FUNCTION refuse_change();
CREATE TRIGGER no_change BEFORE UPDATE OR TRUNCATE ON snapshots EXECUTE FUNCTION refuse_change();
CREATE TRIGGER no_change BEFORE UPDATE OR TRUNCATE ON segments EXECUTE FUNCTION refuse_change();
CREATE TRIGGER no_change BEFORE TRUNCATE OR UPDATE OF id, corpus_id, load_id, name, revision, source, sha256,
    label_source, tokens, metadata, text, created_at ON documents EXECUTE FUNCTION refuse_change();
CREATE TRIGGER no_change BEFORE UPDATE OF id, kind, parser, parent_id, created_at ON corpora
    EXECUTE FUNCTION refuse_change();

-- Counts would be wrong without any one of a corpus's documents or segments.
CREATE TRIGGER no_lone_delete AFTER DELETE ON documents REFERENCING OLD TABLE AS changed
    EXECUTE FUNCTION guard_parts('corpora', 'corpus_id');
CREATE TRIGGER no_lone_delete AFTER DELETE ON segments REFERENCING OLD TABLE AS changed
    EXECUTE FUNCTION guard_parts('corpora', 'corpus_id');

-- Parses and count vectors refer to these from inside packed values, where no foreign key reaches.
CREATE TRIGGER no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON words EXECUTE FUNCTION refuse_change();
CREATE TRIGGER no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON relations EXECUTE FUNCTION refuse_change();
CREATE TRIGGER no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON terms EXECUTE FUNCTION refuse_change();
CREATE TRIGGER no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON features EXECUTE FUNCTION refuse_change();

CREATE TRIGGER no_removal BEFORE DELETE OR TRUNCATE ON model_names EXECUTE FUNCTION refuse_change();
CREATE TRIGGER no_reuse BEFORE UPDATE ON model_names FOR EACH ROW
    WHEN (NEW.last_version <= OLD.last_version OR NEW.name <> OLD.name) EXECUTE FUNCTION refuse_change();
CREATE TRIGGER no_change BEFORE UPDATE ON runs FOR EACH ROW
    WHEN (OLD.status <> 'running') EXECUTE FUNCTION refuse_change();

-- Compressing these costs more time than the space is worth.
ALTER TABLE sentences ALTER parse SET STORAGE EXTERNAL, ALTER text SET STORAGE EXTERNAL;
ALTER TABLE triple_counts ALTER feature_ids SET STORAGE EXTERNAL, ALTER counts SET STORAGE EXTERNAL,
    ALTER document_ids SET STORAGE EXTERNAL, ALTER start_chars SET STORAGE EXTERNAL;
ALTER TABLE snapshot_counts ALTER feature_ids SET STORAGE EXTERNAL, ALTER counts SET STORAGE EXTERNAL;
