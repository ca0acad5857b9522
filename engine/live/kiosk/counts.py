"""The museum's table of visits: a row for each day and language, and nothing about any one visit."""

import csv
import io
import logging
import math
import os
import re
import time
from contextlib import suppress
from datetime import date
from pathlib import Path

from pellucid.common.errors import UserError
from pellucid.common.files import atomic_file
from pellucid.engine.live.kiosk.messages import Count
from pellucid.engine.live.kiosk.status import own_name
from pellucid.engine.live.occupancy import Occupancy

_HEADER = ["date", "language", "visits", "visits_with_touch", "seconds"]
_Rows = dict[tuple[str, str], tuple[int, ...]]
_LARGEST_TABLE = 16 * 2**20
_WRITE_EVERY = 5.0
_SECONDS_A_COUNT = 5


class VisitCounter:
    """Turns what the drawing process sees into counts. It counts a visit as it goes, so a crash loses little of it."""

    def __init__(self) -> None:
        self._counted: Count | None = None
        """What has been counted of the visit that is under way."""
        self._began, self._day = 0.0, date.min

    @property
    def counting(self) -> bool:
        """Whether a visit is under way."""
        return self._counted is not None

    def observe(self, occupancy: Occupancy, day: date, language: str) -> list[Count]:
        """What to add to the table. Call it at every frame, with the language that is showing."""
        counts = [Count(day, language)] if day != self._day else []
        self._day, before = day, self._counted
        if not (before or occupancy.occupied):
            return counts
        self._began = self._began if before else occupancy.last_seen
        now = (before or Count(day, language, 1))._replace(seconds=round(occupancy.last_seen - self._began))
        if occupancy.touched:
            now = now._replace(language=language, touched=1)
        lags = before and before[:-1] == now[:-1] and now.seconds < before.seconds + _SECONDS_A_COUNT
        if now != before and not (lags and occupancy.occupied):
            # The whole visit moves to the language that it was last in.
            counts += [Count(*before[:2], -1, -before.touched, -before.seconds), now] if before else [now]
            self._counted = now
        if not occupancy.occupied:
            self._counted = None
        return counts


class CountsFile:
    """Keeps the `chosen` file, or else counts.csv in `folder`, up to date.

    A spreadsheet may hold that file open, or save it in another form. So the counts themselves are kept in a hidden
    copy in `folder`, and a file that the kiosk did not write is never replaced.
    """

    def __init__(self, chosen: Path | None, folder: Path, log: logging.Logger) -> None:
        self._wanted, self._log = chosen or folder / "counts.csv", log
        self._copy = own_name(folder / ".pellucid-counts.csv", _may_replace)
        self._file = self._wanted
        self._rows = (_read(own_name(self._wanted, _may_replace)) or {}) | (_read(self._copy) or {})
        self._written, self._trouble = -math.inf, ""
        self._copy_is_stale = self._is_stale = bool(self._rows)

    def add(self, count: Count) -> None:
        """Add these numbers to their row."""
        key = count.day.isoformat(), _as_text(count.language)
        before = self._rows.get(key)
        self._rows[key] = tuple(max(sum(pair), 0) for pair in zip(before or (0, 0, 0), count[2:], strict=True))
        if self._rows[key] != before:
            self._copy_is_stale = self._is_stale = True

    def write_if_due(self) -> None:
        """Write what has changed, unless that was tried a moment ago."""
        if time.monotonic() >= self._written + _WRITE_EVERY:
            self.write()

    def write(self) -> None:
        """Write what has changed. A failure is logged, and tried again later."""
        if not (self._is_stale or self._copy_is_stale):
            return
        self._written, text, trouble = time.monotonic(), io.StringIO(), ""
        csv.writer(text).writerows([_HEADER, *((*key, *row) for key, row in sorted(self._rows.items()))])
        if (file := own_name(self._wanted, _may_replace)) != self._file:
            self._file = file
            if file != self._wanted:
                self._log.warning(f"{self._wanted} is not as the kiosk wrote it. The counts are in {file.name}.")
        if self._copy_is_stale:
            self._copy_is_stale = bool(trouble := _write(self._copy, text.getvalue()))
        self._is_stale = bool(failure := _write(file, text.getvalue()))
        if (trouble := failure or trouble) and not self._trouble:
            self._log.warning(f"{trouble} The counts are kept, and written when that is possible.")
        self._trouble = trouble


def _write(file: Path, text: str) -> str:
    """Why it could not be written, or nothing."""
    try:
        with atomic_file(file, force=True, disposable=True) as scratch:
            # Without the byte-order mark, Excel misreads all but English.
            scratch.write_bytes(text.encode("utf-8-sig", "replace"))
    except UserError as error:
        return str(error)
    return ""


def _as_text(language: str) -> str:
    """A name that a spreadsheet would take for a formula, a number, a date or a truth value gets an apostrophe."""
    name = " ".join(language.replace(";", ",").split()) or "default"
    plain = name[0].isalpha() and not re.search(r"\d|^(true|false)$", name, re.IGNORECASE)
    return name if plain else f"'{name}"


def _may_replace(file: Path) -> bool:
    return not os.path.exists(file) or _read(file) is not None  # noqa: PTH110, which never raises


def _read(file: Path) -> _Rows | None:
    """The rows of a file that is empty or in the kiosk's own form, or else None."""
    with suppress(OSError, ValueError, csv.Error):
        if file.is_file() and file.stat().st_size <= _LARGEST_TABLE:
            header, *rows = list(csv.reader(io.StringIO(file.read_text("utf-8-sig")))) or [_HEADER]
            if header == _HEADER:
                return {
                    (date.fromisoformat(day).isoformat(), language): (int(visits), int(touched), int(seconds))
                    for day, language, visits, touched, seconds in rows
                }
    return None
