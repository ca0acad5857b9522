"""The opacity of a picture that has no outline, from where the network's gradients were strong."""

import itertools

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage.morphology import disk, reconstruction

from pellucid.explainers.maco.spectrum import disc

OPACITY_SIZE = 256
"""The side of the maps here. The lengths below are in its pixels."""
_OPAQUE_PERCENTILE = 73
_RADIUS = 9
"""How far gaps are closed, and how far opacity spreads among similar colours."""
_COLOUR_TOLERANCE = 0.012
"""The squared distance in RGB at which a neighbour's weight falls to 1/e."""

Map = NDArray[np.float32]


def opacity(saliency: Map, rgb: Map) -> Map:
    """Opacity from 0 to 1, from summed gradients (side x side) and the picture (side x side x 3).

    It is opaque where both the gradients and the picture's detail are strong, follows the picture's edges, and is clear
    before its border. The summed gradient alone, as published, is a speckled disc: it mostly records where the crops
    fell.
    """
    if not saliency.any():
        return disc(OPACITY_SIZE, 0.3, 0.98).numpy()
    salient = _relative(_blurred(saliency, 2), 75).clip(max=1.6)
    detail = _relative(_blurred(np.linalg.norm(_blurred(rgb, 0.7) - _blurred(rgb, 2), axis=2), 1.5), 70).clip(max=2)
    figure = ndimage.grey_closing(salient * detail * disc(OPACITY_SIZE, 0.74, 0.99).numpy(), footprint=disk(_RADIUS))
    alpha = _without_holes(_smoothstep((_relative(_blurred(figure, 1.5), _OPAQUE_PERCENTILE) - 0.3) / 0.8))
    for _ in range(2):
        alpha = _along_edges(alpha, _blurred(rgb, 0.8))
    faded: Map = _smoothstep(1.1 * _blurred(alpha, 1) - 0.05) * disc(OPACITY_SIZE, 0.85, 0.98).numpy()
    return faded


def _without_holes(alpha: Map) -> Map:
    flood = np.pad(np.ones_like(alpha[1:-1, 1:-1]), 1)
    filled: Map = reconstruction(np.maximum(flood, alpha), alpha, method="erosion").astype(np.float32)
    return filled


def _along_edges(alpha: Map, rgb: Map) -> Map:
    """Each pixel takes the mean alpha of its neighbours of a similar colour."""
    total, weight = np.zeros_like(alpha), np.zeros_like(alpha)
    planes = np.ascontiguousarray(np.moveaxis(rgb, 2, 0))
    for shift in itertools.product(range(-_RADIUS, _RADIUS + 1, 3), repeat=2):
        difference = ((np.roll(planes, shift, (1, 2)) - planes) ** 2).sum(axis=0)
        likeness = np.exp(-difference / _COLOUR_TOLERANCE - (shift[0] ** 2 + shift[1] ** 2) / _RADIUS**2)
        total += likeness * np.roll(alpha, shift, (0, 1))
        weight += likeness
    return total / weight


def _blurred(values: Map, deviation: float) -> Map:
    blurred: Map = ndimage.gaussian_filter(values, deviation, axes=(0, 1))
    return blurred


def _relative(values: Map, percentile: float) -> Map:
    """The values divided by this percentile of them."""
    return values / np.float32(max(np.percentile(values, percentile), 1e-3 * values.max(), 1e-30))


def _smoothstep(values: Map) -> Map:
    values = values.clip(0, 1)
    eased: Map = values * values * (3 - 2 * values)
    return eased
