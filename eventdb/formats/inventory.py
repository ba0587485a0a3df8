"""The record of the files that one read found, from which a load infers what has moved or disappeared."""

import os
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from eventdb.formats.paths import decode_path, find_path


@dataclass
class Inventory:
    """Absolute locations, as in `Document.source`. That of an archive member is below the archive's.

    Attributes:
        containers: The directories and archives that were listed.
        listed_files: The files in those, and the files that were named directly.
        read_files: The listed files that were opened.
        failed_paths: The files and containers that had a problem, so that their content is not completely known.
    """

    containers: set[str] = field(default_factory=set)
    listed_files: set[str] = field(default_factory=set)
    read_files: set[str] = field(default_factory=set)
    failed_paths: set[str] = field(default_factory=set)

    def is_fully_read(self, location: str) -> bool:
        """Return whether every document at `location` was read: it had no problem, or no longer exists."""
        paths = {location, *map(str, PurePosixPath(location).parents)}
        if not paths.isdisjoint(self.failed_paths):
            return False
        if location in self.listed_files:
            return location in self.read_files
        is_in_skipped_archive = not (paths - self.containers).isdisjoint(self.listed_files)
        return not is_in_skipped_archive and not paths.isdisjoint(self.containers)

    def is_missing(self, location: str) -> bool:
        """Return whether the file or archive member at `location` no longer exists."""
        if not is_file_location(location) or location in self.listed_files:
            return False
        path = find_path(location)
        if archive := next(filter(os.path.isfile, path.parents), None):
            return decode_path(archive) in self.containers
        return not os.path.lexists(path)


def is_file_location(source: str) -> bool:
    """Return whether a document's `source` is a file, and not standard input or a program."""
    return source.startswith("/")
