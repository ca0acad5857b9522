"""Curves, by the thousand."""

import copy
from typing import Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from pellucid.engine.shapes.batch import Batch, Manner, check_count, check_finite, check_sizes
from pellucid.engine.shapes.camera import Camera
from pellucid.engine.shapes.color import Color, Floats, rgb


class Strokes(Batch):
    """Lines through points. `x`, `y` and `z` have a row for each curve and a column for each of its points.

    `width`, `blur`, `color` and `opacity` take one value, one for each curve, or one for each point of each curve.
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        z: ArrayLike = 0.0,
        *,
        width: ArrayLike = 0.004,
        blur: ArrayLike = 0.0,
        color: Color = "#ffffff",
        opacity: ArrayLike = 1.0,
        **manner: Unpack[Manner],
    ) -> None:
        super().__init__(**manner)
        places = [np.atleast_2d(np.array(values, float)) for values in (x, y, z)]
        shape = np.broadcast_shapes(*(values.shape for values in places))
        if len(shape) != 2 or shape[1] < 2:
            raise ValueError(f"strokes need a row of at least two points for each curve, not the shape {shape}")
        check_count(shape[0] * shape[1])

        def per_point(name: str, values: Floats, channels: tuple[int, ...] = ()) -> Floats:
            check_finite(name, values)
            if values.ndim - len(channels) == 1 and shape[0] > 1:
                values = values[:, None]
            try:
                return np.broadcast_to(values, (*shape, *channels))
            except ValueError:
                raise ValueError(f"{name} does not fit {shape[0]} curves of {shape[1]} points") from None

        self.x, self.y, self.z = (per_point(name, values) for name, values in zip("xyz", places, strict=True))
        self.width, self.blur = per_point("width", np.array(width, float)), per_point("blur", np.array(blur, float))
        self.opacity = per_point("opacity", np.array(opacity, float).clip(0, 1))
        self.color = per_point("color", rgb(color), (3,))
        check_sizes(width=self.width, blur=self.blur)
        self.span = (0.0, 1.0, 0.0)

    def between(self, start: float, end: float, soft: float = 0.02) -> Self:
        """The same curves at no cost, shown only between two shares of their points, fading over `soft`."""
        twin = copy.copy(self)
        twin.span = (float(start), float(end), float(soft))
        return twin

    @property
    def appearance(self) -> tuple[object, ...]:
        return *super().appearance, self.span

    def distances(self, camera: Camera, x: float, y: float) -> tuple[Floats, Floats]:
        seen = self.seen_by(camera).project(self.x, self.y, self.z)
        points = (seen.x - x) + 1j * (seen.y - y)
        start, step = points[:, :-1], np.diff(points)
        share = (-(start * step.conj()).real / (abs(step) ** 2 + 1e-18)).clip(0, 1)
        along = (np.arange(step.shape[1]) + share) / step.shape[1]
        shown = (seen.scale[:, 1:] > 0) & (along >= self.span[0]) & (along <= self.span[1])
        distance = np.where(shown, abs(start + share * step), np.inf)
        outside = np.maximum(distance - (self.width * seen.scale)[:, 1:] / 2, 0)
        return outside.min(axis=1), distance.min(axis=1)
