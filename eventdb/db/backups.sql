-- name: has_schema
SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'eventdb');

-- name: block_writers
LOCK TABLE eventdb.corpora, eventdb.model_names IN SHARE MODE;

-- name: has_data
SELECT EXISTS (SELECT FROM eventdb.corpora) OR EXISTS (SELECT FROM eventdb.model_names);

-- name: list_drop_statements
-- The statements that drop the objects of the schema that have one of :names. Tables are dropped together, because
-- their foreign keys may form a cycle. A routine whose body is not in :sources is a user's overload.
SELECT format('DROP %s eventdb.%I', CASE relkind WHEN 'v' THEN 'VIEW' ELSE 'SEQUENCE' END, relname)
FROM pg_class WHERE relnamespace = 'eventdb'::regnamespace AND relkind IN ('v', 'S') AND relname = ANY(:names)
UNION ALL
SELECT 'DROP TABLE ' || string_agg(format('eventdb.%I', relname), ', ')
FROM pg_class WHERE relnamespace = 'eventdb'::regnamespace AND relkind IN ('r', 'p') AND relname = ANY(:names)
UNION ALL
SELECT format('DROP ROUTINE %s', oid::regprocedure)
FROM pg_proc WHERE pronamespace = 'eventdb'::regnamespace AND proname = ANY(:names) AND strpos(:sources, prosrc) > 0
UNION ALL
SELECT format('DROP TYPE eventdb.%I', typname)
FROM pg_type WHERE typnamespace = 'eventdb'::regnamespace AND typtype IN ('e', 'd') AND typname = ANY(:names);

-- name: build_analyze_statement
SELECT 'ANALYZE ' || string_agg(format('eventdb.%I', tablename), ', ') FROM pg_tables WHERE schemaname = 'eventdb';

-- name: revert_archive_settings
SET search_path = eventdb, public;
RESET check_function_bodies;
RESET row_security;
