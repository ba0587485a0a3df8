"""Expansion of an input path (a file, a directory, an archive or standard input) into sources.

Archive members are streamed and never extracted, so a member's name cannot cause path traversal.
"""

import sys
import zipfile
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from eventdb.formats.compression import open_decompressed
from eventdb.formats.paths import decode_path
from eventdb.formats.sink import COMPRESSION_SUFFIXES
from eventdb.formats.source import STANDOFF_SUFFIXES, AnnotationLister, ReadOptions, Source
from eventdb.formats.tar import open_member, open_tar

STDIN = "-"
STDIN_LOCATION = "standard input"
CYCLIC_LINKS_NOTE = "symbolic links skipped because they lead to a directory that contains them or was already read"

_ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz", ".tbz2", ".txz", ".tzst")
_BRAT_SUFFIXES = (".txt", ".meta", *STANDOFF_SUFFIXES)
_ANNOTATION_SUFFIXES = (*STANDOFF_SUFFIXES, ".tml", ".xml", ".timeml")


class _Entry(NamedTuple):
    """A file in a directory or an archive. `open_raw` opens it without decompression."""

    relative_path: str
    location: str
    open_raw: Callable[[], Any]


def split_suffix(name: str) -> tuple[str, str]:
    """Split `name` into its stem and its lower-case format suffix: `a.jsonl.gz` gives `a` and `.jsonl`."""
    path = PurePosixPath(name)
    if path.suffix.lower() in COMPRESSION_SUFFIXES:
        path = path.with_suffix("")
    return str(path.with_suffix("")), path.suffix.lower()


def is_archive(name: str) -> bool:
    """Return whether `name` has the suffix of a ZIP or tar archive."""
    return split_suffix(name)[1] in _ARCHIVE_SUFFIXES


@contextmanager
def open_sources(
    path: str | Path,
    options: ReadOptions,
    notes: Counter[str],
    listers_by_directory: dict[Path, AnnotationLister] | None = None,
) -> Iterator[list[Source]]:
    """Yield the sources at `path`. They can be read until the `with` block exits.

    Args:
        path: A directory or an archive, which gives all its files; a file, which gives one source; or `STDIN`.
        options: The options for each source.
        notes: The counter in which each source records repaired or skipped items.
        listers_by_directory: A cache for paths that are read together. With it, a directory is listed only once even
            if each of its files is a separate input.
    """
    if str(path) == STDIN:
        open_stream = partial(open_decompressed, partial(nullcontext, sys.stdin.buffer))
        yield [Source(STDIN_LOCATION, "", "", open_stream, options, notes)]
        return
    path = Path(path).absolute()
    if path.is_dir():
        yield _create_file_sources(sorted(_walk_directory(path, notes)), path, options, notes)
    elif split_suffix(path.name)[1] == ".zip":
        with zipfile.ZipFile(path) as zip_archive:
            names = [member.filename for member in zip_archive.infolist() if not member.is_dir()]
            entries = [_Entry(name, f"{path.resolve()}/{name}", partial(zip_archive.open, name)) for name in names]
            yield _create_sources(entries, options, notes)
    elif is_archive(path.name):
        with open_tar(path) as (tar_archive, members):
            entries = [
                _Entry(member.name, f"{path.resolve()}/{member.name}", partial(open_member, tar_archive, member))
                for member in members
            ]
            yield _create_sources(entries, options, notes)
    else:
        stem, _ = split_suffix(path.name)
        sibling_paths = (path.with_name(stem + suffix) for suffix in _BRAT_SUFFIXES)
        files = [path, *(file for file in sibling_paths if file != path and file.is_file())]
        source = _create_file_sources(files, path.parent, options, notes)[0]
        lister: AnnotationLister = partial(_list_annotation_files, path.parent, options, notes)
        if listers_by_directory is not None:
            lister = listers_by_directory.setdefault(path.parent, lister)
        yield [replace(source, list_annotation_files=lister)]


def _walk_directory(root: Path, notes: Counter[str]) -> Iterator[Path]:
    """Yield the files below `root`, following symbolic links. Each directory is read once, preferring a real path.

    A broken link or an unreadable directory is yielded as a file, so that it is reported.
    """
    visited_directories: set[Path] = set()
    directories, links = [root], deque[Path]()
    while directories or links:
        directory = directories.pop() if directories else links.popleft()
        real_directory = directory.resolve()
        if real_directory in visited_directories or real_directory in root.resolve().parents:
            notes[CYCLIC_LINKS_NOTE] += 1
            continue
        visited_directories.add(real_directory)
        try:
            paths = sorted(directory.iterdir())
        except PermissionError:
            if directory == root:
                raise
            yield directory
            continue
        for path in paths:
            if path.is_dir():
                (links if path.is_symlink() else directories).append(path)
            elif path.is_file() or not path.exists():
                yield path


def _list_annotation_files(directory: Path, options: ReadOptions, notes: Counter[str]) -> list[Source]:
    files = (file for file in directory.glob("[!.]*") if split_suffix(file.name)[1] in _ANNOTATION_SUFFIXES)
    return _create_file_sources(files, directory, options, notes)


def _create_file_sources(files: Iterable[Path], root: Path, options: ReadOptions, notes: Counter[str]) -> list[Source]:
    entries = (
        _Entry(file.relative_to(root).as_posix(), str(file.resolve()), partial(file.open, "rb")) for file in files
    )
    return _create_sources(entries, options, notes)


def _create_sources(entries: Iterable[_Entry], options: ReadOptions, notes: Counter[str]) -> list[Source]:
    """Return a source for each entry, linked to its siblings and to the brat and TimeML files of its directory."""
    siblings_by_stem: dict[str, dict[str, Source]] = {}
    annotation_files_by_directory: dict[str, list[Source]] = {}
    sources = []
    for entry in entries:
        stem, suffix = split_suffix(decode_path(entry.relative_path))
        siblings = siblings_by_stem.setdefault(stem, {})
        annotation_files = annotation_files_by_directory.setdefault(entry.relative_path.rpartition("/")[0], [])
        open_stream = partial(open_decompressed, entry.open_raw)
        location = decode_path(entry.location)
        source = Source(location, stem, suffix, open_stream, options, notes, siblings, annotation_files.copy)
        siblings[suffix] = source
        if suffix in _ANNOTATION_SUFFIXES:
            annotation_files.append(source)
        sources.append(source)
    return sources
