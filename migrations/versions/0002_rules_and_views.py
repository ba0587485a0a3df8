"""Add the triggers that keep history fixed, and the views and functions that people query."""

from pathlib import Path

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    connection = op.get_bind().execution_options(no_parameters=True)
    connection.exec_driver_sql("SET LOCAL search_path = eventdb")
    for script in sorted((Path(__file__).parents[1] / "sql").glob(f"{revision}_*.sql")):
        connection.exec_driver_sql(script.read_text(encoding="utf-8"))
