"""Add the record of each mention, predicted time expressions, and the versions of the stages that computed them."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from eventdb.db.schema import run_sql_scripts

revision = "0007"
down_revision = "0006"

_SCHEMA = "eventdb"
_TEXT = sa.Text(collation="C")
# A row is decoded from left to right, so the columns that queries group by precede the long ones.
_MENTION_COLUMNS: tuple[tuple[str, sa.types.TypeEngine[Any], str], ...] = (
    ("factuality", _TEXT, "actual, negated, future or uncertain."),
    ("date_start", sa.Date(), "The earliest day on which it may have happened."),
    ("date_end", sa.Date(), "The latest day on which it may have happened."),
    ("location", _TEXT, "The text of its location. Several are joined by semicolons."),
    ("agent", _TEXT, "The text of its agent. Several are joined by semicolons."),
    ("patient", _TEXT, "The text of its patient. Several are joined by semicolons."),
    ("tense", _TEXT, "TimeML's tense."),
    ("aspect", _TEXT, "TimeML's aspect."),
    ("polarity", _TEXT, "POS or NEG."),
    ("date_source", _TEXT, "expression or document, or NULL if it has no date."),
    ("date_expression", sa.Integer(), "start_char of the time expression that dated it."),
    ("factuality_score", sa.Double(), "From -3 (did not happen) to 3 (happened)."),
    ("arguments", sa.ARRAY(sa.Integer()), "Five integers for each argument. The view event_arguments unpacks them."),
)
_STAGES = ("arguments", "factuality", "time_expressions", "dates")


def upgrade() -> None:
    op.create_table(
        "stage_versions",
        sa.Column("id", sa.Integer(), sa.Identity(), primary_key=True, comment="Local to this database."),
        *(sa.Column(stage, _TEXT, nullable=False, comment=f"The version of the stage {stage}.") for stage in _STAGES),
        sa.UniqueConstraint(*_STAGES, name=op.f("stage_versions_key")),
        schema=_SCHEMA,
        comment="A combination of versions of the stages, which compute event records and time expressions.",
    )
    for name, table, comment in (
        ("stage_versions_id", "stage_versions", "The stages that computed its records, or NULL if it has none."),
        ("record_run_id", "runs", "The run that computed its records."),
    ):
        op.add_column("taggings", sa.Column(name, sa.Integer(), comment=comment), schema=_SCHEMA)
        op.create_foreign_key(
            op.f(f"taggings_{name}_fkey"),
            "taggings",
            table,
            [name],
            ["id"],
            source_schema=_SCHEMA,
            referent_schema=_SCHEMA,
        )
    for name, column_type, comment in _MENTION_COLUMNS:
        op.add_column("mentions", sa.Column(name, column_type, comment=comment), schema=_SCHEMA)
    owner = sa.ForeignKey("eventdb.taggings.id", ondelete="CASCADE")
    op.create_table(
        "time_mentions",
        sa.Column("tagging_id", sa.Integer(), owner, primary_key=True, comment="Its row of taggings."),
        sa.Column(
            "start_char", sa.Integer(), primary_key=True, autoincrement=False, comment="Offset of its first character."
        ),
        sa.Column("end_char", sa.Integer(), nullable=False, comment="Offset just past its last character."),
        sa.Column("type", _TEXT, nullable=False, comment="DATE, TIME, DURATION or SET."),
        sa.Column("value", _TEXT, nullable=False, comment="Its TIMEX3 value, with X for each unresolved digit."),
        sa.CheckConstraint("0 <= start_char AND start_char < end_char", name=op.f("time_mentions_span")),
        schema=_SCHEMA,
        comment="A time expression that a tagging found. The view time_expressions has each once.",
    )
    run_sql_scripts(op.get_bind(), revision)
