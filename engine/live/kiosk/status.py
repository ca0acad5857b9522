"""The status file, which a technician can read from elsewhere."""

import json
import logging
import math
import os
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

import psutil

from pellucid.common.errors import UserError
from pellucid.common.files import atomic_file, check_destination
from pellucid.engine.live.kiosk.messages import EQUIPMENT, Heartbeat, KioskState

_KEYS = {"pid", "frames", "fps", "piece", "memory_mb", "restarts", "state", "updated"}
_LARGEST_STATUS = 4096
_WRITE_EVERY = 1.0
_BEATS_AVERAGED = 10


class StatusFile:
    """Keeps the `chosen` file, or else one in `folder`, up to date. It never replaces a file that is not a status."""

    def __init__(self, chosen: Path | None, folder: Path, log: logging.Logger) -> None:
        file = chosen or own_name(folder / "status.json", _may_replace)
        if chosen:
            _check(chosen)
            check_destination(chosen, force=True)
        elif file.name != "status.json":
            log.warning(f"{folder / 'status.json'} is not a kiosk's status file. The status is in {file.name}.")
        self.restarts = 0
        self._file, self._log = file, log
        self._pid: int | None = None
        self._beat, self._earlier_frames = Heartbeat("starting"), 0
        self._beats: deque[tuple[float, int]] = deque(maxlen=_BEATS_AVERAGED)
        self._written, self._writable = -math.inf, True

    @property
    def frames(self) -> int:
        """Of every drawing process so far."""
        return self._earlier_frames + self._beat.frames

    @property
    def suspended(self) -> bool:
        """Whether the drawing process has been stopped, as by SIGSTOP."""
        with suppress(psutil.Error):
            return bool(self._pid and psutil.Process(self._pid).status() == psutil.STATUS_STOPPED)
        return False

    def follow(self, pid: int | None, state: KioskState) -> None:
        """Report on this drawing process from now on, or on none."""
        self._pid, self._earlier_frames, self._beat = pid, self.frames, Heartbeat(state)
        self._beats.clear()
        self._write()

    def update(self, beat: Heartbeat) -> None:
        """Take in a heartbeat. A change of state is written at once."""
        changed, self._beat = beat.state != self._beat.state, beat
        if beat.frames:
            self._beats.append((time.monotonic(), beat.frames))
        if changed:
            self._write()

    def write_if_due(self) -> bool:
        """Write the file if a second has passed, and say whether it had."""
        if due := time.monotonic() >= self._written + _WRITE_EVERY:
            self._write()
        return due

    def _write(self) -> None:
        self._written, memory = time.monotonic(), 0
        with suppress(psutil.Error):
            memory = psutil.Process(self._pid).memory_info().rss if self._pid else 0
        # Up to now, not up to the last beat, so that it falls during a hang.
        since, frames_then = self._beats[0] if self._beats else (0, self._beat.frames)
        content = {
            "pid": self._pid,
            "frames": self.frames,
            "fps": round((self._beat.frames - frames_then) / max(self._written - since, 1e-3), 1),
            "piece": self._beat.piece,
            "memory_mb": round(memory / 2**20, 1),
            "restarts": self.restarts,
            "state": self._beat.state,
            **self._beat.equipment,
            "updated": datetime.now().astimezone().isoformat(timespec="seconds"),
        }
        try:
            _check(self._file)
            with atomic_file(self._file, force=True, disposable=True) as scratch:
                scratch.write_text(json.dumps(content, indent=1) + "\n")
        except UserError as error:
            if self._writable:
                self._log.error(f"{error} The exhibition goes on.")
            self._writable = False
        else:
            self._writable = True


def own_name(wanted: Path, may_use: Callable[[Path], bool]) -> Path:
    """The first that may be used of `wanted`, such as kiosk.log, and then kiosk-2.log, kiosk-3.log and so on."""
    names = (wanted.with_stem(f"{wanted.stem}-{number}") if number > 1 else wanted for number in count(1))
    return next(filter(may_use, names))


def _check(file: Path) -> None:
    if not _may_replace(file):
        raise UserError(f"{file} exists, and is not a kiosk's status file. Choose another name for the status.")


def _may_replace(file: Path) -> bool:
    """Whether it is absent, empty or a kiosk's status."""
    if not os.path.exists(file):  # noqa: PTH110, since Path.exists raises in a folder that may not be read
        return True
    with suppress(OSError, ValueError, AttributeError, RecursionError):
        if file.is_file() and (size := file.stat().st_size) <= _LARGEST_STATUS:
            return not size or json.loads(file.read_bytes()).keys() - set(EQUIPMENT) == _KEYS
    return False
