"""Keeping a drawing process alive."""

import logging
import os
import socket
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from pellucid.common.errors import UserError
from pellucid.common.signals import stop_requested
from pellucid.engine.live.child import Child, ExitReport, ParentLink, clear_stacks
from pellucid.engine.live.kiosk.blame import culprits
from pellucid.engine.live.kiosk.counts import CountsFile
from pellucid.engine.live.kiosk.messages import (
    STARTING_SECONDS,
    Count,
    ExitReason,
    Heartbeat,
    LogLine,
    RunningPiece,
    Startup,
    TrialResult,
)
from pellucid.engine.live.kiosk.status import StatusFile
from pellucid.engine.live.kiosk.trials import Trials
from pellucid.engine.venue.exhibition import Exhibition
from pellucid.engine.venue.programme import Loader, names_of

_TICK = 0.1
_GRACE = 0.5
"""A hung process first gets the chance to write where it hung."""
_STEADY_SECONDS = 30.0
_FIRST_PAUSE, _LONGEST_PAUSE_AFTER_DRAWING, _LONGEST_PAUSE = 0.125, 1.0, 30.0
_MOST_VERDICTS_A_BEAT = 8
"""More might fill the pipe, and the supervisor must never wait for the drawing process."""
_MOST_FAILURES_KEPT = 1000
_BANNED = "It has crashed or hung repeatedly. It will be tried again after midnight."


def pause_before_restart(failures: int, drew: bool) -> float:
    """Seconds: none at first, then doubling. It stays short for as long as visitors get something for it."""
    longest = _LONGEST_PAUSE_AFTER_DRAWING if drew else _LONGEST_PAUSE
    return 0.0 if failures < 2 else min(_FIRST_PAUSE * 2.0 ** min(failures - 1, 16), longest)


@dataclass
class _ProcessRecord:
    """What has been heard from one drawing process."""

    running: dict[str | None, str | None] = field(default_factory=dict)
    """For each thread, the piece whose code it is running."""
    last: str | None = None
    """The last piece whose code the drawing thread ran."""
    ending: ExitReason | None = None
    silent: bool = False


class Supervisor:
    """Starts the drawing process again whenever it ends or hangs, without the pieces that are to blame."""

    def __init__(
        self, exhibition: Exhibition, load: Loader, folder: Path, status: StatusFile, log: logging.Logger
    ) -> None:
        self._exhibition, self._load, self._folder, self._status, self._log = exhibition, load, folder, status, log
        self._trials = Trials(exhibition, load, folder, log.log)
        self._counts = CountsFile(exhibition.kiosk.counts, folder, log)
        self._failures: list[tuple[str, ...]] = []
        self._banned: set[str] = set()
        self._record, self._last_housekeeping = _ProcessRecord(), 0.0

    def run(self) -> None:
        """Until the staff's keys, Ctrl-C or SIGTERM."""
        failures = 0
        clear_stacks(self._folder)
        with stop_requested() as stop, closing(self._trials):
            try:
                _notify_systemd("READY=1")
                while not stop():
                    began, frames = time.monotonic(), self._status.frames
                    ending = self._run_process(stop)
                    if stop() or (ending and ending.why == "staff"):
                        break
                    if ending and ending.why == "nothing to show" and not self._status.restarts:
                        raise UserError(ending.text.splitlines()[-1])
                    failures = 1 if time.monotonic() - began > _STEADY_SECONDS else failures + 1
                    self._status.restarts += 1
                    self._pause(pause_before_restart(failures, self._status.frames > frames), stop)
                self._log.info("Stopped by a signal." if stop() else "Stopped from the keyboard.")
            finally:
                self._counts.write()
                self._status.follow(None, "stopped")

    @property
    def _verdicts(self) -> dict[str, TrialResult]:
        return self._trials.verdicts | {name: TrialResult(name, "left out", reason=_BANNED) for name in self._banned}

    def _run_process(self, stop: Callable[[], bool]) -> ExitReason | None:
        told = self._verdicts
        startup = Startup(self._exhibition, self._load, told, self._record.last)
        record = self._record = _ProcessRecord()
        try:
            child = Child(partial(_draw, startup), self._folder)
        except OSError as error:
            self._log.error(f"The drawing process could not be started: {error}.")
            return None
        try:
            self._status.follow(child.process.pid, "starting")
            self._log.info(f"Started the drawing process, {child.process.pid}.")
            self._listen(child, told, stop)
            if stop():
                child.process.terminate()
        finally:
            report = child.end(wait=not record.silent)
        if not stop():
            self._update_blame(record, report)
        self._status.follow(None, "starting")
        return record.ending

    def _listen(self, child: Child, told: dict[str, TrialResult], stop: Callable[[], bool]) -> None:
        """Until the process ends, is to end, or falls silent."""
        record, timeout, silence, last = self._record, STARTING_SECONDS, 0.0, time.monotonic()
        while not (stop() or record.ending or record.silent or child.gone):
            self._housekeeping()
            # Long gaps are not counted, so that a computer that has slept does not seem to have hung.
            now = time.monotonic()
            silence, last = silence + min(now - last, 2 * _TICK), now
            match message := child.receive(_TICK):
                case Heartbeat():
                    timeout, silence = message.timeout, 0
                    self._status.update(message)
                    news = [verdict for name, verdict in self._verdicts.items() if told.get(name) != verdict]
                    for verdict in news[:_MOST_VERDICTS_A_BEAT]:
                        told[verdict.piece] = verdict
                        child.send(verdict)
                case RunningPiece(piece=piece, thread=thread):
                    record.running[thread] = piece
                    record.last = piece if piece and not thread else record.last
                case LogLine(level=level, text=text):
                    self._log.log(level, text)
                case Count():
                    self._counts.add(message)
                case ExitReason():
                    record.ending = message
            suspended = silence > self._exhibition.kiosk.hang_seconds and self._status.suspended
            record.silent = silence > timeout + _GRACE or suspended

    def _update_blame(self, record: _ProcessRecord, report: ExitReport) -> None:
        match record.ending:
            case ExitReason(why="renewal" | "nothing to show"):
                self._log.info("Trying again what was left out.")
                self._failures.clear()
                self._trials.retry()
            case ExitReason(why="restart", text=text):
                self._log.warning(f"{text}\nReplacing the drawing process.")
            case ExitReason(why="stuck", text=name):
                self._log.error(f"The drawing process hung in the background, during {name}.\n{report.stack}".strip())
                self._failures.append((name,))
            case None:
                self._diagnose(record, report)
        del self._failures[:-_MOST_FAILURES_KEPT]
        self._banned = culprits(self._failures)
        left_out = {name for name, verdict in self._verdicts.items() if verdict.result == "left out"}
        if left_out == set(names_of(self._exhibition)):
            # Then the fault may be the computer's, and something is better than nothing.
            self._failures, self._banned = [], set()

    def _diagnose(self, record: _ProcessRecord, report: ExitReport) -> None:
        sketches = self._trials.sketches
        background = [piece for thread, piece in record.running.items() if thread and piece]
        suspects = sorted(
            dict.fromkeys(filter(None, [*background, record.last])), key=lambda name: name not in sketches
        )
        what = "stopped answering, and was killed" if record.silent else f"ended with status {report.status}"
        during = f" during {' and '.join(suspects)}" if suspects else ""
        self._log.error(f"The drawing process {'hung' if report.hung else what}{during}.\n{report.stack}".strip())
        if report.killed:
            # That is no piece's fault, unless a sketch did it itself or used up the memory.
            suspects = [name for name in suspects if name in sketches and name in record.running.values()]
        if suspects:
            self._failures.append(tuple(suspects))
            if report.hung:  # It may only be slow, which a trial measures.
                self._trials.demand(suspects[0])

    def _pause(self, seconds: float, stop: Callable[[], bool]) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end and not stop():
            self._housekeeping()
            time.sleep(_TICK)

    def _housekeeping(self) -> None:
        if time.monotonic() >= self._last_housekeeping + _TICK / 2:
            self._last_housekeeping = time.monotonic()
            with suppress(OSError):  # With no memory for another process, a trial waits.
                self._trials.advance()
        self._counts.write_if_due()
        if self._status.write_if_due():
            _notify_systemd("WATCHDOG=1")


def _draw(startup: Startup, link: ParentLink) -> None:
    # Imported here, so that the supervisor loads neither SDL nor OpenGL.
    from pellucid.engine.live.kiosk.drawing import draw

    draw(startup, link)


def _notify_systemd(news: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
            line.setblocking(False)
            line.sendto(news.encode(), "\0" + address[1:] if address.startswith("@") else address)
