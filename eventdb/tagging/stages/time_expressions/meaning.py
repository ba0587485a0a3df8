"""What the words of a time expression say, before any date is consulted."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Direction: TypeAlias = Literal["last", "this", "next"]

SIGN_BY_DIRECTION: dict[Direction, int] = {"last": -1, "this": 0, "next": 1}


@dataclass(slots=True)
class Meaning:
    """The fields that a rule sets. Each is `None`, or its default, if the expression does not state it.

    Attributes:
        value: A TIMEX3 value that needs no resolution, such as `PRESENT_REF`.
        era: `BC` or `AD`.
        century: The ordinal number of a century: 19 for the 1800s.
        decade: A decade's year without its last digit: 199 for the 1990s.
        short_decade: The digit of a decade with no century: 9 for the nineties.
        year: The year, counted in its era.
        short_year: The last two digits of a year. If `year` is set too, it is the start of a range that ends here.
        half: The half of the year, 1 or 2.
        quarter: The quarter of the year, from 1 to 4.
        season: `SP`, `SU`, `FA` or `WI`.
        month: The month, from 1 to 12.
        day: The day of the month.
        weekday: The day of the week, from 1 for Monday.
        nth: Which such weekday of `month` is meant, with -1 for the last.
        easter_offset: The number of days after Easter Sunday.
        part: The part of the day: `MO`, `AF`, `EV` or `NI`.
        hour: The hour, with `minute`, `second` and `meridiem` (`AM` or `PM`).
        unit: The unit of a duration, or of a shift from the anchor.
        count: The number of units, which is multiplied by `scale` and increased by `remainder` and `fraction`.
        minor_unit: The smaller unit of a duration such as "two years and three months", with `minor_count`.
        is_vague: Whether the number of units is indefinite, as in "a few days".
        can_mean_present: Whether it can also mean the present in general, as "today" can.
        direction: Whether the date precedes, contains or follows the anchor.
        anchor: The date that `direction` refers to. `document` is the document's date, and `context` the last date in
            the text. `focus` is the former in news and the latter in a narrative. `report` is the last quarter in the
            text or, if there is none, the quarter before the document's date.
        equals_anchor: Whether it denotes the anchor itself, as "at that time" does.
        ignored: A field for the values that a rule discards.
    """

    value: str | None = None
    era: str | None = None
    century: int | None = None
    decade: int | None = None
    short_decade: int | None = None
    year: int | None = None
    short_year: int | None = None
    half: int | None = None
    quarter: int | None = None
    season: str | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    nth: int | None = None
    easter_offset: int | None = None
    part: str | None = None
    hour: int | None = None
    minute: int = 0
    second: int | None = None
    meridiem: str | None = None
    unit: str | None = None
    count: float | None = None
    scale: int = 1
    remainder: int = 0
    fraction: float = 0
    minor_unit: str | None = None
    minor_count: int = 0
    is_vague: bool = False
    can_mean_present: bool = False
    direction: Direction | None = None
    anchor: Literal["document", "context", "focus", "report"] = "document"
    equals_anchor: bool = False
    ignored: object = None

    @property
    def amount(self) -> float | None:
        """The number of units, or `None` if the expression gives none."""
        return None if self.count is None else self.count * self.scale + self.remainder + self.fraction

    @property
    def has_year_cycle(self) -> bool:
        """Whether it names a period that recurs every year, such as a month, a season or a holiday."""
        return bool(self.month or self.season or self.quarter or self.half) or self.easter_offset is not None

    @property
    def is_deictic(self) -> bool:
        """Whether it is relative to the time of utterance, as "yesterday" and "last week" are."""
        return self.anchor == "document" and self.direction is not None

    @property
    def is_one_year_back(self) -> bool:
        """Whether it is "a year ago" or "a year earlier", with which reports compare a quarter's results."""
        return self.unit == "year" and self.direction == "last" and self.amount == 1
