"""The geometry of [[outputs]]: the whole picture's size, and how each display shows its part.

Positions are shares of a display's or the picture's width and height, from the top left.
"""

import math
from collections.abc import Mapping, Sequence
from statistics import geometric_mean
from typing import NamedTuple, Self

import numpy as np

from pellucid.engine.arrays import Floats
from pellucid.engine.venue.exhibition import ScreenSettings
from pellucid.engine.venue.outputs import Corner, Output, displays_of

Size = tuple[int, int]
_Edges = tuple[float, float, float, float]
"""A value for the left, top, right and bottom."""
_QUARTER_TURN = np.array([[0.0, 1, 0], [-1, 0, 1], [0, 0, 1]])
"""From a display to the upright picture that is turned clockwise on it."""


class Fade(NamedTuple):
    """A region of the picture, whose light falls smoothly to nothing over `widths` inside its edges."""

    region: _Edges
    widths: _Edges


class Warp(NamedTuple):
    """How one output's region falls on its display."""

    output: int
    """Its index in the exhibition."""
    to_picture: Floats
    """The 3 x 3 homography from the display to the picture. Its last row is positive within the region."""
    fade: Fade
    shared_with: tuple[Fade, ...] | None
    """The overlapping outputs with which its light must add up to 1, or None if the exhibition sets its blend."""
    gamma: float | None
    pixel: tuple[float, float]
    """The usual width and height of one of the display's pixels, in the picture."""


class DisplayLayout(NamedTuple):
    """A display of `size` pixels, with the outputs on it."""

    number: int
    size: Size
    warps: tuple[Warp, ...]

    def in_picture(self, across: float, down: float) -> tuple[float, float]:
        """The point of the picture that this point of the display shows, or the nearest that is shown."""

        def candidate(warp: Warp) -> tuple[float, float, float]:
            x, y, depth = (warp.to_picture @ (across, down, 1)).tolist()
            x, y = x / max(depth, 1e-9), y / max(depth, 1e-9)
            left, top, right, bottom = warp.fade.region
            inside = min(max(x, left), right), min(max(y, top), bottom)
            return math.dist((x, y), inside), *inside

        return min(map(candidate, self.warps))[1:]


class OutputLayout(NamedTuple):
    """A picture of `size` pixels, and the displays over which it is spread, in the order of their outputs."""

    size: Size
    displays: tuple[DisplayLayout, ...]

    @classmethod
    def of(cls, outputs: Sequence[Output], screen: ScreenSettings, sizes: Size | Mapping[int, Size]) -> Self:
        """The layout on displays of one size in pixels, or of a size each. One that is not listed is like the first."""
        numbers, turns = displays_of(outputs), screen.rotation // 90
        known = sizes if isinstance(sizes, Mapping) else {0: sizes}
        pixels = {number: known.get(number) or next(iter(known.values())) for number in numbers}
        densities = [_density(output, pixels[number], turns) for output, number in zip(outputs, numbers, strict=True)]
        width, height = screen.picture_size or (
            max(round(geometric_mean(side)), 1) for side in zip(*densities, strict=True)
        )
        regions = [_on_whole_pixels(output.region, width, height) for output in outputs]
        fades = [
            Fade(one, output.blend or _overlaps(one, regions)) for output, one in zip(outputs, regions, strict=True)
        ]
        warps: dict[int, list[Warp]] = {number: [] for number in numbers}
        for index, (output, fade, (across, down)) in enumerate(zip(outputs, fades, densities, strict=True)):
            others = tuple(one for one in fades if one is not fade and overlap(one.region, fade.region))
            matrix = homography(output.corners, corners_of(fade.region)) @ np.linalg.matrix_power(_QUARTER_TURN, turns)
            warp = Warp(index, matrix, fade, None if output.blend else others, output.gamma, (1 / across, 1 / down))
            warps[numbers[index]].append(warp)
        return cls((width, height), tuple(DisplayLayout(one, pixels[one], tuple(warps[one])) for one in warps))


def corners_of(region: _Edges) -> list[Corner]:
    """Clockwise from the top left."""
    left, top, right, bottom = region
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def homography(sources: Sequence[Corner], targets: Sequence[Corner]) -> Floats:
    """The 3 x 3 matrix that takes the corners of one convex quadrilateral to those of another."""

    def from_basis(corners: Sequence[Corner]) -> Floats:
        points = np.column_stack([corners, np.ones(4)]).T
        return np.asarray(points[:, :3] * np.linalg.solve(points[:, :3], points[:, 3]))

    return np.asarray(from_basis(targets) @ np.linalg.inv(from_basis(sources)))


def _density(output: Output, size: Size, quarter_turns: int) -> tuple[float, float]:
    """The size of a whole picture whose pixels are as large as this output's, on average."""
    corners = np.multiply(output.corners, size[:: -1 if quarter_turns % 2 else 1])
    upper, right_side, lower, left_side = np.hypot(*(np.roll(corners, -1, axis=0) - corners).T).tolist()
    left, top, right, bottom = output.region
    return (upper + lower) / 2 / (right - left), (left_side + right_side) / 2 / (bottom - top)


def _on_whole_pixels(region: _Edges, width: int, height: int) -> _Edges:
    """So that an output which is not pinned shows the picture's own pixels, and is not blurred between them."""
    left, top, right, bottom = (
        round(edge * side) / side for edge, side in zip(region, (width, height) * 2, strict=True)
    )
    return (left, top, right, bottom) if left < right and top < bottom else region


def overlap(one: _Edges, other: _Edges) -> bool:
    """Whether two regions share any area."""
    return all(max(one[axis], other[axis]) < min(one[axis + 2], other[axis + 2]) for axis in (0, 1))


def _overlaps(region: _Edges, regions: Sequence[_Edges]) -> _Edges:
    """For each edge, how far in reaches any region that goes on beyond it."""
    widths = [0.0] * 4
    for other in regions:
        for near, far in ((0, 2), (1, 3)) if overlap(region, other) else ():
            shared = min(region[far], other[far]) - max(region[near], other[near])
            if other[near] < region[near]:
                widths[near] = max(widths[near], shared)
            if other[far] > region[far]:
                widths[far] = max(widths[far], shared)
    return widths[0], widths[1], widths[2], widths[3]
