"""The progress display, on standard error."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Self

from eventdb.formats.values import escape_control_characters
from eventdb.progress import Advance

_FIRST_BAR_DELAY_SECONDS = 1.0
_FIRST_LINE_DELAY_SECONDS = 1.7  # Two seconds, including start-up.
_LINE_INTERVAL_SECONDS = 15


@dataclass(eq=False)
class _Task:
    description: str
    total: int | None = None
    completed: int = 0
    start_time: float = field(default_factory=time.monotonic)

    def advance(self, step_count: int) -> None:
        self.completed += step_count

    def __str__(self) -> str:
        counts = (
            f": {self.completed:,} of {self.total:,}"
            if self.total
            else f": {self.completed:,}"
            if self.completed
            else ""
        )
        return f"{escape_control_characters(self.description)}{counts} ({time.monotonic() - self.start_time:.0f} s)"


class TerminalDisplay:
    """Implements `eventdb.progress.Display`, with live progress bars at a terminal and periodic lines elsewhere."""

    def __init__(self) -> None:
        self._default_task = _Task("Working")
        self._tasks: list[_Task] = []
        self._is_terminal = sys.stderr.isatty()  # Read once, because Rich replaces sys.stderr while it is live.
        self._stop_event = threading.Event()
        self._thread: threading.Thread | None = None

    def __enter__(self) -> Self:
        self._stop_event.clear()
        self._thread = (
            self._create_bar_thread() if self._is_terminal else threading.Thread(target=self._print_lines, daemon=True)
        )
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_event.set()
        if self._thread:
            self._thread.join()
        self._thread = None

    @contextmanager
    def start_task(self, description: str, total: int | None) -> Iterator[Advance]:
        self._tasks.append(task := _Task(description, total))
        try:
            yield task.advance
        finally:
            self._tasks.remove(task)

    @contextmanager
    def pause(self) -> Iterator[None]:
        was_running = self._thread is not None and self._is_terminal
        if was_running:
            self.__exit__()
        yield
        if was_running:
            self.__enter__()

    def _list_active_tasks(self) -> list[_Task]:
        return self._tasks.copy() or [self._default_task]

    def _print_lines(self) -> None:
        delay = _FIRST_LINE_DELAY_SECONDS
        while not self._stop_event.wait(delay):
            sys.stderr.write(f"{', '.join(map(str, self._list_active_tasks()))}\n")
            delay = _LINE_INTERVAL_SECONDS

    def _create_bar_thread(self) -> threading.Thread:
        # Imported here and not in the thread, where it could race with spaCy's import of the same modules.
        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        def render_tasks() -> Table:
            table = Table.grid(padding=(0, 1))
            for task in self._list_active_tasks():
                table.add_row(ProgressBar(task.total, task.completed, width=20), Text(str(task)))
            return table

        live = Live(get_renderable=render_tasks, console=Console(stderr=True), transient=True, redirect_stdout=False)

        def show_bars() -> None:
            if not self._stop_event.wait(_FIRST_BAR_DELAY_SECONDS):
                with live:
                    self._stop_event.wait()

        return threading.Thread(target=show_bars, daemon=True)
