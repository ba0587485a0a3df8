"""PostgreSQL access: connections, the embedded server, the schema, bulk transfer and the ORM.

Only users and Alembic import `tables`. The library uses textual SQL, because importing and configuring the ORM would
add to the start-up time of every command.
"""
