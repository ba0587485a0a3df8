"""Find events in English text, and keep every decision queryable and reproducible in PostgreSQL.

>>> import eventdb
>>> db = eventdb.connect()
>>> db.load(["articles/"], corpus="news")
>>> db.bootstrap("nouns", corpus="news")
>>> db.sql("SELECT * FROM seed_history")
"""

from pathlib import Path
from typing import TYPE_CHECKING

from eventdb.documents import Document, Event
from eventdb.errors import EventdbError

if TYPE_CHECKING:
    from eventdb.client import Database
    from eventdb.tagging.tagger import Tagger

__all__ = ["Document", "Event", "EventdbError", "connect", "load_model"]


def connect(url: str | None = None, *, home: str | Path | None = None) -> "Database":
    """Select a database. Nothing is started or opened until a call needs it.

    The order of precedence is `url`, `home`, `EVENTDB_URL`, `EVENTDB_HOME`, and the platform's user data directory.

    Args:
        url: The URL of a PostgreSQL server, version 15 or later.
        home: The data directory of the embedded server.

    Returns:
        The client.
    """
    from eventdb.client import Database

    return Database(url, home)


def load_model(bundle: str | Path = "starter") -> "Tagger":
    """Load a version for tagging without a database.

    Args:
        bundle: The path of an exported version, or `starter` for the built-in one.

    Returns:
        The tagger.

    Raises:
        InputError: The file is missing or invalid, or needs a newer eventdb.
    """
    from eventdb.tagging.tagger import Tagger

    return Tagger.from_bundle(bundle)
