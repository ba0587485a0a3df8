"""Documents and events: the input and output types of eventdb."""

import datetime
import hashlib
import json
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, NotRequired, TypeAlias, TypedDict, get_args

from eventdb.errors import InputError
from eventdb.remedies import ReferenceFormatter, Remedy, format_python_reference

GOLD = "gold"
MAX_CHARACTERS = 20_000_000

Role: TypeAlias = Literal["agent", "patient", "location", "time"]
Factuality: TypeAlias = Literal["actual", "negated", "future", "uncertain"]
TimeType: TypeAlias = Literal["DATE", "TIME", "DURATION", "SET"]
DateSource: TypeAlias = Literal["expression", "document"]

ROLES: tuple[Role, ...] = get_args(Role)
FACTUALITIES: tuple[Factuality, ...] = get_args(Factuality)


class Argument(TypedDict):
    """An item of an event's attribute `arguments`. A gold argument may have only its head or only its phrase."""

    role: Role
    start: NotRequired[int]
    end: NotRequired[int]
    text: NotRequired[str]
    head_start: NotRequired[int]
    head_end: NotRequired[int]


class TimeExpression(NamedTuple):
    """A span of a document's text that denotes a date, a time, a duration or a set of times.

    Attributes:
        start: The offset of the first character.
        end: The offset after the last character.
        type: The TIMEX3 type.
        value: The TIMEX3 value, with `X` for each digit that could not be resolved.
    """

    start: int
    end: int
    type: TimeType
    value: str


@dataclass(frozen=True)
class Event:
    """A span of a document's text.

    Attributes:
        start: The offset of the first character, in code points from 0.
        end: The offset after the last character.
        label: The event's class, or `None` if it has no class.
        score: The predicted probability, or `None` for a gold label.
        attributes: Further values by name, such as `lemma`, `subject` and `object`.
    """

    start: int
    end: int
    label: str | None = None
    score: float | None = None
    attributes: dict[str, Any] = field(default_factory=dict)


class Token(NamedTuple):
    """One token of a parse. `head` is the relative index of its head: 0 for a root, -1 for the previous token."""

    start: int
    end: int
    lemma: str
    pos: str
    tag: str
    head: int
    relation: str


@dataclass
class Document:
    """A text, with optional labels and metadata.

    Attributes:
        id: The document's identifier, unique in a corpus.
        text: The text that all offsets refer to.
        events: The labelled events, or `None` if the document is unlabelled.
        metadata: JSON values by name.
        model: The version that predicted `events`, or `None` for gold labels.
        sentences: A parse supplied with the document. If it is complete, the parser is not run.
        source: The file that the document was read from.
        line: The line of `source` at which the document starts.
        named_by_path: Whether `id` was derived from the file's path.
        date: The day on which the document was written, or `None` if it is unknown.
        time_expressions: The time expressions, from the same source as `events`, or `None` if none were marked.
    """

    id: str
    text: str
    events: list[Event] | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    model: str | None = None
    sentences: list[list[Token]] | None = None
    source: str = ""
    line: int | None = None
    named_by_path: bool = False
    date: datetime.date | None = None
    time_expressions: list[TimeExpression] | None = None

    @property
    def label_source(self) -> str | None:
        """`gold`, the version that predicted the events, or `None` if the document is unlabelled."""
        return None if self.events is None else self.model or GOLD

    def compute_digest(self) -> bytes:
        """Return the SHA-256 of the text, spans, classes, metadata and supplied parse.

        Fingerprints and generated ids depend on it, so its definition is fixed. It omits `list_attributes`.
        """
        spans = sorted((event.start, event.end, event.label or "") for event in self.events or ())
        details = json.dumps([spans, self.label_source, self.metadata, self.sentences], sort_keys=True)
        return hashlib.sha256(f"{details}\n{self.text}".encode()).digest()

    def list_attributes(self) -> list[dict[str, Any]]:
        """Return the attributes of each event."""
        return [event.attributes for event in self.events or ()]


@dataclass(frozen=True)
class Problem:
    """A file or a record that was skipped. Reading continues with the rest of the input.

    Attributes:
        source: The file, or the id of a document that has no file.
        line: The line number, if it is known.
        message: The cause, as a lower-case clause with no final full stop.
        remedy: How to correct it, or `None` if the message suffices.
    """

    source: str
    line: int | None
    message: str
    remedy: Remedy | None = None

    def to_error(self) -> InputError:
        """Return the equivalent exception, for callers that cannot skip the record."""
        location = f"{self.source}, line {self.line}" if self.line else self.source
        return InputError(f"{location}: {self.message.rstrip('.')}.", self.remedy)

    def render(self, format_reference: ReferenceFormatter = format_python_reference) -> str:
        """Return the location, the message and the remedy, with references formatted by `format_reference`."""
        return self.to_error().render(format_reference)

    def __str__(self) -> str:
        return self.render()
