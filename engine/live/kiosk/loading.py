"""The drawing process's loading of pieces, as the supervisor's verdicts allow."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from pellucid.common.errors import UserError
from pellucid.engine.live.child import ParentLink
from pellucid.engine.live.kiosk.messages import Startup, TrialResult
from pellucid.engine.live.kiosk.trials import SLOW_SECONDS
from pellucid.engine.live.kiosk.watchdog import Watchdog
from pellucid.engine.venue.programme import Exhibit, OnFailure, Programme, ProgrammeLoader, as_error

_LONGEST_WAIT = 10.0
"""Seconds after which the pieces that are ready begin, even if other trials have not started."""
_TICK = 0.05


class PieceLoader:
    """Loads quick pieces before the first frame, and slow ones in the background while the others play."""

    def __init__(self, startup: Startup, link: ParentLink, watchdog: Watchdog, on_failure: OnFailure) -> None:
        self._link, self._watchdog, self._on_failure = link, watchdog, on_failure
        self._loader = ProgrammeLoader(startup.exhibition, startup.load, on_failure)
        self._verdicts = dict(startup.verdicts)
        self._remaining = list(self._loader.entries)
        self._exhibits: list[Exhibit] = []
        self._jobs: list[Future[Exhibit | None]] = []
        self._background = ThreadPoolExecutor(1, "loading")

    def initial_programme(self) -> Programme:
        """The pieces to begin with. There are none only if all have failed, or the process has been told to stop."""
        deadline = time.monotonic() + _LONGEST_WAIT
        while self._remaining and not self._link.stop():
            verdict = self._next()
            if verdict and (verdict.seconds <= SLOW_SECONDS or not self._exhibits):
                self._remaining.remove(verdict.piece)
                self._exhibits.extend(filter(None, [self._load(verdict)]))
                continue
            awaited = any(self._verdicts[name].result == "awaited" for name in self._remaining)
            if self._exhibits and (not awaited or time.monotonic() > deadline):
                break
            self._watchdog.starting()
            time.sleep(_TICK)
        return self._loader.programme(self._exhibits)

    def poll(self) -> None:
        """Start loading the pieces that have passed their trials since. Call this often."""
        while verdict := self._next():
            self._remaining.remove(verdict.piece)
            self._jobs.append(self._background.submit(self._load, verdict))

    def newly_loaded(self) -> list[Exhibit]:
        """The pieces that have been loaded in the background since the last call."""
        arrived: list[Exhibit] = []
        while self._jobs and self._jobs[0].done():
            arrived.extend(filter(None, [self._jobs.pop(0).result()]))
        self._exhibits.extend(arrived)
        return arrived

    @property
    def programme(self) -> Programme:
        """Of all the pieces that have loaded so far."""
        return self._loader.programme(self._exhibits)

    def _next(self) -> TrialResult | None:
        """The result for the quickest piece which is neither loaded nor still on trial."""
        while verdict := self._link.receive():
            self._verdicts[verdict.piece] = verdict
        verdicts = (self._verdicts.get(name, TrialResult(name, "passed")) for name in self._remaining)
        decided = (verdict for verdict in verdicts if verdict.result in ("passed", "left out"))
        return min(decided, key=lambda verdict: verdict.seconds, default=None)

    def _load(self, verdict: TrialResult) -> Exhibit | None:
        name, tried = verdict.piece, verdict.piece in self._verdicts
        if verdict.result == "left out":
            self._on_failure(name, UserError(verdict.reason))
            return None
        if tried:
            self._watchdog.trial_seconds[name] = verdict.seconds
        self._watchdog.running(name)
        try:
            if (exhibit := self._loader.exhibit(name)) and tried:
                with suppress(BaseException):  # The player reports it, and tries again later.
                    exhibit = exhibit._replace(first_performance=exhibit.piece.perform())
            return exhibit
        except BaseException as raised:
            self._on_failure(name, as_error(raised))
            return None
        finally:
            self._watchdog.running(None)
