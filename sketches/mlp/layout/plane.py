"""How the plane of the network's inputs lies in the closed picture, which is the plane z = 0 of the world."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from pellucid.engine import Box, Camera, Floats, Frame, Page, Points
from pellucid.sketches.mlp.model import Model

_MOST_STRETCH = 1.55
"""Of generated examples, along one side of the picture over the other."""
_FILLED = (0.93, 0.87)
"""The shares of the stage's width and height that the examples fill."""


@dataclass(frozen=True, eq=False)
class Plane:
    """World positions are complex numbers x + iy, and inputs are arrays of 2 x points."""

    stage: Box
    """The part of the picture that the words leave free."""
    picture: Box
    examples_box: Box
    """The part of the world that the examples fill."""
    matrix: Floats
    """2 x 2. It takes an offset between inputs to one in the world."""
    inputs_centre: Floats
    """2 x 1."""

    def to_world(self, inputs: Floats) -> Points:
        """Where inputs lie."""
        x, y = self.matrix @ (inputs - self.inputs_centre)
        return np.asarray(x + 1j * y + self.examples_box.centre)

    def to_inputs(self, world: Points) -> Floats:
        """The inputs at these positions, of any shape, as 2 x points."""
        offset = np.ravel(world) - self.examples_box.centre
        return np.asarray(np.linalg.inv(self.matrix) @ np.stack([offset.real, offset.imag]) + self.inputs_centre)


@lru_cache(maxsize=4)
def plane_of(model: Model, aspect: float) -> Plane:
    """The examples fill the stage. Generated ones turn a quarter to lie along a tall picture."""
    return _plane(model.script.inputs_box, Page.of(model.params, aspect).stage, model.has_axes, aspect)


@lru_cache(maxsize=4)
def _plane(inputs: Box, stage: Box, has_axes: bool, aspect: float) -> Plane:
    """Equal planes are one object, so that what is cached by a plane outlasts a change of the look."""
    frame = Frame(aspect=aspect)
    turned = stage.upright and not has_axes
    sides = np.array((inputs.height, inputs.width) if turned else (inputs.width, inputs.height))
    scales = np.multiply(_FILLED, (stage.width, stage.height)) / sides
    if not has_axes:
        scales = np.minimum(scales, scales.min() * _MOST_STRETCH)
    return Plane(
        stage,
        Box.about(0j, 2 * frame.half_width, 2 * frame.half_height),
        Box.about(stage.centre, *(scales * sides).tolist()),
        scales[:, None] * np.array([[0, 1], [-1, 0]] if turned else [[1, 0], [0, 1]]),
        np.array([[inputs.centre.real], [inputs.centre.imag]]),
    )


def unprojected(camera: Camera, seen: Points, z: float = 0.0) -> Points:
    """The positions in the world's plane at depth `z` that appear at these positions of the picture."""
    homography = np.column_stack([camera.matrix[:, :2], camera.matrix[:, 2:] @ (z, 1)])
    x, y, weight = (a * np.real(seen) + b * np.imag(seen) + c for a, b, c in np.linalg.inv(homography))
    # Beyond the plane's horizon there is no such position, so a distant one stands in.
    return np.asarray((x + 1j * y) / np.maximum(weight, 0.02))
