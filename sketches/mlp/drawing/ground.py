"""The ground: dark where the network answers -1, and paper where it answers +1."""

from functools import lru_cache

import numpy as np

from pellucid.engine import Batch, Camera, Floats, Points, ScalarField, Split, Strokes, ease, mix
from pellucid.explainers.mlp import Mlp
from pellucid.sketches.mlp.layout.plane import Plane, unprojected
from pellucid.sketches.mlp.layout.sheets import SheetLayout
from pellucid.sketches.mlp.layout.title import title_side
from pellucid.sketches.mlp.style import TRAIL
from pellucid.sketches.sides import Sides

LIVE_SPACING, FINE_SPACING = 0.032, 0.011
"""Between the places at which the network is asked, in picture units: live without a GPU, and otherwise."""
_ANSWER_RANGE = 6.0
"""Larger answers are squeezed, so that the ground passes to and from the title's boundary at an even pace."""


def sheet_growth(plane: Plane, layout: SheetLayout, opened: float) -> float:
    """The answer's sheet over its open size. When closed, it just covers the picture."""
    corner = plane.picture.at(1 - 1j) - plane.examples_box.centre
    covering = abs(complex(corner.real / layout.radii.real, corner.imag / layout.radii.imag))
    return mix(max(covering * 1.03, 1), 1.0, ease(opened, 0, 0.8))


@lru_cache(maxsize=2)
def draw_ground(
    sides: Sides,
    plane: Plane,
    layout: SheetLayout,
    camera: Camera,
    network: Mlp,
    gains: tuple[float, ...] | None,
    staged: float,
    wound: float,
    opened: float,
    spacing: float,
) -> Split:
    """`staged` mixes the title's boundary, so far `wound`, with the network's. Opening closes a rim round it."""
    seen, world, inputs = _grid(plane, camera, spacing)
    answers = np.arcsinh(network.answers(inputs, np.array(gains) if gains else None) / _ANSWER_RANGE).reshape(
        seen.shape
    )
    slope = np.sqrt(np.square(np.diff(answers, axis=0)).mean() + np.square(np.diff(answers, axis=1)).mean())
    # Roughly how far each place is from the boundary, with the sign of its side.
    values = answers * (spacing / (slope + 1e-5))
    if staged < 1:
        title = title_side(seen, wound)
        # At equal strengths, neither boundary takes over all at once.
        values = mix(title, values * abs(title).mean() / (abs(values).mean() + 1e-9), staged)
    if opened:
        offset = (world - plane.examples_box.centre) / sheet_growth(plane, layout, opened)
        radii = np.sqrt((offset.real / layout.radii.real) ** 2 + (offset.imag / layout.radii.imag) ** 2)
        values = np.minimum(values, 2 * (1 - radii))
    return sides.split()._replace(field=ScalarField(values, plane.picture))


@lru_cache(maxsize=2)
def _grid(plane: Plane, camera: Camera, spacing: float) -> tuple[Points, Points, Floats]:
    """Rows x columns of places over the picture, the same in the world, and as the network's inputs, 2 x places."""
    left, bottom, right, top = plane.picture
    x, y = (np.linspace(low, high, round((high - low) / spacing) + 2) for low, high in ((left, right), (bottom, top)))
    world = unprojected(camera, seen := x + 1j * y[:, None])
    return seen, world, plane.to_inputs(world).astype("f4")


def draw_outline(sides: Sides, ground: Split, spacing: float) -> list[Batch]:
    """The boundary as a line of ink, for the paper theme, whose two grounds are too alike to show it."""
    if ground.field is None or sides.negative.theme.blend == "glow":
        return []
    lines, ink = ground.field.contours(subdivisions=1 if spacing == LIVE_SPACING else 2), sides.negative.theme.ink
    return [Strokes(line.real, line.imag, width=TRAIL.outline_width, color=ink, space="screen") for line in lines]
