"""Finding positions for pictures and words, so that none overlaps another or leaves the stage.

Positions are x + iy, and all lengths are in picture units.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from pellucid.common.errors import UserError
from pellucid.engine import Box, Floats, Label, Points, Text
from pellucid.sketches.lens.layout.tables import Field
from pellucid.sketches.lens.pictures import Outline

Arrangement = TypeVar("Arrangement")
LABEL_PADDING = 0.022
_SIDE_PADDING = 0.02
"""More at each end of a label, because two names side by side would be read as one."""
_GRID_POINTS = 3000
_MOST_ATTEMPTS = 60


class Footprint(NamedTuple):
    """The room that something takes: a box with a margin of `radius` all round. A disc is a box with no size."""

    centre: complex = 0j
    radius: float = 0.0
    half_width: float = 0.0
    half_height: float = 0.0

    @classmethod
    def of(cls, label: Label, centre: complex = 0j) -> "Footprint":
        """That of a label, with its padding."""
        return cls(centre, LABEL_PADDING, label.width / 2 + _SIDE_PADDING, label.height / 2)


class Packer:
    """A stage and what stands on it so far. Things are placed one by one, on the points of a grid."""

    def __init__(self, stage: Box) -> None:
        self.stage, self.spacing = stage, math.sqrt(stage.width * stage.height / _GRID_POINTS)
        x, y = (np.arange(-(n := side // (2 * self.spacing)), n + 1) for side in (stage.width, stage.height))
        self.grid: Points = stage.centre + self.spacing * (x + 1j * y[:, None]).ravel()
        self.taken: list[Footprint] = []
        self.labels: tuple[Text, ...] = ()
        """The batches of the labels that have been placed."""

    def take(self, footprints: Sequence[Footprint], at: complex = 0j) -> None:
        """Mark room as taken, whether or not it was free. The footprints' centres are measured from `at`."""
        self.taken += [each._replace(centre=each.centre + at) for each in footprints]

    def place(self, footprints: Sequence[Footprint], near: complex, among: Points | None = None) -> complex | None:
        """Take the free point nearest to `near` for a group of footprints, and return it. None if there is none."""
        free = self.grid if among is None else among
        for footprint in footprints:
            free = free[self.margin(free, footprint) >= 0]
            for other in self.taken:
                free = free[_gaps(free, footprint, other) > 0]
        if not len(free):
            return None
        self.take(footprints, best := complex(free[abs(free - near).argmin()]))
        return best

    def place_label(self, label: Label, near: complex, among: Points | None = None) -> complex | None:
        """The same for a label, which is added to `labels` if it finds room."""
        if (centre := self.place([Footprint.of(label)], near, among)) is not None:
            self.labels += (*label.at(centre),)
        return centre

    def place_concept(
        self,
        column: Floats,
        size: float,
        outline: Outline,
        label: Label,
        near: complex,
        within: float,
        *,
        above: bool = False,
    ) -> bool:
        """Whether a picture with its label fits `within` so far of a point. If so, its `column` of a table is set."""
        offset, nearby = (
            -below(label, outline.reach * size) if above else below(label, outline.drop * size),
            abs(self.grid - near) < within,
        )
        footprints = [Footprint(radius=outline.reach * size), Footprint.of(label, offset)]
        if (centre := self.place(footprints, near, self.grid[nearby])) is not None:
            column[[Field.X, Field.Y, Field.SIZE, Field.BLUR]] = centre.real, centre.imag, size, 0
            self.labels += (*label.at(centre + offset),)
        return centre is not None

    def margin(self, points: Points, footprint: Footprint) -> Floats:
        """How far inside the stage a footprint is at each point."""
        offsets = points + footprint.centre - self.stage.centre
        across = self.stage.width / 2 - abs(offsets.real) - footprint.half_width
        return np.minimum(across, self.stage.height / 2 - abs(offsets.imag) - footprint.half_height) - footprint.radius

    def clearance(self, points: Points, *, words_only: bool = False) -> Floats:
        """How far each point is from whatever has been placed."""
        nearest = np.full(points.shape, 1e3)
        for other in self.taken:
            if other.half_width or not words_only:
                np.minimum(nearest, _gaps(points, Footprint(), other), out=nearest)
        return nearest


def below(label: Label, radius: float) -> complex:
    """A label's centre when it hangs under a disc at the origin."""
    return -1j * (radius + LABEL_PADDING + label.height / 2)


def spread_over(stage: Box, points: Floats, fill: float, most_stretch: float = np.inf) -> Points:
    """Points, (n, 2), turned to lie along a stage's longer side, and spread over the share `fill` of both sides."""
    centred = points @ (1, 1j) - np.mean(points @ (1, 1j))
    turned = centred * np.exp(-0.5j * np.angle((centred**2).sum())) * stage.along
    sides = np.stack([turned.real, turned.imag])
    sides -= (sides.min(axis=1, keepdims=True) + sides.max(axis=1, keepdims=True)) / 2
    scales = fill * np.array([stage.width, stage.height]) / np.maximum(np.ptp(sides, axis=1), 1e-6)
    x, y = sides * np.minimum(scales, scales.min() * most_stretch)[:, None]
    return np.asarray(stage.centre + x + 1j * y)


def first_fit(arrange: Callable[[int], Arrangement | None]) -> Arrangement:
    """The first arrangement that succeeds. Each attempt, counted from 0, should ask for less room than the last."""
    for attempt in range(_MOST_ATTEMPTS):
        if (found := arrange(attempt)) is not None:
            return found
    raise UserError("This class has too many concepts to lay out. Compute the study again with fewer --concepts.")


def _gaps(points: Points, moved: Footprint, other: Footprint) -> Floats:
    """The gap between two footprints when the first is moved to each point. It is negative where they overlap."""
    offsets = points + (moved.centre - other.centre)
    across = np.maximum(abs(offsets.real) - (moved.half_width + other.half_width), 0)
    up = np.maximum(abs(offsets.imag) - (moved.half_height + other.half_height), 0)
    return np.asarray(np.sqrt(across * across + up * up) - (moved.radius + other.radius))
