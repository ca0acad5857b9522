"""The ground: dark where the network answers -1, and paper where it answers +1."""

from functools import lru_cache

import numpy as np

from pellucid.engine import TITLE_HEIGHT, Batch, Camera, Floats, ScalarField, Split, Strokes, ease, mix
from pellucid.explainers.mlp import Mlp
from pellucid.sketches.mlp.layout.plane import Plane, unprojected
from pellucid.sketches.mlp.layout.sheets import SheetLayout
from pellucid.sketches.mlp.style import TITLE_BEND, TRAIL
from pellucid.sketches.sides import Sides

LIVE_SPACING, FINE_SPACING = 0.028, 0.011
"""Between the places at which the network is asked, in picture units: live without a GPU, and otherwise."""
_ANSWER_RANGE = 6.0
"""Larger answers are squeezed, so that the ground passes to and from the title's boundary at an even pace."""


def title_bend(y: Floats) -> Floats:
    """The x at which the boundary behind the title passes each height. It is an emblem, and no network's answer."""
    return np.asarray(TITLE_BEND.real * np.sin(np.pi / 2 * (y - TITLE_HEIGHT) / TITLE_BEND.imag))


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
    opened: float,
    blur: float,
    spacing: float,
) -> Split:
    """`staged` mixes the title's boundary with the network's, and opening closes a rim round the answer."""

    def distances(x: Floats, y: Floats) -> Floats:
        """Roughly how far each place is from the boundary, with the sign of its side."""
        world = unprojected(camera, x + 1j * y)
        answers = network.answers(plane.to_inputs(world).astype("f4"), np.array(gains) if gains else None)
        answers = np.arcsinh(answers.reshape(x.shape) / _ANSWER_RANGE)
        slope = np.sqrt(np.square(np.diff(answers, axis=0)).mean() + np.square(np.diff(answers, axis=1)).mean())
        values = mix(x - title_bend(y), answers * (spacing / (slope + 1e-5)), staged)
        if opened == 0:
            return values
        offset = (world - plane.examples_box.centre) / sheet_growth(plane, layout, opened)
        inside = 1 - np.hypot(offset.real / layout.radii.real, offset.imag / layout.radii.imag)
        return np.asarray(np.minimum(values, 2 * inside))

    return sides.split()._replace(field=ScalarField.sampled(distances, plane.picture, spacing), softness=blur)


def draw_outline(sides: Sides, ground: Split, spacing: float) -> list[Batch]:
    """The boundary as a line of ink, for the paper theme, whose two grounds are too alike to show it."""
    if ground.field is None or sides.negative.theme.blend == "glow":
        return []
    lines, ink = ground.field.contours(subdivisions=1 if spacing == LIVE_SPACING else 2), sides.negative.theme.ink
    blur, width = ground.softness, TRAIL.outline_width
    return [Strokes(line.real, line.imag, width=width, blur=blur, color=ink, space="screen") for line in lines]
