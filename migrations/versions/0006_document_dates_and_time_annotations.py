"""Add the date of a document, and the time expressions that are loaded with it."""

import sqlalchemy as sa
from alembic import op

from eventdb.dates import infer_date_order, parse_day
from eventdb.db.schema import run_sql_scripts

revision = "0006"
down_revision = "0005"

_SCHEMA = "eventdb"
_SELECT_DATE_TEXTS = """
    SELECT corpus_id, source, array_agg(DISTINCT metadata ->> 'date') FROM eventdb.documents
    WHERE metadata ->> 'date' <> '' AND NOT starts_with(metadata ->> 'date', '0001-01-01') GROUP BY corpus_id, source"""
_UPDATE_DATES = """
    UPDATE eventdb.documents d SET date = u.day
    FROM unnest(CAST(:corpus_ids AS integer[]), CAST(:sources AS text[]), CAST(:texts AS text[]), CAST(:days AS date[]))
         u (corpus_id, source, text, day)
    WHERE (d.corpus_id, d.source, d.metadata ->> 'date') = (u.corpus_id, u.source, u.text)"""


def upgrade() -> None:
    date_comment = "The day on which it was written, or NULL if that is unknown."
    op.add_column("documents", sa.Column("date", sa.Date(), comment=date_comment), schema=_SCHEMA)
    flag_comment = "Whether its time expressions were marked, even if it has none. They are in time_annotations."
    op.add_column(
        "documents",
        sa.Column("has_time_annotations", sa.Boolean(), nullable=False, server_default="false", comment=flag_comment),
        schema=_SCHEMA,
    )
    owner = sa.ForeignKey("eventdb.documents.id", ondelete="CASCADE")
    op.create_table(
        "time_annotations",
        sa.Column("document_id", sa.Integer(), owner, primary_key=True, comment="Its row of documents."),
        sa.Column("number", sa.Integer(), primary_key=True, autoincrement=False, comment="Its index in the document."),
        sa.Column("start_char", sa.Integer(), nullable=False, comment="Offset of its first character."),
        sa.Column("end_char", sa.Integer(), nullable=False, comment="Offset just past its last character."),
        sa.Column("type", sa.Text(collation="C"), nullable=False, comment="DATE, TIME, DURATION or SET."),
        sa.Column("value", sa.Text(collation="C"), nullable=False, comment="Its TIMEX3 value, or '' if it has none."),
        sa.CheckConstraint("0 <= start_char AND start_char < end_char", name=op.f("time_annotations_span")),
        sa.CheckConstraint("type IN ('DATE', 'TIME', 'DURATION', 'SET')", name=op.f("time_annotations_type")),
        schema=_SCHEMA,
        comment="A time expression that came with a document. It is gold unless label_source is a version.",
    )
    _fill_dates(op.get_bind())
    run_sql_scripts(op.get_bind(), revision)


def _fill_dates(connection: sa.Connection) -> None:
    """Set each document's date from its metadata. The order of day and month is inferred for each file of a corpus."""
    rows = [
        (corpus_id, source, text, day)
        for corpus_id, source, texts in connection.execute(sa.text(_SELECT_DATE_TEXTS))
        for order in [infer_date_order(texts)]
        for text in texts
        if (day := parse_day(text, order))
    ]
    if rows:
        columns = zip(("corpus_ids", "sources", "texts", "days"), map(list, zip(*rows, strict=True)), strict=True)
        connection.execute(sa.text(_UPDATE_DATES), dict(columns))
