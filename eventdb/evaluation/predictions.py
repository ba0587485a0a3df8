"""A file of any system's predictions, aligned with the stored documents that they were made for."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from eventdb.arrays import Ints
from eventdb.documents import Document, Event, Problem
from eventdb.errors import InputError
from eventdb.formats.reader import read_inputs
from eventdb.formats.source import ReadOptions
from eventdb.formats.validation import INVALID_OFFSETS_NOTE
from eventdb.remedies import Option, Remedy

_MAX_LISTED_IDS = 3


class PredictionFile:
    """The predictions in a file or a directory, held in memory.

    Args:
        path: The file or directory.
        format: Its format, or `None` to infer it from the extension.
        threshold: The score that a prediction must exceed, or `None` to keep all.

    Attributes:
        missing_document_count: The number of stored documents so far for which there were no predictions.

    Raises:
        InputError: The content is invalid.
    """

    def __init__(self, path: Path, format: str | None, threshold: float | None) -> None:
        self._path = path
        self._documents: dict[str, Document] = {}
        self.missing_document_count = 0
        notes: Counter[str] = Counter()
        for item in read_inputs([path], ReadOptions(format), notes):
            if isinstance(item, Problem):
                parts = item.remedy.parts if item.remedy else ()
                # An evaluation has no such parameter, so that remedy would not work.
                names_label_field = any(isinstance(part, Option) and part.name == "label_field" for part in parts)
                raise (replace(item, remedy=None) if names_label_field else item).to_error()
            if self._documents.setdefault(item.id, item) is not item:
                raise InputError(
                    f"The id '{item.id}' occurs twice in the predictions.",
                    Remedy("Keep each document's predictions together."),
                )
            if threshold is not None and item.events:
                item.events = [event for event in item.events if _require_score(event) > threshold]
        if notes[INVALID_OFFSETS_NOTE]:  # Ignoring those predictions would inflate the precision.
            raise InputError(
                f"The offsets of {notes[INVALID_OFFSETS_NOTE]:,} predictions do not fit their text.",
                Remedy("Count code points from 0, with an exclusive end."),
            )

    def require_events(self) -> None:
        """Raise `InputError` if no document has a list of events."""
        if all(document.events is None for document in self._documents.values()):
            raise InputError(f"{self._path} has no predictions.", Remedy("In JSONL, list them under the key 'events'."))

    def require_labels(self, has_labels: Callable[[Document], bool], layer: str, keys: str) -> None:
        """Raise `InputError` if no document satisfies `has_labels`. `keys` describes the labels of `layer` in JSONL."""
        if not any(map(has_labels, self._documents.values())):
            raise InputError(
                f"{self._path} has no predictions of the layer '{layer}'.", Remedy(f"Use JSONL whose {keys}.")
            )

    def require_shared_id(self, stored_ids: Sequence[str], corpus_name: str) -> None:
        """Raise `InputError` if none of the `stored_ids` of the corpus `corpus_name` has predictions."""
        if self._documents.keys().isdisjoint(stored_ids):
            raise InputError(
                f"No id in the predictions ({', '.join(list(self._documents)[:_MAX_LISTED_IDS])}) is one of "
                f"'{corpus_name}' ({', '.join(stored_ids[:_MAX_LISTED_IDS])}).",
                Remedy("Give each document the id that it was loaded with."),
            )

    def get_document(self, stored: Document) -> Document:
        """Return the predictions for `stored`, which are empty if it has none. Raises `InputError` for another text."""
        if (predicted := self._documents.get(stored.id)) is None:
            self.missing_document_count += 1
            return Document(stored.id, stored.text)
        if predicted.text != stored.text:
            raise InputError(
                f"The predictions for '{stored.id}' are for a text that differs from the stored one.",
                Remedy("Write them in a format that keeps the text unchanged, such as JSONL."),
            )
        return predicted

    def align_events(self, stored: Document) -> list[Event]:
        """Return the predictions for `stored`, with offsets into its text. The two texts may differ in whitespace.

        Raises:
            InputError: The texts differ in other characters.
        """
        if (predicted := self._documents.get(stored.id)) is None or (events := predicted.events) is None:
            self.missing_document_count += 1
            return []
        if all(predicted.text[event.start : event.end] == stored.text[event.start : event.end] for event in events):
            return events
        if "".join(predicted.text.split()) != "".join(stored.text.split()):
            raise InputError(f"The predictions for '{stored.id}' are for a text that differs from the stored one.")
        predicted_offsets, stored_offsets = map(_find_non_whitespace_offsets, (predicted.text, stored.text))

        def convert_offset(offset: int) -> int:
            return int(stored_offsets[predicted_offsets.searchsorted(offset)])

        return [
            replace(event, start=convert_offset(event.start), end=convert_offset(event.end - 1) + 1) for event in events
        ]


def _require_score(event: Event) -> float:
    if event.score is None:
        raise InputError(
            "A threshold needs a score on each prediction.",
            Remedy("Add the scores, or omit ", Option("threshold"), "."),
        )
    return event.score


def _find_non_whitespace_offsets(text: str) -> Ints:
    return np.array([match.start() for match in re.finditer(r"\S", text)])
