"""Add verbs as terms, several classes in one lexicon, the weights of senses, and each snapshot's vectors."""

import sqlalchemy as sa
from alembic import op

from eventdb.db.schema import run_sql_scripts

revision = "0005"
down_revision = "0004"

_SCHEMA = "eventdb"
_CHECKS = (
    ("segments", "segments_kind", "kind IN ('common', 'compound', 'proper', 'verb')"),
    ("seeds", "seeds_source", "source IN ('given', 'derived', 'chosen', 'accepted', 'bootstrapped')"),
)
_CLASS_COMMENT = "Its class, as an index in the version's parameter classes. 0 if there is one class."


def upgrade() -> None:
    for table, name, condition in _CHECKS:
        op.drop_constraint(op.f(name), table, schema=_SCHEMA)
        op.create_check_constraint(op.f(name), table, condition, schema=_SCHEMA)
    for table in ("seeds", "decisions", "lexicon"):
        column = sa.Column("class_index", sa.Integer(), nullable=False, server_default="0", comment=_CLASS_COMMENT)
        op.add_column(table, column, schema=_SCHEMA)
    op.drop_constraint(op.f("seeds_pkey"), "seeds", schema=_SCHEMA)
    op.create_primary_key(op.f("seeds_pkey"), "seeds", ["model_id", "term_id", "class_index"], schema=_SCHEMA)
    op.alter_column(
        "seeds",
        "source",
        comment="given, derived (from a given seed), chosen (for want of given negatives), accepted or bootstrapped.",
        schema=_SCHEMA,
    )
    op.drop_constraint(op.f("lexicon_model_id_fkey"), "lexicon", schema=_SCHEMA)
    op.create_table(
        "senses",
        _create_owner_column("model_id", "models"),
        sa.Column("term", sa.Text(collation="C"), primary_key=True, comment="The term, or '' for every term."),
        sa.Column("class_index", sa.Integer(), primary_key=True, autoincrement=False, comment=_CLASS_COMMENT),
        sa.Column("score", sa.Double(), nullable=False, comment="The log odds of the class, before any context."),
        sa.Column("contexts", sa.ARRAY(sa.Text()), nullable=False, comment="Dependency contexts of a mention."),
        sa.Column("weights", sa.ARRAY(sa.Double()), nullable=False, comment="For each: what it adds to the log odds."),
        schema=_SCHEMA,
        comment="A class that a term may have, and the contexts that decide whether a mention has it.",
    )
    op.create_table(
        "snapshot_vectors",
        _create_owner_column("snapshot_id", "snapshots"),
        sa.Column("vocabulary", sa.Text(collation="C"), primary_key=True, comment="The pretrained vocabulary."),
        sa.Column("content", sa.LargeBinary(), nullable=False, comment="NumPy arrays, in .npz format."),
        schema=_SCHEMA,
        comment="A cache of what bootstrapping derives from a snapshot's counts. Its rows may be deleted.",
    )
    run_sql_scripts(op.get_bind(), revision)


def _create_owner_column(name: str, table: str) -> sa.Column[int]:
    foreign_key = sa.ForeignKey(f"eventdb.{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer(), foreign_key, primary_key=True, comment=f"Its row of {table}.")
