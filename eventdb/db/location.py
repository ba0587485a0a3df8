"""Resolution of the database location from arguments and the environment. This module imports no driver."""

import os
from pathlib import Path

import platformdirs


def resolve_location(url: str | None = None, home: str | Path | None = None) -> str | Path:
    """Return a server's URL, or the absolute home directory of the embedded server.

    The order of precedence is `url`, `home`, `EVENTDB_URL`, `EVENTDB_HOME`, and the platform's user data directory.
    """
    if url := url or (None if home else os.environ.get("EVENTDB_URL")):
        return url
    return Path(home or os.environ.get("EVENTDB_HOME") or platformdirs.user_data_dir("eventdb")).expanduser().resolve()
