"""The boundary behind the title: an upright split, wound into a spiral. It is an emblem, and no network's answer."""

import numpy as np

from pellucid.engine import TITLE_HEIGHT, Floats, Points, ease
from pellucid.sketches.mlp.style import TITLE_TWIST, TITLE_TWIST_RADII

_CENTRE = TITLE_HEIGHT * 1j


def title_side(places: Points, wound: float = 1.0) -> Floats:
    """Negative where these places of the picture are dark. As `wound` falls from 1 to 0, the spiral straightens."""
    offsets = places - _CENTRE
    twist = wound * _twist(abs(offsets))
    return np.asarray(offsets.real * np.cos(twist) - offsets.imag * np.sin(twist))


def title_boundary(reach: float, count: int) -> Points:
    """So many points along the wound boundary, whose two ends are `reach` from the title's centre."""
    radii = np.linspace(reach, -reach, count)
    return np.asarray(_CENTRE + 1j * radii * np.exp(-1j * _twist(abs(radii))))


def _twist(radii: Floats) -> Floats:
    return TITLE_TWIST * ease(radii, *TITLE_TWIST_RADII)
