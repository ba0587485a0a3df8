"""The TIMEX3 values that need no anchor: durations, sets and times of day."""

from eventdb.tagging.stages.time_expressions.meaning import Meaning
from eventdb.tagging.stages.time_expressions.periods import UNKNOWN_DAY, Period

_TEMPLATE_BY_UNIT = {
    "second": "PT{}S",
    "minute": "PT{}M",
    "hour": "PT{}H",
    "day": "P{}D",
    "weekend": "P{}WE",
    "week": "P{}W",
    "fortnight": "P{}W",
    "month": "P{}M",
    "quarter": "P{}Q",
    "year": "P{}Y",
    "decade": "P{}DE",
    "century": "P{}CE",
    "millennium": "P{}ML",
}
_MULTIPLES = {"fortnight": (2, "week"), "decade": (10, "year"), "century": (100, "year"), "millennium": (1000, "year")}
SUBDIVISIONS = {
    "minute": (60, "second"),
    "hour": (60, "minute"),
    "day": (24, "hour"),
    "week": (7, "day"),
    "month": (30, "day"),
    "year": (12, "month"),
}
"""For each unit, the number and the name of the smaller units in which a fraction of it is expressed."""


def convert_multiple(amount: float, unit: str) -> tuple[float, str]:
    """Return `amount` of `unit` in years or weeks if `unit` is a multiple of those, and otherwise unchanged."""
    factor, base_unit = _MULTIPLES.get(unit, (1, unit))
    return amount * factor, base_unit


def format_date(meaning: Meaning, period: Period) -> str:
    """Return the value of the date or time `meaning`, which denotes `period`."""
    is_unresolved_weekday = meaning.weekday and not meaning.month and not period.day
    return (f"XXXX-WXX-{meaning.weekday}" if is_unresolved_weekday else period.format()) + _format_time(meaning)


def format_duration(meaning: Meaning) -> str:
    """Return the value of the duration `meaning`, such as `P2Y6M` or `PXD`."""
    assert meaning.unit
    if meaning.amount is None:
        return _TEMPLATE_BY_UNIT[meaning.unit].format("X")
    amount, unit = convert_multiple(meaning.amount, meaning.unit)
    whole_count, fraction = divmod(round(amount, 2), 1)
    if meaning.minor_unit:
        remainder = _TEMPLATE_BY_UNIT[meaning.minor_unit].format(meaning.minor_count)
    elif fraction and unit in SUBDIVISIONS:
        factor, minor_unit = SUBDIVISIONS[unit]
        remainder = _TEMPLATE_BY_UNIT[minor_unit].format(round(fraction * factor))
    else:
        return _TEMPLATE_BY_UNIT[unit].format(round(amount, 2) if fraction else int(whole_count))
    if not whole_count:
        return remainder
    whole = _TEMPLATE_BY_UNIT[unit].format(int(whole_count))
    return whole + remainder.removeprefix("PT" if "T" in whole else "P")


def format_set(meaning: Meaning) -> str:
    """Return the value of the set `meaning`: its period, or the calendar fields that its members share."""
    if meaning.unit:
        return format_duration(meaning)
    if meaning.month or meaning.season:
        return f"XXXX-{meaning.season or f'{meaning.month:02}'}"
    return format_date(meaning, UNKNOWN_DAY)


def _format_time(meaning: Meaning) -> str:
    """Return the time of day of `meaning`, such as `T09:30` or `TNI`, or an empty string if it has none."""
    if meaning.hour is None:
        return f"T{meaning.part}" if meaning.part else ""
    hour = meaning.hour
    if meaning.meridiem and hour <= 12:
        hour = hour % 12 + (12 if meaning.meridiem == "PM" else 0)
    elif hour < 12 and (meaning.part in ("AF", "EV") or (meaning.part == "NI" and hour > 5)):
        hour += 12
    elif hour == 24 and (meaning.minute or meaning.second):
        hour = 0
    return f"T{hour:02}:{meaning.minute:02}" + ("" if meaning.second is None else f":{meaning.second:02}")
