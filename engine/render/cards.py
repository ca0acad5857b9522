"""Flat rectangles in perspective: where each lands in the picture, and drawing it."""

import math
from collections.abc import Sequence

import numpy as np

from pellucid.engine.render.geometry import Four, Lens, Window
from pellucid.engine.render.gpu import Gpu, Program
from pellucid.engine.shapes.camera import NEAREST
from pellucid.engine.shapes.cards import Cards

Plane = tuple[float, ...]
"""A 3 x 3 matrix, column by column, from a card's own (u, v, 1) to homogeneous pixels."""
# Each point is a corner of the unit square, and the axis along which that corner's cut moves it.
_OCTAGON = np.array(
    [(1, 1, 0, 1), (1, 1, 1, 0), (1, 0, 0, 1), (0, 1, 1, 0), (1, 0, 1, 0), (0, 1, 0, 1), (0, 0, 1, 0), (0, 0, 0, 1)],
    "f4",
)


def planes_of(batch: Cards, lens: Lens) -> list[Plane]:
    return [*map(tuple, (lens.to_pixels @ batch.planes(lens.camera)).transpose(0, 2, 1).reshape(-1, 9).tolist())]


def card_bounds(plane: Plane, box: Four) -> Window | None:
    """The pixels under a box on a plane, or nothing if a corner is behind the camera."""
    ux, uy, uw, vx, vy, vw, x, y, w = plane
    xs, ys = [], []
    for u in box[::2]:
        for v in box[1::2]:
            if (depth := uw * u + vw * v + w) <= NEAREST:
                return None
            xs.append((ux * u + vx * v + x) / depth)
            ys.append((uy * u + vy * v + y) / depth)
    return Window.around(min(xs) - 2, min(ys) - 2, max(xs) + 2, max(ys) + 2)


def pixels_per_unit(plane: Plane) -> list[float]:
    """At the card's anchor, along its more foreshortened axis and along the other."""
    x, y, w = plane[6:]
    return sorted(math.hypot(dx - x * dw / w, dy - y * dw / w) / w for dx, dy, dw in (plane[:3], plane[3:6]))


def draw_card(
    gpu: Gpu,
    program: Program,
    plane: Plane,
    box: Four,
    tint: Sequence[float],
    gain: float,
    dye: bool,
    cuts: Four = (0, 0, 0, 0),
) -> None:
    program.send(plane=plane, box=box, cuts=cuts, tint=(*tint[:3], tint[3] * gain), dye=float(dye))
    gpu.draw_strip(program, "octagon", _OCTAGON)
