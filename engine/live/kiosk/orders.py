"""What the two processes tell each other."""

from pathlib import Path
from typing import Literal, NamedTuple

from pellucid.engine.venue.exhibition import Exhibition
from pellucid.engine.venue.programme import Loader

STARTING_SECONDS = 120.0
"""What loading may take before it counts as a hang."""
State = Literal["starting", "waiting for a display", "playing", "closed", "stopped"]


class Orders(NamedTuple):
    exhibition: Exhibition
    load: Loader
    traces: Path
    """Where to write the stack after a crash or a hang."""
    after: str | None = None
    """The piece that was on last."""
    banned: frozenset[str] = frozenset()


class Beat(NamedTuple):
    """Sent from the drawing loop itself, so that silence means a hang."""

    state: State
    frames: int = 0
    piece: str | None = None


class Attending(NamedTuple):
    piece: str | None
    """The one whose code is about to run."""


class Note(NamedTuple):
    level: int
    text: str


class Ending(NamedTuple):
    why: Literal["staff", "renewal", "nothing to show"]
    text: str = ""


Message = Beat | Attending | Note | Ending
