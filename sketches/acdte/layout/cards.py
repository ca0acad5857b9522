"""Photos and answers that stand on the screen: the guess, the verdict and the gallery of strays.

Lengths are in picture units.
"""

from typing import NamedTuple

import numpy as np

from pellucid.engine import Box, Page, ease
from pellucid.sketches.acdte.layout.tree_layout import TreeLayout

_CHOICE_HEIGHT = 0.3
_VERDICT_ROW_HEIGHT, _EMBLEM_SIDE = 0.215, 0.17
_LEAST_CARD_WIDTH, _MOST_CARD_SIDE, _CARD_GAP = 0.9, 0.86, 0.1
_STRAY_ROW_HEIGHT, _STRAY_EMBLEM_SIDE = 0.125, 0.115
_STRAY_LABEL_HEIGHT = 2 * _STRAY_ROW_HEIGHT + 0.01


class VerdictRow(NamedTuple):
    """Who answers, as a small picture, and the room for their name and their answer beside it."""

    emblem: Box
    words: Box


def guess_boxes(page: Page, count: int) -> tuple[Box, list[Box]]:
    """The photo that is to be guessed, and so many answers in a column beside it or under it."""
    stage, column = page.stage, count * _CHOICE_HEIGHT
    if stage.height - column > 0.7 * stage.width:
        side = min(stage.width, stage.height - column - 0.32)
        photo = Box.about(stage.centre + 0.5j * column, side, side)
        width, middle = stage.width, complex(0, photo.bottom - 0.16 - column / 2)
    else:
        side = min(stage.height - 0.2, 0.58 * stage.width)
        width = min(stage.width - side - 0.1, 1.1)
        photo = Box.about(stage.centre - (width + 0.1) / 2, side, side)
        middle = complex(photo.right + 0.1 + width / 2, photo.centre.imag)
    rows = (middle - 1j * _CHOICE_HEIGHT * (row - (count - 1) / 2) for row in range(count))
    return photo, [Box.about(centre, width, _CHOICE_HEIGHT) for centre in rows]


def verdict_rows(layout: TreeLayout, count: int) -> list[VerdictRow]:
    """So many rows from the top down, to the right of the trunk and opposite the photo."""
    photo = layout.photo_box
    right, width = -photo.left, min(0.78, 0.36 * layout.stage.width)
    centres = (photo.bottom + _VERDICT_ROW_HEIGHT * (count - row - 0.5) for row in range(count))
    return [_row(Box(right - width, y - 0.09, right, y + 0.09), _EMBLEM_SIDE) for y in centres]


def stray_rows(photo: Box) -> list[VerdictRow]:
    """The two rows above a stray's photo."""
    left, centres = photo.left + 0.03, (photo.top + 0.005 + _STRAY_ROW_HEIGHT * row for row in (1.5, 0.5))
    return [_row(Box(left, y - 0.055, photo.right, y + 0.055), _STRAY_EMBLEM_SIDE) for y in centres]


def _row(box: Box, emblem_side: float) -> VerdictRow:
    emblem = Box.about(box.at(-1) + emblem_side / 2, emblem_side, emblem_side)
    return VerdictRow(emblem, box._replace(left=emblem.right + 0.035))


def gallery_boxes(page: Page, most: int) -> tuple[list[Box], Box]:
    """Squares for up to so many strays, in an arch with their answers above them, and the room for the tree."""
    stage = page.stage
    top = stage.top - _STRAY_LABEL_HEIGHT
    if stage.height > 1.5 * stage.width:  # Two side by side, and one above them.
        side, count = min(0.84, 0.28 * stage.height), min(most, 3)
        x = (stage.width - side) / 2 * np.linspace(-1, 1, count) * (count > 1)
        drop = (side + _STRAY_LABEL_HEIGHT + 0.03) * (x != 0) * (count == 3)
        ceiling = top - drop.max() - side
    else:
        count = min(most, max(int(stage.width / _LEAST_CARD_WIDTH), 1))
        step = min(stage.width / count, _MOST_CARD_SIDE + 4 * _CARD_GAP)
        side = min(step - _CARD_GAP, _MOST_CARD_SIDE, 0.47 * stage.height)
        x = step * (np.arange(count) - (count - 1) / 2)
        drop, ceiling = min(0.2 * stage.height, 0.32) * ease(abs(x), 0.5, 1.3), top - side
    boxes = [Box.about(centre, side, side) for centre in x + 1j * (top - side / 2 - drop)]
    return boxes, stage._replace(top=float(ceiling) - 0.03)
