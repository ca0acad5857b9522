"""Words that stay legible on any ground, and over any artwork."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

import numpy as np

from pellucid.engine.house_style import NO_STYLE, HouseStyle
from pellucid.engine.layout.label import clearings
from pellucid.engine.playing.controls.row import CHEVRON_EMS, NOTE_EMS, Cell
from pellucid.engine.shapes.batch import Batch, Side
from pellucid.engine.shapes.box import Box
from pellucid.engine.shapes.color import contrast
from pellucid.engine.shapes.split import Split
from pellucid.engine.shapes.strokes import Strokes
from pellucid.engine.text import Text
from pellucid.engine.theme import DARK, PAPER, TEXT_CONTRAST

_NOTE_DROP = 0.76
"""In ems, from the middle of a label to that of its small print."""
_LEAST_CONTRAST = 6.0
"""More than the 4.5 that is asked for, since thin strokes never reach their full colour."""


@lru_cache(maxsize=64)
def ink_on(background: tuple[float, ...], style: HouseStyle = NO_STYLE, quiet: bool = True) -> str:
    """An ink that is legible there: the style's, a built-in one, or black or white. Muted is too thin on paper."""
    for theme in style.themes:
        if contrast(ink := theme.muted if quiet and theme.blend == "glow" else theme.ink, background) >= TEXT_CONTRAST:
            return ink
    inks = (DARK.muted if quiet else DARK.ink, DARK.ink, PAPER.ink)
    strongest = max(("#000000", "#ffffff"), key=lambda ink: float(contrast(ink, background)))
    return next((ink for ink in inks if contrast(ink, background) >= _LEAST_CONTRAST), strongest)


def sides_of(background: Split) -> list[tuple[Side | None, tuple[float, ...]]]:
    """Each side of a background with its colour, or only the side None if both are alike."""
    left, right = (tuple(np.asarray(color).tolist()) for color in background[:2])
    return [(None, left)] if left == right else [("left", left), ("right", right)]


@lru_cache(maxsize=128)
def lettered(
    cells: tuple[Cell, ...], side: Side | None, background: tuple[float, ...], style: HouseStyle
) -> Sequence[Batch]:
    """Each label on a soft patch of the background's colour, which shows only where the artwork runs under it."""
    if not cells:
        return ()
    return clearings([_clearing(cell) for cell in cells], background, side=side), *(
        batch for cell in cells for batch in _label(cell, ink_on(background, style, not cell.button.strong), side)
    )


def _clearing(cell: Cell) -> Box:
    """It reaches further down than up, so that it does not dim a hint above it."""
    half, below = cell.ink_width / 2 + 0.5 * cell.size, 1.4 if cell.button.note else 1.0
    return Box(cell.x - half, cell.y - below * cell.size, cell.x + half, cell.y + 0.88 * cell.size)


def _label(cell: Cell, ink: str, side: Side | None) -> Iterator[Batch]:
    button, chevron, size = cell.button, cell.button.chevron, cell.size
    text = partial(Text, font=cell.font, color=ink, side=side, space="screen")
    if button.label:
        x = cell.x - chevron * CHEVRON_EMS * size / 2
        yield text(button.label, x, cell.y, size=size * (1.15 if button.symbol else 1))
    if button.note:
        yield text(button.note, cell.x, cell.y - _NOTE_DROP * size, size=NOTE_EMS * size)
    if chevron:
        tip = cell.x + chevron * cell.ink_width / 2 - chevron * size * 0.3 * (not button.label)
        across, up = tip - chevron * size * np.array([0.3, 0, 0.3]), cell.y + size * np.array([0.27, -0.03, -0.33])
        yield Strokes(across, up, width=size * 0.075, color=ink, side=side, space="screen")
