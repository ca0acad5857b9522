"""What the supervisor and the drawing process tell each other. All times are in seconds."""

from collections.abc import Mapping
from datetime import date
from typing import Literal, NamedTuple

from pellucid.engine.venue.exhibition import Exhibition
from pellucid.engine.venue.programme import Loader

STARTING_SECONDS = 120.0
"""What starting Python or opening the window may take before it counts as a hang."""
EQUIPMENT = ("camera", "osc", "sound", "outputs")
KioskState = Literal["starting", "waiting for a display", "playing", "resting", "closed", "stopped"]


class TrialResult(NamedTuple):
    """The supervisor's word on whether the drawing process may load a piece. A piece without one may be loaded."""

    piece: str
    result: Literal["awaited", "slow", "passed", "left out"]
    """The first two mean that its trial is not over."""
    seconds: float = 0.0
    """What loading and preparing it took in the trial."""
    reason: str = ""
    """Why it is left out."""


class Startup(NamedTuple):
    """What a drawing process starts with."""

    exhibition: Exhibition
    load: Loader
    verdicts: Mapping[str, TrialResult] = {}
    """The results of the trials so far, by piece."""
    after: str | None = None
    """The piece that was on last."""


class Heartbeat(NamedTuple):
    """Sent from the drawing loop itself, so that silence for longer than `timeout` means a hang."""

    state: KioskState
    frames: int = 0
    piece: str | None = None
    timeout: float = STARTING_SECONDS
    equipment: Mapping[str, str] = {}
    """The state of each of `EQUIPMENT` that the exhibition has."""


class Count(NamedTuple):
    """What to add to one day's counts for one language. It may be negative."""

    day: date
    language: str
    visits: int = 0
    touched: int = 0
    """The visits in which the screen was touched."""
    seconds: int = 0


class RunningPiece(NamedTuple):
    """A thread is about to run a piece's code, or with None has finished running it."""

    piece: str | None
    thread: str | None = None
    """None is the thread that draws."""


class LogLine(NamedTuple):
    """A line for the log, at one of `logging`'s levels."""

    level: int
    text: str


class ExitReason(NamedTuple):
    """Why the drawing process is ending by itself. `text` is the reason, or the name of the piece that is stuck."""

    why: Literal["staff", "renewal", "nothing to show", "restart", "stuck"]
    text: str = ""
