"""The result of `tag`: a lazy sequence of tagged documents. This module imports no database driver."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol, Self

from eventdb.corpus.report import LoadReport
from eventdb.documents import Document
from eventdb.errors import UsageError
from eventdb.formats.reader import Input, Inputs, normalize_inputs, read_inputs
from eventdb.formats.source import ReadOptions
from eventdb.formats.writer import DETAILED_FORMATS, resolve_output_format, write_documents
from eventdb.names import Names, to_name_list
from eventdb.remedies import Command, Option, Remedy
from eventdb.tagging.tagger import Tagger, tag_documents, validate_threshold


class DocumentReader(Protocol):
    """Starts one iteration over tagged documents. `detailed` and `lazy` are as in `tag_documents`."""

    def __call__(self, *, detailed: bool, lazy: bool, changed_only: bool) -> Iterator[Document]: ...


@dataclass(frozen=True)
class TaggedDocuments:
    """An iterable of `Document`s with predicted events. Each iteration tags the inputs or reads the stored mentions.

    Attributes:
        models: The versions, each as `name@3`.
        report: The files and records that were skipped. Without a corpus, it is filled during iteration.
        stored_mentions: The number of stored mentions in these documents, or `None` without a corpus.
    """

    models: list[str]
    report: LoadReport
    stored_mentions: int | None
    _read_documents: DocumentReader
    _inputs: Sequence[Input] | Iterable[Document] = ()
    _changed_only: bool = False

    def __iter__(self) -> Iterator[Document]:
        return self._read_documents(detailed=False, lazy=False, changed_only=self._changed_only)

    def select_changed(self) -> Self:
        """Narrow the result to the documents that the call added to its corpus, revised or newly tagged.

        Returns:
            The narrower result. Without a corpus, it has every document.
        """
        return replace(self, _changed_only=True)

    def write(self, to: str | None = None, output: str | Path | None = None, columns: Names = ()) -> None:
        """Write the documents with their events.

        Args:
            to: The format. By default, the one that the extension of `output` implies, or `text`.
            output: A file or, for brat and TimeML, a directory. By default, standard output.
            columns: For CSV, XLSX and Parquet, the metadata fields that get separate columns.

        Raises:
            InputError: No text was read, so `output` was left as it was.
            UsageError: The format is unknown or does not suit `output` or several models, or `output` is an input.
        """
        path, column_names = Path(output) if output else None, to_name_list(columns)
        protected_inputs = self._inputs if isinstance(self._inputs, Sequence) else ()
        format_name = resolve_output_format(to, path, protected_inputs, column_names, len(self.models))
        documents = self._read_documents(
            detailed=format_name in DETAILED_FORMATS, lazy=True, changed_only=self._changed_only
        )
        write_documents(documents, format_name, path, column_names, has_failed=lambda: self.report.problem_count > 0)


def tag_inputs(
    taggers: Sequence[Tagger],
    inputs: Inputs,
    options: ReadOptions,
    threshold: float | None,
    workers: int | None,
    parser: str | None,
) -> TaggedDocuments:
    """Return a result that reads, parses and tags `inputs` when it is iterated. Nothing is stored.

    Raises:
        UsageError: `threshold` is invalid, two different models have one name, or they need different parsers.
    """
    normalized_inputs, report = normalize_inputs(inputs), LoadReport("")
    options = replace(options, requires_labels=False)  # Labels are still read, because generated ids depend on them.
    validate_threshold(threshold)
    taggers = _deduplicate_taggers(taggers)
    if not parser and len(parsers := sorted({Path(tagger.version.parser).name for tagger in taggers})) > 1:
        raise UsageError(
            f"The models were trained with different parsers ({', '.join(parsers)}).",
            Remedy("Choose one with ", Option("parser"), "."),
        )
    has_started = False

    def read_documents(*, detailed: bool, lazy: bool, changed_only: bool) -> Iterator[Document]:
        nonlocal has_started
        if has_started and isinstance(normalized_inputs, Iterator):
            raise UsageError(
                "The documents came from an iterator, which is exhausted.",
                Remedy("To iterate more than once, pass a list."),
            )
        has_started = True
        documents = report.filter_documents(read_inputs(normalized_inputs, options, report.notes))
        return tag_documents(
            taggers,
            documents,
            report,
            threshold=threshold,
            detailed=detailed,
            lazy=lazy,
            workers=workers,
            parser=parser,
        )

    return TaggedDocuments([str(tagger.version) for tagger in taggers], report, None, read_documents, normalized_inputs)


def _deduplicate_taggers(taggers: Sequence[Tagger]) -> list[Tagger]:
    tagger_by_name: dict[str, Tagger] = {}
    for tagger in taggers:
        if tagger_by_name.setdefault(str(tagger.version), tagger).version.fingerprint != tagger.version.fingerprint:
            raise UsageError(
                f"Two different models are named {tagger.version}.",
                Remedy("Store one under another name, with ", Command("models import"), "."),
            )
    return list(tagger_by_name.values())
