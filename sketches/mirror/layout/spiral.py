"""The spiral of beads round the title, with which a performance begins and ends. It runs from edges to things."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pellucid.engine import TITLE_HEIGHT, Floats, Frame, Points, mix

TITLE_WIDTH = 1.15
_TURNS = 2.0
_RADII = (0.009, 0.2)
"""Of the first bead and the last, in picture units."""
_STAGE_RADII = (0.03, 0.058, 0.115)
"""Those from which beads are of the second stage, the third and the last."""
_SPACING = 2.12
"""In radii."""


class Spiral(NamedTuple):
    """Its beads, from the inside out."""

    points: Points
    radii: Floats
    stages: NDArray[np.int64]


@lru_cache(maxsize=4)
def spiral_of(aspect: float) -> Spiral:
    """It ends toward one end of the picture's longer side, and keeps clear of the title and the controls."""
    frame, along = Frame(aspect=aspect), np.linspace(0, 1, 2000)
    largest = _RADII[1] * min(max(aspect, 1 / aspect) / 1.6, 1)
    radii = _RADII[0] * (largest / _RADII[0]) ** along
    outward, angle = (along + radii / largest) / 2, 2 * np.pi * _TURNS * (1 - along) + np.pi / 2 * (aspect < 1)
    across = mix(0.6, min(frame.half_width, 2.6) - largest - 0.04, outward) if aspect >= 1 else mix(0.64, 0.9, outward)
    up = mix(0.36, 0.8 if aspect >= 1 else min(frame.half_height, 2.6) - 0.36, outward)
    curve = across * np.cos(angle) + 1j * (up * np.sin(angle) + TITLE_HEIGHT)
    counted = np.r_[0, np.cumsum(abs(np.diff(curve)) / (_SPACING * radii[1:]))]
    rows = np.searchsorted(counted, np.arange(counted[-1], 0, -1)[::-1])
    return Spiral(np.asarray(curve[rows], complex), radii[rows], np.searchsorted(_STAGE_RADII, radii[rows]))
