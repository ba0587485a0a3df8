CALL seal_parts('documents', 'document_id', 'time_annotations');

CREATE OR REPLACE TRIGGER no_change BEFORE TRUNCATE OR UPDATE OF id, corpus_id, load_id, source, sha256,
    label_source, tokens, metadata, text, created_at, date, has_time_annotations
    ON documents EXECUTE FUNCTION refuse_change();

CREATE FUNCTION list_time_annotations(document_id integer) RETURNS json LANGUAGE sql STABLE
RETURN (
    SELECT coalesce(json_agg(json_build_array(start_char, end_char, type, value) ORDER BY number), '[]')
    FROM time_annotations t WHERE t.document_id = list_time_annotations.document_id
);
COMMENT ON FUNCTION list_time_annotations IS 'The start, end, type and value of each of a document''s time_annotations.';
