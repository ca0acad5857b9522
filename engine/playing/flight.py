"""Marks on their way from one piece's motif to another's. Positions are complex, in picture units."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pellucid.engine.arrays import Floats, Points
from pellucid.engine.frame import Frame
from pellucid.engine.motif import Motif
from pellucid.engine.motion import ease, mix
from pellucid.engine.shapes.color import rgb

MARKS = 2048
"""How many marks travel. It is a power of two, so that they can be halved again and again to pair them."""
_LATEST_START = 0.35
"""The share of a flight after which its last mark sets off."""
_BOW = 0.22
"""How far a mark swings to the side, as a share of its way."""
_DUST = 0.0035
"""The radius to which marks shrink in flight."""


class Marks(NamedTuple):
    """`MARKS` dots, with a row for each."""

    points: Points
    color: Floats
    radius: Floats
    opacity: Floats

    @classmethod
    def of(cls, motif: Motif) -> Self:
        """Evenly along a motif's lines, or on its dots, which are repeated or thinned out. It needs a point or more."""
        points = np.asarray(motif.points, complex)
        if points.ndim not in (1, 2) or not np.isfinite(points).all():
            raise ValueError("a motif's points are finite, as a row of dots or as a row for each line")
        count = len(points)
        color = np.broadcast_to(rgb(motif.color), (count, 3))
        radius, opacity = (np.broadcast_to(np.asarray(one, float), count) for one in (motif.radius, motif.opacity))
        if points.ndim == 2 and points.shape[1] > 1:
            rows, places, spacing = _along(points)
            overlap = np.clip(2 * radius[rows] / max(spacing, 1e-9), 1, MARKS)
        else:
            rows = np.arange(MARKS) * count // MARKS
            places, overlap = points.ravel()[rows], np.bincount(rows)[rows].astype(float)
        # Marks that lie on one another share the opacity, up to a point: they must still show once they part.
        shared = np.maximum(1 - (1 - np.clip(opacity[rows], 0, 0.98)) ** (1 / overlap), 0.4 * opacity[rows])
        return cls(places, color[rows], radius[rows], shared).in_spatial_order()

    @classmethod
    def halo(cls, frame: Frame, color: Floats) -> Self:
        """A loose ring of dust round the middle of the picture, which leaves room for a title.

        `color` is one for all, or one for each mark in their spatial order.
        """
        rng = np.random.default_rng(0)
        angle = rng.uniform(0, 2 * np.pi, MARKS)
        scatter = 0.13 * np.tanh(rng.laplace(0, 0.24, MARKS) * (1 + 0.6 * np.sin(3 * angle)))
        reach = 0.8 + scatter + 0.015 * np.sin(5 * angle)
        points = reach * (min(frame.half_width, 1.7) * np.cos(angle) + 1j * min(frame.half_height, 1.2) * np.sin(angle))
        radius = _DUST * rng.lognormal(-0.25, 0.35, MARKS)
        colors = np.broadcast_to(color, (MARKS, 3))
        return cls(points, colors, radius, rng.uniform(0.35, 1, MARKS)).in_spatial_order()._replace(color=colors)

    def in_spatial_order(self) -> Self:
        """Sorted by halving at the median, across and up in turn. Marks of one row in two sets then lie alike."""
        order = np.arange(MARKS)[None]
        while order.shape[1] > 1:
            places = self.points[order]
            keys = places.imag if len(order).bit_length() % 2 == 0 else places.real
            order = np.take_along_axis(order, keys.argsort(axis=1, kind="stable"), 1).reshape(2 * len(order), -1)
        rows = order.ravel()
        return type(self)(self.points[rows], self.color[rows], self.radius[rows], self.opacity[rows])

    def toward(self, other: "Marks", progress: float) -> "Marks":
        """At a `progress` of 0 these marks, and at 1 the others. They set off in a wave, from left to right."""
        start = _LATEST_START * np.linspace(0, 1, MARKS)
        share = ease(progress, start, start + 1 - _LATEST_START)
        aloft, way = np.sin(np.pi * share), other.points - self.points
        swing = _BOW * np.sin(2.3 * self.points.imag + 1.7 * other.points.real + 1)
        radius = mix(self.radius, other.radius, share)
        return Marks(
            self.points + way * (share + 1j * swing * aloft),
            mix(self.color, other.color, share[:, None]),
            mix(radius, np.minimum(radius, 2 * _DUST), aloft),
            mix(self.opacity, other.opacity, share),
        )


def _along(lines: Points) -> tuple[NDArray[np.intp], Points, float]:
    """`MARKS` evenly spaced places on these lines: the line of each, its position, and the distance between two."""
    steps = np.diff(lines, axis=1)
    lengths = abs(steps).ravel() + 1e-12
    ends = np.cumsum(lengths)
    travelled = (np.arange(MARKS) + 0.5) / MARKS * ends[-1]
    step = np.searchsorted(ends, travelled)
    places = lines[:, 1:].ravel()[step] - steps.ravel()[step] * (ends[step] - travelled) / lengths[step]
    return step // steps.shape[1], places, float(ends[-1] / MARKS)
