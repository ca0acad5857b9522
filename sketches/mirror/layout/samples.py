"""Beside the picture, a sample of each stage and then the answer: in a column, or under an upright picture in a row."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pellucid.engine import Box, Floats, Page, Points

ANSWER_ROOM = 0.34
"""The height that the answer's words take."""
_COLUMN_RADII, _ROW_RADII = np.array([0.09, 0.12, 0.155, 0.225]), np.array([0.13, 0.17, 0.215, 0.3])
_GAP, _NAME_HEIGHT = 0.035, 0.16
_COLUMN_WIDTH, _WIDEST = 0.98, 4.3


class Samples(NamedTuple):
    """Where each stage's sample lies, in picture units."""

    points: Points
    radii: Floats
    names: tuple[Box, ...]
    """The room for each one's name."""
    answer: Box
    picture: Box
    """What is left for the picture."""
    in_row: bool


@lru_cache(maxsize=8)
def lay_out_samples(page: Page) -> Samples:
    """They grow from edges to things."""
    return _row(page) if page.box.height > page.box.width else _column(page)


def _column(page: Page) -> Samples:
    stage, half = page.stage, min(page.stage.right, _WIDEST / 2)
    width = min(_COLUMN_WIDTH, 0.72 * half)
    radii, left = _COLUMN_RADII * min(1.15 * width / _COLUMN_WIDTH, 1), half - width
    drops = np.cumsum(2 * radii + _GAP) - radii - _GAP
    top = stage.centre.imag + (drops[-1] + radii[-1] + ANSWER_ROOM) / 2
    points = left + radii[-1] + 1j * (top - drops)
    names = tuple(
        Box(point.real + radius + _GAP, point.imag - radius, half + 0.04, point.imag + radius)
        for point, radius in zip(points, radii, strict=True)
    )
    under = points[-1].imag - radii[-1] - 0.02
    picture = Box(-half - 0.04, stage.bottom - 0.06, left - 0.05, page.box.top)
    return Samples(points, radii, names, Box(left, under - ANSWER_ROOM, half, under), picture, False)


def _row(page: Page) -> Samples:
    stage = page.stage
    radii = _ROW_RADII * min(stage.height / 3, 1)
    widths = (2 * radii + 0.2) * stage.width / (2 * radii + 0.2).sum()
    floor = stage.bottom + ANSWER_ROOM + _NAME_HEIGHT
    points = stage.left + np.cumsum(widths) - widths / 2 + 1j * (floor + radii)
    names = tuple(
        Box.about(complex(point.real, floor - _NAME_HEIGHT / 2 - 0.025), width - 0.02, _NAME_HEIGHT)
        for point, width in zip(points, widths, strict=True)
    )
    answer = stage._replace(top=stage.bottom + ANSWER_ROOM)
    return Samples(points, radii, names, answer, page.box._replace(bottom=floor + 2 * radii[-1]), True)
