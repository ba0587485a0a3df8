"""`Tagger`: a version with its fitted model in memory. This module imports no database driver."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

from eventdb import progress
from eventdb.corpus.report import LoadReport
from eventdb.documents import Document, Event
from eventdb.errors import UsageError
from eventdb.formats.document_dates import DATE_KEY, parse_document_date
from eventdb.models.base import FittedModel
from eventdb.models.bundles import find_bundle_path, open_bundle
from eventdb.models.registry import get_family
from eventdb.names import STARTER
from eventdb.parsing.batches import batch_documents
from eventdb.parsing.parse import Parse
from eventdb.parsing.pipelines import parse_documents
from eventdb.provenance.versions import Version
from eventdb.tagging.batches import TaggedBatch, tag_batch
from eventdb.workers import map_batches


@dataclass(frozen=True)
class Tagger:
    """A version that predicts events in text, without a database. Call it on a string.

    Attributes:
        version: The version's metadata.
        model: Its fitted model.
    """

    version: Version
    model: FittedModel

    @classmethod
    def from_bundle(cls, path: str | Path = STARTER) -> Self:
        """Load the bundle at `path`, or a built-in model. Raises `InputError` if it is missing or invalid."""
        with open_bundle(find_bundle_path(path) or Path(path)) as bundle:
            family = get_family(bundle.version.family)
            return cls(bundle.version, family.unpack(bundle.version, bundle.parts, prediction_only=True))

    def __call__(
        self, text: str, threshold: float | None = None, *, date: datetime.date | str | None = None
    ) -> list[Event]:
        """Parse one text and predict its events, each with its record in `attributes`.

        Args:
            text: The text.
            threshold: The probability above which a span is an event. By default, the version's.
            date: The day on which the text was written. Without it, a relative time expression dates no event.

        Returns:
            The events, in order of position.

        Raises:
            InputError: `date` is not a day, or is ambiguous.
            UsageError: `threshold` is not between 0 and 1.
        """
        return self.tag_document(Document("", text, metadata={DATE_KEY: date}), threshold).events or []

    def tag_document(self, document: Document, threshold: float | None = None) -> Document:
        """Parse one document, and predict its events and its time expressions.

        Args:
            document: The document. Its `date`, or else that of its metadata, resolves relative time expressions.
            threshold: The probability above which a span is an event. By default, the version's.

        Returns:
            A copy of `document`, with `events` and `time_expressions`.

        Raises:
            InputError: The date is not a day, or is ambiguous.
            UsageError: `threshold` is not between 0 and 1.
        """
        return self.tag_parsed_documents([document], parse_documents([document], self.version.parser), threshold)[0]

    def tag_parsed_documents(
        self, documents: Sequence[Document], parse: Parse, threshold: float | None = None
    ) -> list[Document]:
        """Return the result of `tag_document` for each of `documents`, whose parse is `parse`."""
        documents = [replace(document, date=parse_document_date(document)) for document in documents]
        return _tag_parse([self], threshold, documents, parse).create_documents(documents, detailed=False)

    def resolve_threshold(self, threshold: float | None) -> float:
        """Return `threshold`, or the model's if it is `None`. Raises `UsageError` if it is not a probability."""
        validate_threshold(threshold)
        return self.model.threshold if threshold is None else threshold


def validate_threshold(threshold: float | None) -> None:
    """Raise `UsageError` if `threshold` is neither `None` nor a probability."""
    if threshold is not None and not 0 <= threshold <= 1:
        raise UsageError(f"The threshold is {threshold}; it must be a probability, from 0 to 1.")


def tag_documents(
    taggers: Sequence[Tagger],
    documents: Iterable[Document],
    report: LoadReport,
    *,
    threshold: float | None = None,
    detailed: bool = False,
    lazy: bool = False,
    workers: int | None = None,
    parser: str | None = None,
) -> Iterator[Document]:
    """Parse `documents` once, in batches, and yield a copy of each with the events that all `taggers` predict.

    Args:
        taggers: One or more taggers.
        documents: The input, which is consumed incrementally.
        report: The report that receives the documents in other languages.
        threshold: The probability above which a span is an event. By default, each version's.
        detailed: Whether to add each document's tokens and each event's attribute `timeml`.
        lazy: Whether the caller only iterates over each document's events, so that they need not all be in memory.
        workers: The number of processes, each of which parses and predicts. By default, one for each core.
        parser: The spaCy pipeline. By default, the one that the first version was trained with.
    """
    process_batch = partial(_parse_and_tag, taggers, threshold, parser or taggers[0].version.parser)
    with progress.start_task("Tagging tokens") as advance:
        for batch, tagged_batch in map_batches(process_batch, batch_documents(documents), workers):
            for index, language in tagged_batch.foreign_languages.items():
                report.add_foreign_document(batch[index].id, language)
            if lazy and not detailed:
                yield from tagged_batch.create_lazy_documents(batch)
            else:
                yield from tagged_batch.create_documents(batch, detailed=detailed)
            advance(len(tagged_batch.parse))


def _parse_and_tag(
    taggers: Sequence[Tagger], threshold: float | None, parser: str, documents: Sequence[Document]
) -> TaggedBatch:
    return _tag_parse(taggers, threshold, documents, parse_documents(documents, parser))


def _tag_parse(
    taggers: Sequence[Tagger], threshold: float | None, documents: Sequence[Document], parse: Parse
) -> TaggedBatch:
    models = {str(tagger.version): (tagger.model, tagger.resolve_threshold(threshold)) for tagger in taggers}
    return tag_batch(documents, parse, models)
