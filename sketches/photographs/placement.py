"""Where a photograph lies on the screen, and drawing its cuttings there."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar, Unpack

import numpy as np
from numpy.typing import ArrayLike

from pellucid.engine import BatchOptions, Box, Images, Points
from pellucid.sketches.photographs.photograph import Cutting

Position = TypeVar("Position", complex, Points)


class Placement(NamedTuple):
    """From photo units to picture units."""

    centre: complex
    """Where the photograph's middle lies."""
    scale: float
    """Half the side of its centre square."""

    @classmethod
    def of(cls, part: Box, room: Box, *, cover: bool = False) -> "Placement":
        """The placement at which a part of a photograph just fits in `room`, or with `cover` just covers it."""
        scale = (max if cover else min)(room.width / part.width, room.height / part.height)
        return cls(room.centre - scale * part.centre, scale)

    def point(self, position: Position) -> Position:
        """One position x + iy, or an array of them, in picture units."""
        return self.centre + self.scale * position

    def box(self, part: Box) -> Box:
        """A part of the photograph, in picture units."""
        return Box.about(self.point(part.centre), self.scale * part.width, self.scale * part.height)

    def toward(self, other: "Placement", share: float) -> "Placement":
        """The placement this far, from 0 to 1, on the way to another. Every point moves in a straight line."""
        centre, scale = other.centre - self.centre, other.scale - self.scale
        return Placement(self.centre + share * centre, self.scale + share * scale)


def draw_cuttings(
    cuttings: Cutting | Sequence[Cutting],
    places: Placement | Sequence[Placement],
    opacity: ArrayLike = 1.0,
    blur: ArrayLike = 0.0,
    angle: ArrayLike = 0.0,
    **options: Unpack[BatchOptions],
) -> Images:
    """Cuttings, each where it lies in a photograph at its placement. One placement may serve for all."""
    parts = [cuttings] if isinstance(cuttings, Cutting) else cuttings
    each = [places] * len(parts) if isinstance(places, Placement) else places
    boxes = [place.box(part.box) for part, place in zip(parts, each, strict=True)]
    centres = np.array([box.centre for box in boxes], complex)
    return Images(
        [part.picture for part in parts],
        centres.real,
        centres.imag,
        size=[max(box.width, box.height, 0.0) for box in boxes],
        angle=angle,
        blur=blur,
        opacity=opacity,
        **options,
    )
