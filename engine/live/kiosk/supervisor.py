"""Keeping a drawing process alive."""

import logging
import multiprocessing
import os
import signal
import socket
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from pellucid.common.errors import UserError
from pellucid.common.signals import told_to_stop
from pellucid.engine.live.kiosk.orders import STARTING_SECONDS, Attending, Beat, Ending, Message, Note, Orders
from pellucid.engine.live.kiosk.status import Status
from pellucid.engine.venue.exhibition import Exhibition
from pellucid.engine.venue.programme import Loader

_TICK = 0.1
_GRACE = 0.5
"""A hung process first gets the chance to write where it hung."""
_CLOSING_SECONDS = 3.0
_STEADY_SECONDS = 30.0
_FIRST_PAUSE, _LONGEST_PAUSE_AFTER_DRAWING, _LONGEST_PAUSE = 0.125, 1.0, 30.0
_STRIKES = 2
_CRASHES = {-signal.SIGSEGV, -signal.SIGABRT, -signal.SIGILL, -signal.SIGFPE}


def pause_before_restart(failures: int, drew: bool) -> float:
    """None at first, then doubling. It stays short for as long as visitors get something for it."""
    longest = _LONGEST_PAUSE_AFTER_DRAWING if drew else _LONGEST_PAUSE
    return 0.0 if failures < 2 else min(_FIRST_PAUSE * 2.0 ** min(failures - 1, 16), longest)


class Supervisor:
    def __init__(self, exhibition: Exhibition, load: Loader, folder: Path, status: Status, log: logging.Logger) -> None:
        self._orders = Orders(exhibition, load, folder / "last-stack.txt")
        self._status, self._log = status, log
        self._strikes: Counter[str] = Counter()
        self._suspect: str | None = None
        self._ending: Ending | None = None

    def run(self) -> None:
        """Until the staff's keys, Ctrl-C or SIGTERM."""
        failures = 0
        with told_to_stop() as stop:
            try:
                _tell_systemd("READY=1")
                while not stop():
                    began, frames = time.monotonic(), self._status.frames
                    self._one_life(stop)
                    if stop() or (self._ending and self._ending.why == "staff"):
                        break
                    if self._ending and self._ending.why == "nothing to show" and not self._status.restarts:
                        raise UserError(self._ending.text.splitlines()[-1])
                    failures = 1 if time.monotonic() - began > _STEADY_SECONDS else failures + 1
                    self._status.restarts += 1
                    self._pause(pause_before_restart(failures, self._status.frames > frames), stop)
                self._log.info("Stopped by a signal." if stop() else "Stopped from the keyboard.")
            finally:
                self._status.follow(None, "stopped")

    def _one_life(self, stop: Callable[[], bool]) -> None:
        # A fresh interpreter: nothing of SDL or OpenGL survives a fork.
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe(duplex=False)
        process = context.Process(target=_drawing_process, args=(self._orders, theirs))
        self._suspect = self._ending = None
        with ours:
            with theirs:
                process.start()
            try:
                self._status.follow(process.pid, "starting")
                self._log.info(f"Started the drawing process, {process.pid}.")
                silent = self._listen(ours, stop)
                if stop() and not silent:
                    process.terminate()
                process.join(0 if silent else _CLOSING_SECONDS)
            finally:
                process.kill()
                process.join(_CLOSING_SECONDS)
        if self._ending and self._ending.why != "staff":
            self._log.info("Trying again what was left out.")
            self._strikes.clear()
        elif not self._ending and not stop():
            self._post_mortem(process.exitcode, silent)
        banned = frozenset(name for name, strikes in self._strikes.items() if strikes >= _STRIKES)
        self._orders = self._orders._replace(after=self._suspect, banned=banned)
        self._status.follow(None, "starting")

    def _listen(self, connection: Connection, stop: Callable[[], bool]) -> bool:
        """Until the process ends or is to end. Says whether it fell silent instead."""
        patience, silence = STARTING_SECONDS, 0.0
        while not stop() and not self._ending:
            self._keep_books()
            # Ticks are counted, not the clock, so that a computer that has slept does not seem to have hung.
            if not connection.poll(_TICK):
                silence += _TICK
                if silence > patience + _GRACE or (silence > self._hang_seconds and self._status.suspended):
                    return True
                continue
            try:
                message: Message = connection.recv()
            except (EOFError, OSError):
                break
            match message:
                case Beat(state=state):
                    patience, silence = self._hang_seconds if state in ("playing", "closed") else STARTING_SECONDS, 0
                    self._status.hear(message)
                case Attending(piece=piece):
                    self._suspect = piece
                case Note(level=level, text=text):
                    self._log.log(level, text)
                case Ending():
                    self._ending = message
        return False

    @property
    def _hang_seconds(self) -> float:
        return self._orders.exhibition.kiosk.hang_seconds

    def _post_mortem(self, code: int | None, silent: bool) -> None:
        stack = ""
        with suppress(OSError):
            stack = self._orders.traces.read_text(errors="replace").strip()
            self._orders.traces.unlink()
        hung = stack.startswith("Timeout")
        what = "hung" if hung else "stopped answering, and was killed" if silent else f"ended with status {code}"
        during = f" during {self._suspect}" if self._suspect else ""
        self._log.error(f"The drawing process {what}{during}.\n{stack}".strip())
        # Being killed or stopped from outside is not a piece's fault.
        if self._suspect and (stack or code in _CRASHES or (code or 0) > 0):
            self._strikes[self._suspect] += 1
            if sum(strikes >= _STRIKES for strikes in self._strikes.values()) == len(self._orders.exhibition.pieces):
                self._strikes.clear()  # Then the fault is the computer's, and something is better than nothing.

    def _pause(self, seconds: float, stop: Callable[[], bool]) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end and not stop():
            self._keep_books()
            time.sleep(_TICK)

    def _keep_books(self) -> None:
        if self._status.write_if_due():
            _tell_systemd("WATCHDOG=1")


def _drawing_process(orders: Orders, connection: Connection) -> None:
    with told_to_stop() as stop:
        from pellucid.engine.live.kiosk.drawing import draw

        draw(orders, connection.send, stop)
    # A thread that is stuck in a sketch would hold up the usual way out.
    os._exit(0)


def _tell_systemd(news: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
            line.setblocking(False)
            line.sendto(news.encode(), "\0" + address[1:] if address.startswith("@") else address)
