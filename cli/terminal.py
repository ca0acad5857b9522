"""Printing. Users' text is never read as markup."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from rich import progress as bars
from rich.console import Console

from pellucid.common.progress import Progress

console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
"""Results."""
messages = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)
"""Progress, notes and errors."""

_SECONDS_BETWEEN_LOG_LINES = 10


class _TerminalProgress(Progress):
    def __init__(self, display: bars.Progress) -> None:
        self._display = display
        self._tasks: dict[str, bars.Task] = {}
        self._logged_at = monotonic()

    def note(self, message: str) -> None:
        messages.print(message)

    def update(self, task: str, done: float, total: float) -> None:
        if task not in self._tasks:
            self._display.add_task(task, total=total, completed=int(done))
            self._tasks[task] = self._display.tasks[-1]
        shown = self._tasks[task]
        self._display.update(shown.id, completed=done, total=total, visible=done < total)
        if not messages.is_terminal and monotonic() - self._logged_at > _SECONDS_BETWEEN_LOG_LINES:
            self._logged_at = monotonic()
            left = f", about {shown.time_remaining:.0f} s left" if shown.time_remaining else ""
            messages.print(f"{task}: {shown.percentage:.0f}%{left}")


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """Bars with the time left on a terminal; an occasional line in a log."""
    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
        console=messages,
        transient=True,
        speed_estimate_period=300,
        disable=not messages.is_terminal,
    ) as display:
        yield _TerminalProgress(display)


def print_json(content: object) -> None:
    # rich would spend minutes on a long record.
    print(json.dumps(content))
