"""The few marks that stand for a piece, out of which the next piece of an exhibition grows."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from pellucid.engine.shapes.color import Color


@dataclass(frozen=True, eq=False)
class Motif:
    """Marks as they appear in the picture when a performance begins or ends: dots, or points along lines."""

    points: ArrayLike
    """Complex positions in picture units, after any camera. (marks,) for dots, or (lines, points) for lines."""
    color: Color = "#ffffff"
    """One colour, or one for each dot or line."""
    radius: ArrayLike = 0.006
    """A dot's radius or half a line's width, in picture units: one, or one for each dot or line."""
    opacity: ArrayLike = 1.0
