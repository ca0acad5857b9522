"""What can be on show, and how one thing gives way to the next."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from pellucid.engine import Floats, ease

Kind = Literal[
    "title", "noise", "forming", "drifting", "constellation", "map", "photo", "concept", "steps", "bridge", "plate"
]


class Shot(NamedTuple):
    kind: Kind
    family: int = 0
    """The class."""
    concept: int = 0
    """The concept that leads."""
    other: int = 0
    """The photo of a `photo` shot, or the class across a `bridge`."""

    @property
    def opened(self) -> "Shot":
        return Shot("steps", self.family, self.concept)


class Cue(NamedTuple):
    """A move to a shot. In a visitor's cues, `None` hands the piece back to its script."""

    shot: Shot | None
    start: float
    seconds: float


def shares(cues: Sequence[Cue], times: Floats, longest: float = np.inf) -> dict[Shot | None, Floats]:
    """How much of each shot shows at each time. They add up to 1, and `None` has whatever no cue has taken.

    Each cue eases over all before it, so one that interrupts another makes no jump, and the past stays as it was.
    """
    found: dict[Shot | None, Floats] = {}
    rest, latest = np.ones(len(times)), times.max()
    for shot, start, seconds in reversed(cues):
        if start < latest:
            taken = rest * ease(times, start, start + min(seconds, longest))
            found[shot], rest = found.get(shot, 0) + taken, rest - taken
            if not rest.any():
                return found
    found[None] = found.get(None, 0) + rest
    return found
