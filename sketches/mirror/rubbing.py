"""The part of the picture that has been rubbed out."""

from dataclasses import dataclass, field

import numpy as np

from pellucid.engine import Floats, ease, mix
from pellucid.sketches.mirror.cells import grid_places

_SIDE = 48
PLACES = grid_places(_SIDE, _SIDE)
"""The middle of each cell of a mask, as u + iv from -1 to 1."""
_FADE_SECONDS = 0.5


@dataclass(frozen=True, eq=False)
class Rubbing:
    """For each of `PLACES`, how far it is rubbed out, from 0 to 1, and how it gets there."""

    target: Floats = field(default_factory=lambda: np.zeros(len(PLACES)))
    before: Floats = field(default_factory=lambda: np.zeros(len(PLACES)))
    since: Floats = field(default_factory=lambda: np.zeros(len(PLACES)))
    """When each began to go from `before` to `target`."""

    def at(self, time: float) -> Floats:
        """How far each is rubbed out at this time."""
        return mix(self.before, self.target, ease(time - self.since, 0, _FADE_SECONDS))

    def towards(self, target: Floats, time: float) -> "Rubbing":
        """On its way to another target. If that is no different, it is the same object, so nothing is read again."""
        if not (changed := target != self.target).any():
            return self
        return Rubbing(target, np.where(changed, self.at(time), self.before), np.where(changed, time, self.since))


def as_mask(amounts: Floats) -> Floats:
    """An amount for each of `PLACES`, as the (rows, columns) that the explainer takes."""
    return amounts.reshape(_SIDE, _SIDE)
