"""Add the active version of a corpus, the removal and renaming of documents, and indexes for analysts' queries."""

import sqlalchemy as sa
from alembic import op

from eventdb.db.schema import run_sql_scripts

revision = "0003"
down_revision = "0002"

_SCHEMA = "eventdb"
_INDEXES = (
    ("context_weights_feature", "context_weights", ["feature_id"]),
    ("decisions_term", "decisions", ["term_id"]),
    ("documents_name", "documents", ["name"]),
    ("lexicon_term", "lexicon", ["term_id"]),
    ("mentions_class", "mentions", ["class"]),
    ("mentions_lemma", "mentions", ["lemma"]),
    ("mentions_tagging", "mentions", ["tagging_id", "focus_char"]),
    ("seeds_term", "seeds", ["term_id"]),
    ("snapshot_counts_term", "snapshot_counts", ["term_id"]),
    ("taggings_model", "taggings", ["model_id", "corpus_id"]),
)


def upgrade() -> None:
    op.create_table(
        "corpus_models",
        sa.Column("id", sa.Integer(), sa.Identity(), primary_key=True, comment="Higher for a later tagging."),
        sa.Column(
            "corpus_id",
            sa.Integer(),
            sa.ForeignKey("eventdb.corpora.id", ondelete="CASCADE"),
            nullable=False,
            comment="Its row of corpora.",
        ),
        sa.Column(
            "model_id",
            sa.Integer(),
            sa.ForeignKey("eventdb.models.id", ondelete="CASCADE"),
            nullable=False,
            comment="Its row of models.",
        ),
        sa.Column("threshold", sa.Double(), nullable=False, comment="The threshold for new and revised documents."),
        sa.UniqueConstraint("corpus_id", "model_id"),
        schema=_SCHEMA,
        comment="A version that has tagged a corpus, and so tags every document that is loaded into it.",
    )
    is_active_comment = "Whether it supplies current_events. Triggers maintain it."
    op.add_column(
        "taggings",
        sa.Column("is_active", sa.Boolean(), nullable=False, server_default="false", comment=is_active_comment),
        schema=_SCHEMA,
    )
    moved_to_comment = "The file that has it now, if that is not its source."
    op.add_column("documents", sa.Column("moved_to", sa.Text(collation="C"), comment=moved_to_comment), schema=_SCHEMA)
    op.create_table_comment("documents", "One revision of a document. Its content never changes.", schema=_SCHEMA)
    is_current_comment = "False once a later revision is stored, or the document is deleted."
    op.alter_column("documents", "is_current", comment=is_current_comment, schema=_SCHEMA)
    op.alter_column("loads", "tokens", comment="Tokens parsed.", schema=_SCHEMA)

    op.drop_index("mentions_tagging", schema=_SCHEMA)
    for name, table, columns in _INDEXES:
        op.create_index(name, table, columns, schema=_SCHEMA)
    op.create_index(
        "taggings_active", "taggings", ["document_id"], unique=True, postgresql_where="is_active", schema=_SCHEMA
    )
    op.create_index(
        "documents_text", "documents", [sa.text("md5(text)")], postgresql_where="is_current", schema=_SCHEMA
    )
    run_sql_scripts(op.get_bind(), revision)
