"""Document identity: which stored document an input corresponds to, and whether the input may replace it.

The id of a document that is `named_by_path` is its path relative to the directory that was loaded, without the file
extension. One file therefore has a different id for each of its ancestor directories.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from eventdb.corpus.revisions import Revision
from eventdb.documents import GOLD, Document, Problem
from eventdb.formats.discovery import STDIN_LOCATION, split_suffix
from eventdb.formats.inventory import Inventory, is_file_location
from eventdb.formats.validation import generate_document_id
from eventdb.remedies import Command, Option, Remedy

_ORDINAL_SUFFIX = re.compile(r"#\d+$")


def list_candidate_ids(document: Document) -> list[str]:
    """Return the ids that `document` may be stored under: its current id, then one for each ancestor directory."""
    if not document.named_by_path:
        return [document.id]
    path = split_suffix(document.source)[0]
    if not path.endswith(f"/{document.id}"):
        # In a file with several documents, each id ends with an ordinal such as #2.
        _, separator, ordinal = document.id.rpartition("#")
        path += separator + ordinal
    components = path.split("/") if path.endswith(f"/{document.id}") else []
    return [document.id, *("/".join(components[start:]) for start in range(1, len(components)))]


@dataclass(frozen=True)
class IdentityRules:
    """The rules of one load.

    Attributes:
        inventory: The files that the load has found so far.
        may_replace: Whether a document may replace one that has the same id and another source.
    """

    inventory: Inventory
    may_replace: bool

    def resolve_id(
        self, document: Document, candidate_ids: Sequence[str], revision_by_name: Mapping[str, Revision]
    ) -> Document:
        """Return `document` with the id that it has, or will have, in the corpus.

        A file keeps its id whichever directory is loaded, and after its directory is moved. A new file whose id is in
        use by a file in a subdirectory gets the next longer id.

        Args:
            document: The input document.
            candidate_ids: The result of `list_candidate_ids`.
            revision_by_name: The corpus's current revisions, including all that have one of `candidate_ids`.
        """
        if not document.named_by_path:
            return document
        revisions = [revision_by_name[name] for name in candidate_ids if name in revision_by_name]
        matches = [revision for revision in revisions if revision.source == document.source] or [
            revision
            for revision in revisions
            if revision.matches(document) and self.inventory.is_missing(revision.source)
        ]
        if matches:
            return replace(document, id=matches[0].name)
        if document.id in revision_by_name and _is_in_subdirectory(revision_by_name[document.id].source, document):
            longer_ids = (name for name in candidate_ids if len(name) > len(document.id))
            return replace(document, id=min(longer_ids, key=len, default=document.id))
        return document

    def get_revision_conflict(self, document: Document, revision: Revision, *, has_same_text: bool) -> Problem | None:
        """Return the reason that `document` may not replace `revision`, or `None` if it may."""
        if conflict := get_label_conflict(document, revision):
            return conflict
        # Two streams on standard input are different sources, although they have the same location.
        has_same_source = revision.source == document.source != STDIN_LOCATION
        if self.may_replace or has_same_source or (has_same_text and self._is_moved_record(document, revision)):
            return None
        remedy = Remedy(
            f"{_describe_id_remedy(document)} If this is a corrected copy, add ", Option("replace", True), "."
        )
        return replace(describe_id_conflict(document, revision.source), remedy=remedy)

    def _is_moved_record(self, document: Document, revision: Revision) -> bool:
        """Return whether `document` may be `revision` in a renamed file, and not a conversion that has lost data."""
        has_same_kind = (
            split_suffix(revision.source)[1] == split_suffix(document.source)[1]
            and revision.label_source == document.label_source
        )
        return has_same_kind and self.inventory.is_missing(revision.source)


class FormerRevisions:
    """The unread revisions with one text that a new id with that text may be a renaming of.

    A renaming needs an id that eventdb derived, which changes with a file's name or a record's metadata.

    Args:
        revisions: The revisions.
        is_vacated: A function that returns whether a source may no longer have its unread revisions.
    """

    def __init__(self, revisions: Iterable[Revision], is_vacated: Callable[[str], bool]) -> None:
        self._derived_revisions: deque[Revision] = deque()
        self._explicit_revisions_by_source: dict[str, deque[Revision]] = defaultdict(deque)
        for revision in revisions:
            if is_vacated(revision.source):
                is_derived = _has_derived_id(revision)
                (self._derived_revisions if is_derived else self._explicit_revisions_by_source[revision.source]).append(
                    revision
                )

    def find_candidates(self, document: Document) -> deque[Revision]:
        """Return the revisions that `document` may be, oldest first. Removing one removes it from this collection."""
        explicit_revisions = self._explicit_revisions_by_source.get(document.source)
        if explicit_revisions and document.id == generate_document_id(document.compute_digest()):
            return explicit_revisions  # The file has lost its column of ids.
        return self._derived_revisions


def get_label_conflict(document: Document, revision: Revision) -> Problem | None:
    """Return the problem that `document` would replace the gold labels of `revision`, or `None`."""
    has_only_gold_times = revision.label_source is None and revision.time_expressions is not None
    has_gold = document.label_source == GOLD or (document.events is None and document.time_expressions is not None)
    if (revision.label_source == GOLD and document.label_source != GOLD) or (has_only_gold_times and not has_gold):
        replacement = f"predictions by {document.model}" if document.model else "unlabelled text"
        return _create_problem(
            document,
            f"'{revision.name}' has gold labels in this corpus, which {replacement} would replace",
            Remedy("Specify another ", Option("corpus"), ", or first use ", Command("documents delete"), "."),
        )
    return None


def describe_id_conflict(document: Document, conflicting_source: str) -> Problem:
    """Return the problem that `document` has the id of a different document, read from `conflicting_source`."""
    origin = f", from {conflicting_source}" if conflicting_source else ""
    message = f"the id '{document.id}' belongs to another document{origin}"
    return _create_problem(document, message, Remedy(_describe_id_remedy(document)))


def _describe_id_remedy(document: Document) -> str:
    return "Load a directory that contains both files, or rename one." if document.named_by_path else "Change one id."


def _create_problem(document: Document, message: str, remedy: Remedy) -> Problem:
    return Problem(document.source or document.id, document.line, message, remedy)


def _has_derived_id(revision: Revision) -> bool:
    if not is_file_location(revision.source):
        return False
    stem = split_suffix(revision.source)[0]
    path_ids = (revision.name, _ORDINAL_SUFFIX.sub("", revision.name))
    return revision.name == generate_document_id(revision.sha256) or any(stem.endswith(f"/{name}") for name in path_ids)


def _is_in_subdirectory(source: str, document: Document) -> bool:
    """Return whether `source`, stored under the id of `document`, is another file below the directory being loaded."""
    if split_suffix(source)[0] == split_suffix(document.source)[0]:
        return False
    input_directory = document.source.rsplit("/", document.id.count("/") + 1)[0]
    return source.startswith(f"{input_directory}/") and Path(source).is_file()
