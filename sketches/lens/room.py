"""Finding places for pictures and words, so that none overlaps another or leaves the picture."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from pellucid.common.errors import UserError
from pellucid.engine import Floats

Places: TypeAlias = NDArray[np.complex128]
"""Points of the picture, as x + iy."""

T = TypeVar("T")
_CANDIDATES = 3000
_MOST_ATTEMPTS = 60


class Stage(NamedTuple):
    """A rectangle of the picture."""

    left: float
    right: float
    bottom: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> complex:
        return self.at(0j)

    @property
    def upright(self) -> bool:
        return self.height > self.width

    @property
    def along(self) -> complex:
        """The direction in which its longer side is read: to the right, or down."""
        return -1j if self.upright else 1 + 0j

    def at(self, place: complex) -> complex:
        """The point that lies at these shares, from -1 to 1, of its half-width and half-height."""
        x, y = self.left + self.width * (place.real + 1) / 2, self.bottom + self.height * (place.imag + 1) / 2
        return complex(x, y)

    def fitted(self, places: Places, fill: float, most_stretch: float = np.inf) -> Places:
        """Points turned to lie along the longer side, and spread over the share `fill` of both."""
        places = places - places.mean()
        places = places * np.exp(-0.5j * np.angle((places**2).sum())) * self.along
        sides = np.stack([places.real, places.imag])
        sides -= (sides.min(axis=1, keepdims=True) + sides.max(axis=1, keepdims=True)) / 2
        scales = fill * np.array([self.width, self.height]) / np.maximum(np.ptp(sides, axis=1), 1e-6)
        x, y = sides * np.minimum(scales, scales.min() * most_stretch)[:, None]
        return np.asarray(self.centre + x + 1j * y)


class Shape(NamedTuple):
    """A box with a margin of `radius` all round, which makes a disc of a box with no size."""

    centre: complex = 0j
    radius: float = 0.0
    half_width: float = 0.0
    half_height: float = 0.0


class Room:
    """A stage and what already stands on it."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.spacing = math.sqrt(stage.width * stage.height / _CANDIDATES)
        x, y = (np.arange(-(n := side // (2 * self.spacing)), n + 1) for side in (stage.width, stage.height))
        self.grid: Places = stage.centre + self.spacing * (x + 1j * y[:, None]).ravel()
        self.taken: list[Shape] = []

    def take(self, shapes: Sequence[Shape], at: complex = 0j) -> None:
        self.taken += [shape._replace(centre=shape.centre + at) for shape in shapes]

    def place(self, shapes: Sequence[Shape], near: complex, among: Places | None = None) -> complex | None:
        """Put a group of shapes at the free point nearest to `near`, if there is one."""
        places = self.grid if among is None else among
        for shape in shapes:
            places = places[self.margin(places, shape) >= 0]
            for other in self.taken:
                places = places[_gaps(places, shape, other) > 0]
        if not len(places):
            return None
        best = complex(places[abs(places - near).argmin()])
        self.take(shapes, best)
        return best

    def margin(self, places: Places, shape: Shape) -> Floats:
        """How far inside the stage a shape is at each place."""
        offsets = places + shape.centre - self.stage.centre
        across = self.stage.width / 2 - abs(offsets.real) - shape.half_width
        return np.minimum(across, self.stage.height / 2 - abs(offsets.imag) - shape.half_height) - shape.radius

    def clearance(self, places: Places, *, words_only: bool = False) -> Floats:
        """How far each point is from whatever has been placed."""
        nearest = np.full(places.shape, 1e3)
        for other in self.taken:
            if other.half_width or not words_only:
                np.minimum(nearest, _gaps(places, Shape(), other), out=nearest)
        return nearest


def first_fit(arrange: Callable[[int], T | None]) -> T:
    """The first arrangement that succeeds. Each attempt, counted from 0, should ask for less room than the last."""
    for attempt in range(_MOST_ATTEMPTS):
        if (found := arrange(attempt)) is not None:
            return found
    raise UserError("This class has too many concepts to lay out. Compute the study again with fewer --concepts.")


def _gaps(places: Places, shape: Shape, other: Shape) -> Floats:
    offsets = places + (shape.centre - other.centre)
    across = np.maximum(abs(offsets.real) - (shape.half_width + other.half_width), 0)
    up = np.maximum(abs(offsets.imag) - (shape.half_height + other.half_height), 0)
    return np.asarray(np.sqrt(across * across + up * up) - (shape.radius + other.radius))
