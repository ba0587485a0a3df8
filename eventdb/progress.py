"""Progress of long-running tasks. The library reports it, and a front end may install a `Display` to render it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from typing import Protocol, TypeAlias, TypeVar

Advance: TypeAlias = Callable[[int], None]
"""Adds a number of completed steps to a task."""
ItemT = TypeVar("ItemT")


class Display(Protocol):
    """A front end's progress renderer."""

    def start_task(self, description: str, total: int | None) -> AbstractContextManager[Advance]:
        """Show a task for the duration of a `with` block."""

    def pause(self) -> AbstractContextManager[None]:
        """Stop rendering for the duration of a `with` block."""


current_display: ContextVar[Display | None] = ContextVar("current_display", default=None)


def start_task(description: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Report a task of `total` steps for the duration of a `with` block, which receives the step callback."""
    display = current_display.get()
    return display.start_task(description, total) if display else nullcontext(lambda _step_count: None)


def pause_display() -> AbstractContextManager[None]:
    """Suspend progress output for the duration of a `with` block that uses the terminal."""
    display = current_display.get()
    return display.pause() if display else nullcontext()


def track_items(description: str, items: Sequence[ItemT]) -> Iterator[ItemT]:
    """Yield `items`, and report each as one step of a task."""
    with start_task(description, len(items)) as advance:
        for item in items:
            yield item
            advance(1)
