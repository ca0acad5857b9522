"""Loading and preparing a piece in a process of its own first, where a crash or a hang harms no other piece."""

import faulthandler
import logging
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import psutil

from pellucid.engine.live.child import Child, ParentLink
from pellucid.engine.live.kiosk.messages import STARTING_SECONDS, TrialResult
from pellucid.engine.piece import Description
from pellucid.engine.venue.exhibition import Exhibition
from pellucid.engine.venue.programme import Loader, names_of

SLOW_SECONDS = 2.0
"""The other pieces do not wait for one that takes longer."""
LONGEST_SECONDS = 600.0
_LONGEST_BY_HAND = 120.0
_LOW_PRIORITY_AFTER = 30.0
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)
_MOST_STARTING, _MOST_AT_ONCE = 8, 32


@dataclass
class _Trial:
    child: Child
    started: float = field(default_factory=time.monotonic)
    loading_since: float | None = None


class Trials:
    """The trials of an exhibition's pieces. Users' sketches are tried from the start, and other pieces on demand.

    A trial asks only whether the piece's code returns within `limit` seconds. Whoever loads it next reports its
    ordinary errors. `report` is given a level of `logging` and a text.
    """

    def __init__(
        self,
        exhibition: Exhibition,
        load: Loader,
        folder: Path,
        report: Callable[[int, str], None] = lambda level, text: None,
        limit: float = LONGEST_SECONDS,
    ) -> None:
        self._load, self._folder, self._report, self._limit = load, folder, report, limit
        self._entries = dict(zip(names_of(exhibition), exhibition.styled_pieces, strict=True))
        self._running: dict[str, _Trial] = {}
        self.sketches = [name for name, entry in self._entries.items() if entry.piece.lower().endswith(".py")]
        self.verdicts = {name: TrialResult(name, "awaited") for name in self.sketches}

    @property
    def over(self) -> bool:
        """Whether every trial has ended."""
        return all(verdict.result in ("passed", "left out") for verdict in self.verdicts.values())

    def demand(self, name: str) -> None:
        """Try this piece too, unless it has been tried."""
        self.verdicts.setdefault(name, TrialResult(name, "awaited"))

    def retry(self) -> None:
        """Try again the pieces that failed."""
        for name, verdict in self.verdicts.items():
            if verdict.result == "left out":
                self.verdicts[name] = TrialResult(name, "awaited")

    def advance(self) -> None:
        """Bring the verdicts up to date, and start the trials for which there is room. Call this often."""
        for name, trial in list(self._running.items()):
            self._follow(name, trial)
        starting = sum(self.verdicts[name].result == "awaited" for name in self._running)
        room = max(min(_MOST_STARTING - starting, _MOST_AT_ONCE - len(self._running)), 0)
        awaited = (name for name, verdict in self.verdicts.items() if verdict.result == "awaited")
        for name in [name for name in awaited if name not in self._running][:room]:
            work = partial(_load_and_prepare, self._load, self._entries[name].description, self._limit)
            self._running[name] = _Trial(Child(work, self._folder))

    def close(self) -> None:
        """End the trials that are under way."""
        while self._running:
            self._running.popitem()[1].child.end()

    def _follow(self, name: str, trial: _Trial) -> None:
        now, seconds = time.monotonic(), None
        while (message := trial.child.receive()) is not None:
            trial.loading_since, seconds = trial.loading_since or now, None if message == "loading" else message
        if seconds is not None or trial.child.gone or now > trial.started + STARTING_SECONDS + self._limit:
            report = self._running.pop(name).child.end(wait=trial.child.gone)
            if seconds is not None:
                self.verdicts[name] = TrialResult(name, "passed", seconds)
                return
            ended = f"ended its process with status {report.status} while it loaded"
            fault = ended if trial.child.gone and not report.hung else f"had not loaded after {self._limit:g} s"
            self.verdicts[name] = TrialResult(name, "left out", reason=f"It {fault}.")
            self._report(logging.ERROR, f"{name} {fault}.\n{report.stack}".strip())
        elif trial.loading_since and now > trial.loading_since + SLOW_SECONDS:
            if self.verdicts[name].result == "awaited":
                self.verdicts[name] = TrialResult(name, "slow")
                self._report(logging.WARNING, f"{name} is still loading. It is left out until it is ready.")
            if now > trial.loading_since + _LOW_PRIORITY_AFTER:
                with suppress(psutil.Error):
                    psutil.Process(trial.child.process.pid).nice(_LOW_PRIORITY)


def try_sketches(exhibition: Exhibition, load: Loader) -> dict[str, TrialResult]:
    """Wait for the verdicts on an exhibition's sketches, for a command that is about to load them itself."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        closing(Trials(exhibition, load, Path(folder), limit=_LONGEST_BY_HAND)) as trials,
    ):
        while not trials.over:
            trials.advance()
            time.sleep(0.02)
        return trials.verdicts


def _load_and_prepare(load: Loader, description: Description, limit: float, link: ParentLink) -> None:
    # What the sketch prints appears when it is loaded in earnest.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    link.send("loading")
    faulthandler.dump_traceback_later(limit, exit=True, file=link.stack)
    began = time.monotonic()
    with suppress(BaseException):
        load(description).perform()
    link.send(time.monotonic() - began)
