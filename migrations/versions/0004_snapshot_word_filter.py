"""Record the filter that removed private words from the counts of a snapshot."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    comment = "How private words were removed from its counts here, if they were."
    op.add_column("snapshots", sa.Column("word_filter", postgresql.JSONB(), comment=comment), schema="eventdb")
