"""Conditions on metadata: patterns, and ranges of numbers or dates."""

import logging
import math
import re
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from eventdb.dates import parse_dates
from eventdb.errors import InputError, UsageError
from eventdb.remedies import Remedy

logger = logging.getLogger(__name__)

_COMPARISON_KEY = re.compile(r"(.+?)\s*([<>]=?)", re.DOTALL)
_COMPACT_DATE = re.compile(r"(1[5-9]|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
_RANGE_SEPARATOR = ".."


class _Bound(NamedTuple):
    operator: str
    text: str


class Condition:
    """A test of one metadata field.

    Args:
        key: The field's name, optionally followed by one of the operators `<`, `<=`, `>` and `>=`.
        operands: The alternatives. Without an operator, each is a pattern in which `*` matches any string, or an
            inclusive range `LOW..HIGH`, of which one end may be omitted.

    Attributes:
        field: The field's name.

    Raises:
        UsageError: The operand of an operator is neither a number nor a date.
    """

    def __init__(self, key: str, operands: Sequence[str]) -> None:
        self.field = key
        self._patterns: Sequence[str] = ()
        if match := _COMPARISON_KEY.fullmatch(key):
            self.field = match[1]
            self._ranges = [[_Bound(match[2], operand.strip())] for operand in operands]
            if invalid_operands := [operand for operand in operands if not _is_ordered_value(operand)]:
                raise UsageError(
                    f"Cannot compare {self.field} with '{invalid_operands[0]}', which is neither a number nor a date.",
                    Remedy("Write a number, or a date such as 2020-05-07."),
                )
        else:
            self._patterns = [re.sub(r"[?[]", r"[\g<0>]", operand) for operand in operands]
            self._ranges = [bounds for operand in operands if (bounds := _parse_range(operand))]

    @property
    def has_range(self) -> bool:
        """Whether any alternative is a range or a comparison."""
        return bool(self._ranges)

    def matches_pattern(self, value: str) -> bool:
        """Return whether `value` matches an alternative as a pattern."""
        return any(fnmatchcase(value, pattern) for pattern in self._patterns)

    def filter_values(self, values: Collection[str]) -> set[str]:
        """Return those of the field's distinct `values` that satisfy the condition.

        Raises:
            InputError: The condition has a range, and no value can be compared with it, or a date is ambiguous.
        """
        matches = set(filter(self.matches_pattern, values))
        for bounds in self._ranges:
            results = _compare_values(values, bounds)
            unordered_values = sorted(value for value in set(values) - results.keys() - matches if value.strip())
            if unordered_values and not results and not matches:
                raise InputError(
                    f"The values of {self.field}, such as '{unordered_values[0]:.40}', cannot be compared with "
                    f"{bounds[0].text}."
                )
            if unordered_values:
                logger.warning(
                    "%d values of %s, such as '%.40s', cannot be compared with %s, so they do not match.",
                    *(len(unordered_values), self.field, unordered_values[0], bounds[0].text),
                )
            matches.update(value for value, is_match in results.items() if is_match)
        return matches


def _parse_range(operand: str) -> list[_Bound]:
    """Return the bounds of `LOW..HIGH`, or an empty list if `operand` is not a range of numbers or dates."""
    low, separator, high = operand.partition(_RANGE_SEPARATOR)
    bounds = [_Bound(operator, text.strip()) for operator, text in ((">=", low), ("<=", high)) if text.strip()]
    return bounds if separator and all(_is_ordered_value(bound.text) for bound in bounds) else []


def _is_ordered_value(text: str) -> bool:
    return bool(_parse_numbers([text]) or parse_dates([text]))


def _parse_numbers(texts: Collection[str]) -> dict[str, tuple[float, float]]:
    """Return each of `texts` that is a finite number, as an interval of length zero."""
    intervals = {}
    for text in texts:
        try:
            number = float(text)
        except ValueError:
            continue
        if math.isfinite(number):
            intervals[text] = (number, number)
    return intervals


def _compare_values(values: Collection[str], bounds: Sequence[_Bound]) -> dict[str, bool]:
    """Return whether each comparable value is entirely within `bounds`: as a number if possible, or else as a date."""
    results: dict[str, bool] = {}
    are_compact_dates = all(_COMPACT_DATE.fullmatch(value) for value in values if value.strip())
    for parse_intervals in (parse_dates, _parse_numbers) if are_compact_dates else (_parse_numbers, parse_dates):
        limits = parse_intervals([bound.text for bound in bounds])
        if all(bound.text in limits for bound in bounds):
            for value, interval in parse_intervals([value for value in values if value not in results]).items():
                results[value] = all(_is_within(interval, operator, limits[text]) for operator, text in bounds)
    return results


def _is_within(interval: tuple[Any, Any], operator: str, limit: tuple[Any, Any]) -> bool:
    (start, end), (limit_start, limit_end) = interval, limit
    results = {">=": start >= limit_start, ">": start > limit_end, "<=": end <= limit_end, "<": end < limit_start}
    return bool(results[operator])
