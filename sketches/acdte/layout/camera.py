"""The camera: close to a few nodes, far enough for the whole tree, or round to the side of its opened levels.

A node's z is its level. `openness` runs from 0, where all levels lie in one plane, to 1, where they stand apart.
"""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pellucid.engine import Box, Camera, Floats, Points, mix
from pellucid.sketches.acdte.layout.tree_layout import TreeLayout

_MOST_ZOOM = 1.85
_OPEN_RADIANS = 1.1
"""How far the camera goes round the open tree."""


class Framing(NamedTuple):
    """The point that the camera looks at, in picture units, and its zoom as a logarithm."""

    x: float
    y: float
    log_zoom: float


class LevelSheets(NamedTuple):
    """An ellipse round each level's forks, with a row for each level."""

    centres: Points
    rx: Floats
    ry: Floats


def frame_nodes(layout: TreeLayout, nodes: tuple[int, ...]) -> Framing:
    """The closest framing that shows these nodes, or that of the whole tree if there are none."""
    stage = layout.stage
    if not nodes:
        return Framing(stage.centre.real, stage.centre.imag, 0.0)
    box = _bounding_box(layout.centres[list(nodes)], 0.2 + 1.3 * layout.radii[list(nodes)])
    zoom = min(stage.width / box.width, stage.height / box.height, _MOST_ZOOM)
    if zoom <= 1:
        return frame_nodes(layout, ())
    # It looks no further past the tree's edge than it must.
    slack = (1 - 1 / zoom) / 2 * complex(stage.width, stage.height) + 0.2 * (1 + 1j) * min(zoom - 1, 1)
    offset = box.centre - stage.centre
    x, y = np.clip(offset.real, -slack.real, slack.real), np.clip(offset.imag, -slack.imag, slack.imag)
    return Framing(stage.centre.real + x, stage.centre.imag + y, math.log(zoom))


def frame_within(layout: TreeLayout, room: Box) -> Framing:
    """The framing that shows the whole tree in a part of the stage."""
    stage = layout.stage
    zoom = min(room.width / stage.width, room.height / stage.height)
    centre = stage.centre - (room.centre - stage.centre) / zoom
    return Framing(centre.real, centre.imag, math.log(zoom))


def camera_for(layout: TreeLayout, framing: Framing, openness: float, least_spread: float = 0.0) -> Camera:
    """The camera for a framing, which gives way to a view of the whole tree as that opens.

    `least_spread`, from 0 to 1, gives a closed tree some depth, for a visitor who tilts it.
    """
    open_zoom, shift = _fit_when_open(layout)
    x, y, log_zoom = (mix(own, whole, openness) for own, whole in zip(framing, frame_nodes(layout, ()), strict=True))
    zoom = math.exp(log_zoom) * mix(1.0, open_zoom, openness)
    return _camera(layout, complex(x, y), zoom, shift * openness, openness, least_spread)


@lru_cache(maxsize=4)
def level_sheets(layout: TreeLayout) -> LevelSheets:
    """The levels' ellipses. They stand on the trunk's axis, and none is narrower than the one before it."""
    tree, boxes = layout.tree, []
    for level in range(tree.depth):
        forks = [fork for fork in tree.forks if tree.levels[fork] == level]
        boxes.append(_bounding_box(layout.centres[forks], layout.radii[forks] + 0.1))
    centres = np.array([box.centre for box in boxes], complex)
    off_axis = centres.real - layout.foot.real
    halves = np.array([(box.width, box.height) for box in boxes]).reshape(-1, 2) / 2
    wide, long = halves.T
    wide = np.maximum.accumulate(1.1 * (wide + abs(off_axis)) + 0.06)
    long = np.maximum(1.15 * long, 0.85 * wide)
    return LevelSheets(centres - off_axis, wide, long)


def _camera(
    layout: TreeLayout, centre: complex, zoom: float, shift: complex, openness: float, least_spread: float
) -> Camera:
    stage, depth = layout.stage, max(layout.tree.depth, 1)
    length, tilt = max(stage.height, 0.7 * stage.width), -_OPEN_RADIANS * openness
    spread, shift = max(openness, least_spread) * 0.9 * length / (depth + 1), shift + stage.centre
    camera = Camera(centre.real, centre.imag, (depth - 1) / 2, zoom, tilt, distance=3.5 * length, spread=spread)
    return replace(camera, shift_x=shift.real, shift_y=shift.imag)


@lru_cache(maxsize=4)
def _fit_when_open(layout: TreeLayout) -> tuple[float, complex]:
    """The zoom and shift that bring the open tree's nodes, sheets and roots on to the stage."""
    stage, sheets = layout.stage, level_sheets(layout)
    camera = _camera(layout, stage.centre, 1.0, -stage.centre, 1.0, 0.0)
    angles = np.linspace(0, 2 * np.pi, 24)[:, None]
    rims = sheets.centres + sheets.rx * np.cos(angles) + 1j * sheets.ry * np.sin(angles)
    root = layout.foot - 1j * layout.root_reach.real * 0.9
    positions = np.concatenate([layout.centres, rims.ravel(), [root]])
    levels = np.concatenate([layout.tree.levels, np.tile(np.arange(len(sheets.rx)), len(angles)), [-0.5]])
    x, y, _ = camera.project(positions.real, positions.imag, levels)
    box = _bounding_box(x + 1j * y, np.pad(layout.radii + 0.06, (0, len(x) - len(layout.radii))))
    zoom = min(stage.width / box.width, stage.height / box.height)
    return zoom, -zoom * box.centre


def _bounding_box(centres: Points, radii: Floats) -> Box:
    lows, highs = centres - radii * (1 + 1j), centres + radii * (1 + 1j)
    return Box(float(lows.real.min()), float(lows.imag.min()), float(highs.real.max()), float(highs.imag.max()))
