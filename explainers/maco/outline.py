"""From where the network looked to a picture's transparency."""

import itertools

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage.morphology import disk, reconstruction

from pellucid.explainers.maco.canvas import disc

OUTLINE_SIZE = 256
"""The side of the maps here. The lengths below are in its pixels."""
_OPAQUE_PERCENTILE = 73
_REACH = 9
_COLOUR_TOLERANCE = 0.012

Map = NDArray[np.float32]


def outline(attention: Map, rgb: Map) -> Map:
    """Opaque where the network looked and drew something, following the picture's edges, and clear before its border.

    The summed gradient alone, as published, is a speckled disc: it mostly records where the crops fell.
    """
    if not attention.any():
        return disc(OUTLINE_SIZE, 0.3, 0.98).numpy()
    looked = _relative(_blurred(attention, 2), 75).clip(max=1.6)
    drawn = _relative(_blurred(np.linalg.norm(_blurred(rgb, 0.7) - _blurred(rgb, 2), axis=2), 1.5), 70).clip(max=2)
    figure = ndimage.grey_closing(looked * drawn * disc(OUTLINE_SIZE, 0.74, 0.99).numpy(), footprint=disk(_REACH))
    alpha = _without_holes(_eased((_relative(_blurred(figure, 1.5), _OPAQUE_PERCENTILE) - 0.3) / 0.8))
    for _ in range(2):
        alpha = _along_edges(alpha, _blurred(rgb, 0.8))
    faded: Map = _eased(1.1 * _blurred(alpha, 1) - 0.05) * disc(OUTLINE_SIZE, 0.85, 0.98).numpy()
    return faded


def _without_holes(alpha: Map) -> Map:
    flood = np.pad(np.ones_like(alpha[1:-1, 1:-1]), 1)
    filled: Map = reconstruction(np.maximum(flood, alpha), alpha, method="erosion").astype(np.float32)
    return filled


def _along_edges(alpha: Map, rgb: Map) -> Map:
    """Each pixel takes the mean alpha of its neighbours of a similar colour."""
    total, weight = np.zeros_like(alpha), np.zeros_like(alpha)
    planes = np.ascontiguousarray(np.moveaxis(rgb, 2, 0))
    for shift in itertools.product(range(-_REACH, _REACH + 1, 3), repeat=2):
        difference = ((np.roll(planes, shift, (1, 2)) - planes) ** 2).sum(axis=0)
        likeness = np.exp(-difference / _COLOUR_TOLERANCE - (shift[0] ** 2 + shift[1] ** 2) / _REACH**2)
        total += likeness * np.roll(alpha, shift, (0, 1))
        weight += likeness
    return total / weight


def _blurred(values: Map, deviation: float) -> Map:
    blurred: Map = ndimage.gaussian_filter(values, deviation, axes=(0, 1))
    return blurred


def _relative(values: Map, percentile: float) -> Map:
    return values / np.float32(max(np.percentile(values, percentile), 1e-3 * values.max(), 1e-30))


def _eased(values: Map) -> Map:
    values = values.clip(0, 1)
    eased: Map = values * values * (3 - 2 * values)
    return eased
