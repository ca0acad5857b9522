"""The camera: close to a few nodes, far enough for the whole tree, or round to the side of its opened levels."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pellucid.engine import Box, Camera, Floats, Places, mix
from pellucid.sketches.acdte.skeleton import Skeleton

_ZOOMS = (1.0, 3.2)
_SIDEWAYS = 1.1


class Framing(NamedTuple):
    x: float
    y: float
    nearness: float
    """The logarithm of the zoom, which blends at an even pace."""


class Sheets(NamedTuple):
    """An ellipse round each level's forks."""

    centres: Places
    rx: Floats
    ry: Floats


def framing_of(skeleton: Skeleton, nodes: tuple[int, ...]) -> Framing:
    stage = skeleton.stage
    if not nodes:
        return Framing(stage.centre.real, stage.centre.imag, 0.0)
    centres, radii = skeleton.centres[list(nodes)], skeleton.radii[list(nodes)]
    box = _around(centres, 0.2 + 1.3 * radii)
    zoom = min(stage.width / box.width, stage.height / box.height, _ZOOMS[1])
    if zoom <= _ZOOMS[0]:
        return framing_of(skeleton, ())
    # It looks no further past the tree's edge than it must.
    slack = (1 - 1 / zoom) / 2 * complex(stage.width, stage.height) + 0.2 * (1 + 1j) * min(zoom - 1, 1)
    off = box.centre - stage.centre
    x, y = np.clip(off.real, -slack.real, slack.real), np.clip(off.imag, -slack.imag, slack.imag)
    return Framing(stage.centre.real + x, stage.centre.imag + y, math.log(zoom))


def camera_of(skeleton: Skeleton, framing: Framing, opened: float, swung: float = 0.0) -> Camera:
    """`swung` gives a closed tree some depth, for a visitor who tilts it."""
    zoom, shift = _opened_fit(skeleton)
    x, y, nearness = (mix(own, whole, opened) for own, whole in zip(framing, framing_of(skeleton, ()), strict=True))
    return _camera(skeleton, complex(x, y), math.exp(nearness) * mix(1.0, zoom, opened), shift * opened, opened, swung)


def _camera(skeleton: Skeleton, centre: complex, zoom: float, shift: complex, opened: float, swung: float) -> Camera:
    stage, depth = skeleton.stage, max(skeleton.flock.tree.depth, 1)
    length = stage.height if skeleton.upright else stage.width
    tilt, turn = (-_SIDEWAYS, 0.0) if skeleton.upright else (0.0, -_SIDEWAYS)
    shift += stage.centre
    return Camera(
        centre.real,
        centre.imag,
        (depth - 1) / 2,
        zoom,
        tilt * opened,
        turn * opened,
        distance=3.5 * length,
        spread=max(opened, swung) * 0.9 * length / (depth + 1),
        shift_x=shift.real,
        shift_y=shift.imag,
    )


@lru_cache(maxsize=4)
def sheets_of(skeleton: Skeleton) -> Sheets:
    flock, boxes = skeleton.flock, []
    for level in range(flock.tree.depth):
        forks = [fork for fork in flock.forks if flock.levels[fork] == level]
        boxes.append(_around(skeleton.centres[forks], skeleton.radii[forks] + 0.1))
    centres = np.array([box.centre for box in boxes], complex)
    # They stand on the trunk's axis, and none is smaller than the one before it.
    aside = ((centres - skeleton.foot) / skeleton.heading).imag
    halves = np.array([(box.width, box.height) for box in boxes]).reshape(-1, 2) / 2
    long, wide = halves.T[::-1] if skeleton.upright else halves.T
    wide = np.maximum.accumulate(1.1 * (wide + abs(aside)) + 0.06)
    long = np.maximum(1.15 * long, 0.85 * wide)
    return Sheets(centres - 1j * skeleton.heading * aside, *((wide, long) if skeleton.upright else (long, wide)))


@lru_cache(maxsize=4)
def _opened_fit(skeleton: Skeleton) -> tuple[float, complex]:
    """The zoom and shift that bring the opened tree on to the stage."""
    stage, sheets = skeleton.stage, sheets_of(skeleton)
    camera = _camera(skeleton, stage.centre, 1.0, -stage.centre, 1.0, 0.0)
    turns = np.linspace(0, 2 * np.pi, 24)[:, None]
    rims = sheets.centres + sheets.rx * np.cos(turns) + 1j * sheets.ry * np.sin(turns)
    root = skeleton.foot - skeleton.heading * skeleton.roots.real * 0.9
    places = np.concatenate([skeleton.centres, rims.ravel(), [root]])
    levels = np.concatenate([skeleton.flock.levels, np.tile(np.arange(len(sheets.rx)), len(turns)), [-0.5]])
    x, y, _ = camera.project(places.real, places.imag, levels)
    box = _around(x + 1j * y, np.pad(skeleton.radii + 0.06, (0, len(x) - len(skeleton.radii))))
    for_names = 0.0 if skeleton.upright else 0.25
    zoom = min((stage.width - for_names) / box.width, stage.height / box.height)
    return zoom, -zoom * box.centre - for_names / 2


def _around(places: Places, radii: Floats) -> Box:
    lows, highs = places - radii * (1 + 1j), places + radii * (1 + 1j)
    return Box(float(lows.real.min()), float(lows.imag.min()), float(highs.real.max()), float(highs.imag.max()))
