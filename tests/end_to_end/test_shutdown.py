"""Stopping the embedded server while another command uses it."""

import pytest

import eventdb
from eventdb import Document
from eventdb.errors import DatabaseError
from tests.support import fetch_value


def test_server_remains_stopped_after_an_interrupted_load():
    db = eventdb.connect()

    def generate_documents():
        assert eventdb.connect().db.stop() is True
        yield Document("a", "The riot ended.")

    with pytest.raises(DatabaseError, match="connection to PostgreSQL was lost"):
        db.load(generate_documents(), corpus="news", workers=1)
    assert db.db.status()["running"] is False
    assert fetch_value(db, "SELECT status FROM runs") == "failed"
