"""Alembic migrations. They ship in the wheel, as `eventdb.migrations`."""
