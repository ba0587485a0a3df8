"""The result types of the calls that return a table: `Rows` in memory, and `RowStream` incrementally."""

import weakref
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, TypeAlias, TypedDict, TypeVar

RowT = TypeVar("RowT", bound=Mapping[str, object])
QueryRow: TypeAlias = dict[str, Any]
"""A row of a user's query, whose columns are known only at run time."""


class DeletionRow(TypedDict):
    """The name of a corpus, a document or a version that was deleted."""

    deleted: str


class Rows(list[RowT]):
    """A list of dictionaries that keeps its column names even when it is empty.

    Attributes:
        columns: The column names. By default, the keys of the rows in order of first occurrence.
    """

    def __init__(self, rows: Iterable[RowT] = (), columns: Sequence[str] = ()) -> None:
        super().__init__(rows)
        self.columns = list(columns or dict.fromkeys(name for row in self for name in row))


class RowStream(Iterator[QueryRow]):
    """An iterator of dictionaries that holds a database connection until it is exhausted or closed.

    Attributes:
        columns: The column names. A repeated name gets a numeric suffix.
        close: A function that ends the query and releases the connection.
    """

    def __init__(self, header_and_rows: Generator[Sequence[Any], None, None]) -> None:
        self._rows = header_and_rows
        # The cycle collector would roll the connection back first, which blocks until the query ends.
        self.close = weakref.finalize(self, header_and_rows.close)
        self.columns = _deduplicate_names(list(next(header_and_rows)))

    def __next__(self) -> QueryRow:
        return dict(zip(self.columns, next(self._rows), strict=True))


def _deduplicate_names(names: list[str]) -> list[str]:
    unique_names: list[str] = []
    for name in names:
        numbered_names = (f"{name}_{number}" for number in count(2))
        unused_names = (candidate for candidate in numbered_names if candidate not in names + unique_names)
        unique_names.append(next(unused_names) if name in unique_names else name)
    return unique_names
