-- Templates for one vocabulary {table}. {columns} is the list of its key columns, and {key_condition} equates them
-- in its row t and in the row k of the temporary table {table}_keys.

-- name: reset_keys
-- An earlier lookup on the same connection may have created the table.
CREATE TEMP TABLE IF NOT EXISTS {table}_keys AS SELECT id AS key_index, {columns} FROM {table} LIMIT 0;
TRUNCATE pg_temp.{table}_keys;

-- name: get_or_create_ids
-- Return the id of each key, in order, and insert the keys that have none. There is a subquery for each key, because
-- a join could scan the entire table, which grows with the corpus.
WITH lookups AS MATERIALIZED (
    SELECT k.*, (SELECT id FROM {table} t WHERE {key_condition}) FROM {table}_keys k
), assignments AS (
    SELECT key_index, {columns}, id IS NULL AS is_new,
           coalesce(id, nextval((SELECT pg_get_serial_sequence('{table}', 'id')::regclass))) AS id
    FROM lookups
), insertions AS (
    INSERT INTO {table} (id, {columns}) SELECT id, {columns} FROM assignments WHERE is_new
)
SELECT array_agg(id ORDER BY key_index) FROM assignments;

-- name: select_generation
SELECT last_value FROM vocabulary_generation;
