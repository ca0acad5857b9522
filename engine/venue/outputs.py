"""The exhibition's [[outputs]] sections, which spread one picture over several displays or projectors."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from pellucid.engine.venue.sections import Edges, Section

MOST_OUTPUTS = 4
Corner = tuple[float, float]
Corners = tuple[Corner, Corner, Corner, Corner]
WHOLE_DISPLAY: Corners = ((0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0))
_LEAST_TURN = 0.002
"""Twice the area of the smallest triangle of three corners, as a share of the display's."""


def checked_corners(corners: Corners) -> Corners:
    """Raise `ValueError` unless a rectangle can look like this in perspective, from the front or from behind."""
    if not all(-1 <= value <= 2 for corner in corners for value in corner):
        raise ValueError("corners are shares of the display, such as [0.02, 0.98], and lie between -1 and 2")
    points = [complex(*corner) for corner in corners]
    sides = [points[index] - points[index - 1] for index in range(4)]
    turns = [(sides[index - 1].conjugate() * sides[index]).imag for index in range(4)]
    if min(turns) < _LEAST_TURN and max(turns) > -_LEAST_TURN:
        raise ValueError(
            "give the top left, top right, bottom right and bottom left corners, of a shape with no dent or crossing"
        )
    return corners


def _blend(widths: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
    if min(widths) < 0 or max(widths) > 1:
        raise ValueError("write [left, top, right, bottom], each a share of the picture, like [0, 0, 0.1, 0]")
    return widths


class Output(Section):
    """One projector or display, and its part of the picture."""

    display: int | None = Field(default=None, ge=0, le=63)
    """Which of the computer's displays, from 0; unset, the first output is on 0, the second on 1 and so on."""
    region: Edges = (0.0, 0.0, 1.0, 1.0)
    """The part of the picture that it shows: its left, top, right and bottom edges, each from 0 to 1."""
    corners: Annotated[Corners, AfterValidator(checked_corners)] = WHOLE_DISPLAY
    """Where the region's corners fall on the display, clockwise from the top left, as 'pellucid calibrate' sets."""
    blend: Annotated[tuple[float, float, float, float], AfterValidator(_blend)] | None = None
    """How much of the picture its left, top, right and bottom edges fade over; unset, the overlap with others."""
    gamma: float | None = Field(default=None, ge=1, le=4)
    """The projector's gamma, often 2.2, which keeps overlaps as bright as the rest; unset, it follows sRGB."""


def displays_of(outputs: Sequence[Output]) -> list[int]:
    """The display of each output. Several outputs may share one, as behind a splitter."""
    return [index if output.display is None else output.display for index, output in enumerate(outputs)]
