"""Tearing a photograph into patches with rough edges, and finding those in which a concept is strong.

Positions are x + iy in photo units: the centre square that the network saw runs from -1 to 1, with y up.
Pixels are RGBA bytes, (rows, columns, 4).
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pellucid.engine import Box, Floats, Pixels, Points, ease, mix
from pellucid.sketches.highlights import resized

_SPACING = 0.53
"""The least distance between the seeds of two patches, in a photograph of the usual shape."""
_USUAL_AREA = 6.0
_SAMPLES = 72
"""Along each side of the grid on which the patches are measured."""
_ROUGHNESS = ((0.3, 0.03), (0.09, 0.011), (0.03, 0.005), (0.011, 0.002))
"""The wavelength and the amplitude of each scale of a torn edge."""
_FIBRE_WIDTH, _FIBRE_COLOR = 0.007, (236.0, 230.0, 218.0)
"""Of the pale line that a tear lays bare."""
_LEAST_HEAT, _MOST_COUNTING = 0.55, 5
"""A patch counts if it has this share of the hottest one's heat, and is one of so many hottest."""


class Tear(NamedTuple):
    """A photograph's patches, hottest first. Each is the part that is nearer to its seed than to any other."""

    seeds: Points
    boxes: list[Box]
    counting: int
    """How many of the first patches hold the concept."""

    @classmethod
    def of(cls, bounds: Box, heat: Floats) -> "Tear":
        """The tear of a photograph with these `bounds`, given a concept's heat map over its centre square."""
        points = _grid(bounds, _SAMPLES, _SAMPLES).ravel()
        warmth = _heat_at(heat, points)
        spacing = _SPACING * math.sqrt(max(bounds.width * bounds.height / _USUAL_AREA, 1))
        # Each seed takes the hottest place that is left, so that no tear runs through what the machine found.
        inner = Box.about(bounds.centre, bounds.width - 0.4 * spacing, bounds.height - 0.4 * spacing)
        free, seeds = _inside(inner, points), []
        order = warmth + 0.02 * np.random.default_rng(0).random(len(points))
        while free.any():
            seeds.append(points[free][order[free].argmax()])
            free &= abs(points - seeds[-1]) > spacing
        cells = abs(points[:, None] - seeds).argmin(axis=1)
        heats = np.bincount(cells, warmth) / np.bincount(cells)
        hottest = np.argsort(-heats, kind="stable")
        margin = 2 * sum(amplitude for _, amplitude in _ROUGHNESS) + max(bounds.width, bounds.height) / _SAMPLES
        boxes = [_box_round(points[cells == cell], margin, bounds) for cell in hottest]
        return cls(
            np.array(seeds)[hottest], boxes, min(int((heats >= _LEAST_HEAT * heats.max()).sum()), _MOST_COUNTING)
        )

    def patch(self, whole: Pixels, bounds: Box, number: int) -> Pixels:
        """One patch of the pixels of the whole photograph, which lie within `bounds`."""
        box, (rows, columns) = self.boxes[number], whole.shape[:2]
        left, right = (round((x - bounds.left) / bounds.width * columns) for x in (box.left, box.right))
        top, bottom = (round((bounds.top - y) / bounds.height * rows) for y in (box.top, box.bottom))
        return _torn(whole[top:bottom, left:right], box, self.seeds[number], np.delete(self.seeds, number))


def torn_out(pixels: Pixels, number: int) -> Pixels:
    """A square cutting as a patch that is torn all round. Each `number` gives another outline."""
    rng, side = np.random.default_rng(number), 1.5 * _SPACING
    centre, count = complex(*rng.uniform(-1, 1, 2)), int(rng.integers(5, 8))
    turns = (np.arange(count) + rng.uniform(-0.15, 0.15, count) + rng.random()) / count
    neighbours = side * rng.uniform(0.7, 0.8, count) * np.exp(2j * np.pi * turns)
    edges = 0.86 * side * 1j ** np.arange(4)
    return _torn(pixels, Box.about(centre, side, side), centre, centre + np.concatenate([neighbours, edges]))


def _torn(pixels: Pixels, box: Box, seed: complex, others: Points) -> Pixels:
    """The pixels of a box, clear wherever another seed is nearer than this one."""
    points = _grid(box, *pixels.shape[:2])
    x, y = points[0].real, points[:, 0].imag
    # Neighbours are bent alike, so their edges fit together.
    across, up = (x + _rough(y, 0)[:, None]).astype("f4"), (y[:, None] + _rough(x, 1)).astype("f4")
    inside = np.ones(points.shape, "f4")
    for other in others[np.argsort(abs(others - seed))[:12]].tolist():
        away, middle = (seed - other) / abs(seed - other), (seed + other) / 2
        np.minimum(inside, (across - middle.real) * away.real + (up - middle.imag) * away.imag, out=inside)
    pixel, torn = box.width / len(x), pixels.copy()
    edge = abs(inside) < 4 * _FIBRE_WIDTH + pixel
    fibre = _FIBRE_WIDTH * (0.2 + 40 * (_rough(y, 2)[:, None] + _rough(x, 3))[edge]).clip(-0.5, 2)
    pale = 0.85 * ease(inside[edge], fibre + pixel, fibre - pixel)
    torn[edge, :3] = mix(torn[edge, :3].astype(float), np.array(_FIBRE_COLOR), pale[:, None])
    torn[..., 3] = torn[..., 3] * ease(inside, -pixel, pixel)
    return torn


def _rough(along: Floats, seed: int) -> Floats:
    """Noise about 0, with detail at every scale. The same place always has the same value."""
    heights = np.random.default_rng(seed).uniform(-1, 1, 509)
    steps = np.arange(len(heights))
    return np.sum([size * np.interp(along / wave, steps, heights, period=len(steps)) for wave, size in _ROUGHNESS], 0)  # type: ignore[no-any-return]


def _grid(box: Box, rows: int, columns: int) -> Points:
    """The middle of each pixel of a box, (rows, columns), with the top row first."""
    x, y = ((np.arange(count) + 0.5) / count for count in (columns, rows))
    return np.asarray(box.left + box.width * x + 1j * (box.top - box.height * y[:, None]))


def _heat_at(heat: Floats, points: Points) -> Floats:
    """From 0 at the heat map's least value to 1 at its peak, and 0 beyond the centre square."""
    fine = resized((heat - heat.min()).astype("f4"), _SAMPLES).clip(0)
    fine /= max(float(fine.max()), 1e-9)
    rows, columns = (
        ((side + 1) / 2 * _SAMPLES).astype(int).clip(0, _SAMPLES - 1) for side in (-points.imag, points.real)
    )
    return np.asarray(fine[rows, columns] * _inside(Box(-1, -1, 1, 1), points))


def _inside(box: Box, points: Points) -> NDArray[np.bool_]:
    offsets = points - box.centre
    return np.asarray((abs(offsets.real) <= box.width / 2) & (abs(offsets.imag) <= box.height / 2))


def _box_round(points: Points, margin: float, within: Box) -> Box:
    lower = np.maximum(np.array([points.real.min(), points.imag.min()]) - margin, within[:2])
    upper = np.minimum(np.array([points.real.max(), points.imag.max()]) + margin, within[2:])
    return Box(*lower.tolist(), *upper.tolist())
