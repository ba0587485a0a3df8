"""What the stages return: columns over the events or the tokens of one parse."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from eventdb.arrays import Floats, Ints
from eventdb.documents import DateSource, TimeType

Days: TypeAlias = NDArray[np.datetime64]
"""An array of type `datetime64[D]`, in which NaT is an unknown day."""


@dataclass(frozen=True)
class Arguments:
    """Columns with one row for each argument, sorted by event and then by first token.

    An event may have several arguments with one role.

    Attributes:
        event_index: The index of the argument's event.
        role_index: The index of its role in `ROLES`.
        first_token: The first token of its phrase.
        last_token: The last token of its phrase, inclusive.
        head_token: The content head of its phrase: a noun, and not its preposition.
        scores: The probability of the role.
    """

    event_index: Ints
    role_index: Ints
    first_token: Ints
    last_token: Ints
    head_token: Ints
    scores: Floats


@dataclass(frozen=True)
class Factualities:
    """Columns with one row for each event.

    Attributes:
        label_index: The index of its label in `FACTUALITIES`.
        scores: Its score, from -3 (did not happen) to 3 (happened).
    """

    label_index: Ints
    scores: Floats


@dataclass(frozen=True)
class TimeExpressions:
    """Columns with one row for each time expression, sorted by first token. No two have the same characters.

    Attributes:
        first_token: The token in which it starts.
        last_token: The token in which it ends.
        start: The offset of its first character, which may be inside a token such as `1939-45`.
        end: The offset after its last character.
        types: Its TIMEX3 type.
        values: Its TIMEX3 value.
    """

    first_token: Ints
    last_token: Ints
    start: Ints
    end: Ints
    types: list[TimeType]
    values: list[str]


@dataclass(frozen=True)
class EventDates:
    """Columns with one row for each event.

    Attributes:
        start: The earliest day on which it may have happened.
        end: The latest such day.
        sources: Where the bounds come from, or `None` if both are unknown.
        expression_index: The index of the time expression that gave the bounds, or -1 if none did.
    """

    start: Days
    end: Days
    sources: list[DateSource | None]
    expression_index: Ints
