-- Deletion, purging and renaming are the only operations that change history. Each enables the setting
-- eventdb.maintenance for its transaction. Foreign keys still protect whatever a version pins.

CREATE FUNCTION is_maintenance() RETURNS boolean LANGUAGE sql STABLE
RETURN current_setting('eventdb.maintenance', true) IS NOT DISTINCT FROM 'on';
COMMENT ON FUNCTION is_maintenance IS 'Whether the transaction is deleting, purging or renaming documents or corpora.';

CREATE OR REPLACE TRIGGER no_change BEFORE TRUNCATE OR UPDATE OF id, corpus_id, load_id, source, sha256,
    label_source, tokens, metadata, text, created_at ON documents EXECUTE FUNCTION refuse_change();
CREATE TRIGGER no_rename BEFORE UPDATE OF name, revision ON documents
    WHEN (NOT is_maintenance()) EXECUTE FUNCTION refuse_change();
CREATE OR REPLACE TRIGGER no_lone_delete AFTER DELETE ON documents REFERENCING OLD TABLE AS changed
    WHEN (NOT is_maintenance()) EXECUTE FUNCTION guard_parts('corpora', 'corpus_id');
CREATE OR REPLACE TRIGGER no_lone_delete AFTER DELETE ON subset_documents REFERENCING OLD TABLE AS changed
    WHEN (NOT is_maintenance()) EXECUTE FUNCTION guard_parts('corpora', 'corpus_id');

CREATE OR REPLACE TRIGGER no_change BEFORE UPDATE OR TRUNCATE ON segments
    WHEN (NOT is_maintenance()) EXECUTE FUNCTION refuse_change();
CREATE OR REPLACE TRIGGER no_late_insert AFTER INSERT ON triple_counts REFERENCING NEW TABLE AS changed
    WHEN (NOT is_maintenance()) EXECUTE FUNCTION guard_parts('segments', 'segment_id');
CREATE OR REPLACE TRIGGER no_lone_delete AFTER DELETE ON triple_counts REFERENCING OLD TABLE AS changed
    WHEN (NOT is_maintenance()) EXECUTE FUNCTION guard_parts('segments', 'segment_id');
CREATE OR REPLACE TRIGGER no_change BEFORE UPDATE OR TRUNCATE ON snapshots
    WHEN (NOT is_maintenance()) EXECUTE FUNCTION refuse_change();

CREATE OR REPLACE TRIGGER no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON words
    WHEN (NOT is_maintenance()) EXECUTE FUNCTION refuse_change();
CREATE OR REPLACE TRIGGER no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON terms
    WHEN (NOT is_maintenance()) EXECUTE FUNCTION refuse_change();
CREATE OR REPLACE TRIGGER no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON features
    WHEN (NOT is_maintenance()) EXECUTE FUNCTION refuse_change();

CREATE SEQUENCE vocabulary_generation;
SELECT nextval('vocabulary_generation');
COMMENT ON SEQUENCE vocabulary_generation IS 'Advances when words, terms or features are deleted, to invalidate cached ids.';
