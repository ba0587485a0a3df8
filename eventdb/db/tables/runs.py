"""The table of runs. It is separate from `provenance`, which imports `corpus`, because both refer to it."""

from datetime import datetime

from sqlalchemy import (
    CheckConstraint,
    Index,
    func,
    text,
)
from sqlalchemy.orm import Mapped

from eventdb.db.tables.base import (
    Base,
    IdentityKey,
    Json,
    map_column,
)


class Run(Base):
    """One command that wrote to the database, with its arguments, environment and outcome."""

    __tablename__ = "runs"
    __table_args__ = (
        CheckConstraint("status IN ('running', 'finished', 'failed')", name="status"),
        CheckConstraint("(status = 'failed') = (error IS NOT NULL)", name="failure_has_reason"),
        Index("runs_running", "id", postgresql_where=text("status = 'running'")),  # Read at every connection.
        {"comment": "One command that wrote to the database."},
    )

    id: Mapped[IdentityKey]
    command: Mapped[str] = map_column("Such as load or bootstrap.")
    arguments: Mapped[Json] = map_column("What it was given.")
    status: Mapped[str] = map_column("running, finished or failed.", server_default="running")
    error: Mapped[str | None] = map_column("Why it failed.")
    username: Mapped[str] = map_column("The operating-system account that ran it.")
    environment: Mapped[Json] = map_column("eventdb's version and source hash, its libraries, and the platform.")
    resources: Mapped[Json | None] = map_column("Processor seconds and peak memory.")
    started_at: Mapped[datetime] = map_column("When it began.", server_default=func.now())
    finished_at: Mapped[datetime | None] = map_column("When it ended, if it lived to say.")
