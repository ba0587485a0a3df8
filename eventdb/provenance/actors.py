"""The user on whose behalf a service runs."""

import os
import pwd
from dataclasses import dataclass


@dataclass(frozen=True)
class Actor:
    """The user name that is stored with each run and each seed decision."""

    name: str


def get_local_actor() -> Actor:
    """Return the operating-system account of this process."""
    try:
        return Actor(pwd.getpwuid(os.geteuid()).pw_name)
    except KeyError:  # Containers often run with a user id that has no name.
        return Actor(str(os.geteuid()))
