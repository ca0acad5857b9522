"""The drawing process's signs of life, and how long it may go without one. All times are in seconds."""

import faulthandler
import math
import threading
import time
from collections.abc import Mapping

from pellucid.engine.live.child import ParentLink
from pellucid.engine.live.kiosk.messages import STARTING_SECONDS, Heartbeat, KioskState, RunningPiece

HEARTBEAT_SECONDS = 0.2
_MARGIN = 3
"""A piece may take this many times what it took in its trial."""
_LEAST_TO_START, _ASSUMED_TRIAL = 5.0, 5.0
_LEAST_IN_BACKGROUND = 60.0


class Watchdog:
    """Tells the supervisor what the process is doing, and ends the process, with its stacks, if it falls silent."""

    def __init__(self, link: ParentLink, hang_seconds: float) -> None:
        self._link, self._hang_seconds = link, hang_seconds
        self.trial_seconds: dict[str, float] = {}
        self._beat, self._sent = Heartbeat("starting"), -math.inf
        self._running: dict[str | None, tuple[str, float]] = {}
        self._lock = threading.Lock()

    @property
    def stuck(self) -> str | None:
        """A piece that has been loading or preparing in the background for far too long."""
        for name, since in self._running.copy().values():
            if time.monotonic() > since + max(self._hang_seconds, _LEAST_IN_BACKGROUND) + self._allowance(name):
                return name
        return None

    def starting(self, state: KioskState = "starting", window_open: bool = False) -> None:
        """Report a step on the way to the first frame."""
        self._send(Heartbeat(state, timeout=self._to_start(None) if window_open else STARTING_SECONDS))

    def drew(self, state: KioskState, frames: int, piece: str | None, equipment: Mapping[str, str]) -> None:
        """Report that a frame has been drawn, the last of so many."""
        if frames == 1 or time.monotonic() >= self._sent + HEARTBEAT_SECONDS:
            self._send(Heartbeat(state, frames, piece, self._hang_seconds, equipment))

    def running(self, name: str | None) -> None:
        """Report that this thread is about to run a piece's code, or with None that it has finished."""
        current = threading.current_thread()
        thread = None if current is threading.main_thread() else current.name
        before, _ = self._running.pop(thread, (None, 0))
        if name:
            self._running[thread] = (name, time.monotonic())
        if name != before:
            self._link.send(RunningPiece(name, thread))
            if (name or before) in self.trial_seconds if thread else not self._beat.frames:
                self._send()

    def _allowance(self, name: str) -> float:
        return _MARGIN * self.trial_seconds.get(name, 0)

    def _to_start(self, name: str | None) -> float:
        return max(self._hang_seconds, _LEAST_TO_START) + _MARGIN * self.trial_seconds.get(name or "", _ASSUMED_TRIAL)

    def _send(self, beat: Heartbeat | None = None) -> None:
        with self._lock:
            self._beat, self._sent, running = beat or self._beat, time.monotonic(), self._running.copy()
            own, _ = running.pop(None, (None, 0))
            timeout = self._to_start(own) if own and not self._beat.frames else self._beat.timeout
            # Work in the background can hold Python's lock, and so the drawing, for as long as it lasts.
            timeout += sum(self._allowance(name) for name, _ in running.values())
            faulthandler.dump_traceback_later(timeout, exit=True, file=self._link.stack)
            self._link.send(self._beat._replace(timeout=timeout))
