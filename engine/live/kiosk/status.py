"""The status file and the log: what a technician can read from elsewhere."""

import json
import logging
import math
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path

import psutil

from pellucid.common.errors import UserError
from pellucid.common.files import check_destination, whole_file
from pellucid.engine.live.kiosk.orders import Beat, State

LOG_BYTES, OLD_LOGS = 2 * 2**20, 5
_LARGEST_STATUS = 4096
_WRITE_EVERY = 1.0
_BEATS_AVERAGED = 10


class Status:
    def __init__(self, chosen: Path | None, folder: Path, log: logging.Logger) -> None:
        file = chosen or folder / "status.json"
        if chosen:
            check_destination(chosen, force=True)
        if chosen and file.exists() and not _is_status(file):
            raise UserError(f"{file} exists, and is not a kiosk's status file. Choose another name for the status.")
        self.restarts = 0
        self._file, self._log = file, log
        self._pid: int | None = None
        self._beat, self._earlier_frames = Beat("starting"), 0
        self._beats: deque[tuple[float, int]] = deque(maxlen=_BEATS_AVERAGED)
        self._written, self._writable = -math.inf, True

    @property
    def frames(self) -> int:
        """Of every drawing process so far."""
        return self._earlier_frames + self._beat.frames

    @property
    def suspended(self) -> bool:
        with suppress(psutil.Error):
            return bool(self._pid and psutil.Process(self._pid).status() == psutil.STATUS_STOPPED)
        return False

    def follow(self, pid: int | None, state: State) -> None:
        self._pid, self._earlier_frames, self._beat = pid, self.frames, Beat(state)
        self._beats.clear()
        self._write()

    def hear(self, beat: Beat) -> None:
        changed, self._beat = beat.state != self._beat.state, beat
        if beat.frames:
            self._beats.append((time.monotonic(), beat.frames))
        if changed:
            self._write()

    def write_if_due(self) -> bool:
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
            "updated": datetime.now().astimezone().isoformat(timespec="seconds"),
        }
        try:
            with whole_file(self._file, force=True) as scratch:
                scratch.write_text(json.dumps(content, indent=1) + "\n")
        except UserError as error:
            if self._writable:
                self._log.error(f"{error} The exhibition goes on.")
            self._writable = False
        else:
            self._writable = True


def _is_status(file: Path) -> bool:
    with suppress(OSError, ValueError, TypeError):
        size = file.stat().st_size
        return file.is_file() and size <= _LARGEST_STATUS and (not size or "restarts" in json.loads(file.read_bytes()))
    return False


@contextmanager
def kiosk_log(folder: Path) -> Iterator[logging.Logger]:
    """To the terminal, and to files that never outgrow their allowance."""
    log = logging.Logger("kiosk")
    # Windows gives a program without a console no stderr.
    handlers: list[logging.Handler] = [logging.StreamHandler()] if sys.stderr else []
    trouble = None
    try:
        folder.mkdir(parents=True, exist_ok=True)
        handlers.append(RotatingFileHandler(folder / "kiosk.log", "a", LOG_BYTES, OLD_LOGS, "utf-8", errors="replace"))
    except OSError as error:
        trouble = f"Cannot write logs in {folder}: {error.strerror}. The exhibition goes on without them."
    for handler in handlers:
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"))
        log.addHandler(handler)
    log.log(logging.ERROR if trouble else logging.INFO, trouble or f"Logging to {folder}.")
    try:
        yield log
    finally:
        for handler in handlers:
            handler.close()
