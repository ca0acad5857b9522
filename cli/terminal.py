"""Printing. Users' text is never read as markup."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from time import monotonic
from typing import Any

from rich import progress as bars
from rich.console import Console
from rich.text import Text

from pellucid.common.progress import Progress
from pellucid.common.text import CONTROL_CODES


class _PlainConsole(Console):
    def render_str(self, text: str, **style: Any) -> Text:
        return super().render_str(text.translate(CONTROL_CODES), **style)


console = _PlainConsole(markup=False, emoji=False, highlight=False, soft_wrap=True)
"""Results."""
messages = _PlainConsole(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)
"""Progress, notes and errors."""

_SECONDS_BETWEEN_LOG_LINES, _SECONDS_BETWEEN_JSON_LINES = 10, 0.25
_ITEMS_AT_ONCE = 256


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
        self._log(task, shown)

    def _log(self, task: str, shown: bars.Task) -> None:
        if not messages.is_terminal and monotonic() - self._logged_at > _SECONDS_BETWEEN_LOG_LINES:
            self._logged_at = monotonic()
            left = f", about {shown.time_remaining:.0f} s left" if shown.time_remaining else ""
            messages.print(f"{task}: {shown.percentage:.0f}%{left}")


class _JsonProgress(_TerminalProgress):
    """Prints lines for another program. `done` is a fraction, and `left` is in seconds or null."""

    def note(self, message: str) -> None:
        print(json.dumps({"pellucid": {"note": message}}), file=sys.stderr)

    def _log(self, task: str, shown: bars.Task) -> None:
        if shown.finished or not shown.completed or monotonic() - self._logged_at > _SECONDS_BETWEEN_JSON_LINES:
            self._logged_at = monotonic()
            report = {"task": task, "done": shown.percentage / 100, "left": shown.time_remaining}
            print(json.dumps({"pellucid": report}), file=sys.stderr)


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """A `Progress` that shows bars with the time left on a terminal, and an occasional line in a log.

    With PELLUCID_PROGRESS=json in the environment, as the studio sets it, it prints lines of JSON instead.
    """
    as_json = os.environ.get("PELLUCID_PROGRESS") == "json"
    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
        console=messages,
        transient=True,
        speed_estimate_period=300,
        disable=as_json or not messages.is_terminal,
    ) as display:
        yield (_JsonProgress if as_json else _TerminalProgress)(display)


def print_json(content: object) -> None:
    """An iterator, as a dictionary's value or a list's item, is printed as a list without being held in memory."""
    sys.stdout.writelines(_json_parts(content))
    print()


def _json_parts(content: object) -> Iterator[str]:
    from pydantic_core import to_json

    if isinstance(content, Iterator):
        yield "["
        for number, batch in enumerate(iter(lambda: list(islice(content, _ITEMS_AT_ONCE)), [])):
            # It writes numbers ten times as fast as json does.
            yield "," * bool(number) + to_json(batch)[1:-1].decode()
        yield "]"
    elif isinstance(content, dict) and content:
        for number, (key, value) in enumerate(content.items()):
            yield f"{', ' if number else '{'}{json.dumps(str(key))}: "
            yield from _json_parts(value)
        yield "}"
    elif isinstance(content, list) and content and isinstance(content[0], dict):
        for number, item in enumerate(content):
            yield ", " if number else "["
            yield from _json_parts(item)
        yield "]"
    else:
        yield json.dumps(content)
