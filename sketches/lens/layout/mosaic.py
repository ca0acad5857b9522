"""Where the patches lie once they have joined: discs that crowd the stage, the largest in its middle."""

import math
from functools import lru_cache

import numpy as np

from pellucid.engine import Box, Floats, Points
from pellucid.sketches.shots import GOLDEN_TURN

_COVERED = 0.76
"""The share of the stage's area that the discs take."""
_LARGEST_RADIUS = 0.38
_LAST_RADIUS = 0.5
"""As a share of the first."""
_ROUNDS = 80


@lru_cache(maxsize=8)
def mosaic(stage: Box, seeds: tuple[complex, ...], others: int) -> tuple[Points, Floats]:
    """The centre and the radius of each patch, in picture units.

    First come the featured photograph's own, which lie to one another as their `seeds` did, and then the `others`.
    """
    numbers = np.arange(len(seeds) + others)
    radii = np.geomspace(1, _LAST_RADIUS, len(numbers))
    radii *= min(math.sqrt(_COVERED * stage.width * stage.height / (math.pi * np.sum(radii**2))), _LARGEST_RADIUS)
    # They begin as a sunflower in the shape of the stage, and push one another apart.
    spiral = np.sqrt(np.cumsum(radii**2) / (stage.width * stage.height)) * np.exp(2j * np.pi * GOLDEN_TURN * numbers)
    places = spiral.real * stage.width + 1j * spiral.imag * stage.height
    places[: len(seeds)] = 2.5 * radii[0] * (np.array(seeds) - np.mean(seeds))
    across, up = (np.maximum(side / 2 - radii, 0) for side in (stage.width, stage.height))
    for _ in range(_ROUNDS):
        offsets = places[:, None] - places
        overlaps = (radii[:, None] + radii - abs(offsets)).clip(0)
        places = places + 0.4 * (overlaps * offsets / (abs(offsets) + 1e-9)).sum(axis=1)
        places = places.real.clip(-across, across) + 1j * places.imag.clip(-up, up)
    return stage.centre + places, radii
