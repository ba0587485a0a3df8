-- name: has_version_table
-- Not to_regclass(), whose cached result can predate another session's commit.
SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'eventdb' AND tablename = 'alembic_version');

-- name: select_revision
SELECT version_num FROM eventdb.alembic_version;
