"""Words that stay legible on any ground, and over any artwork."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from pellucid.engine.house_style import NO_STYLE, HouseStyle
from pellucid.engine.layout.label import clearings
from pellucid.engine.playing.controls.row import CHEVRON_EMS, Cell
from pellucid.engine.shapes.batch import Batch, Side
from pellucid.engine.shapes.box import Box
from pellucid.engine.shapes.color import contrast
from pellucid.engine.shapes.split import Split
from pellucid.engine.shapes.strokes import Strokes
from pellucid.engine.text import Text
from pellucid.engine.theme import DARK, PAPER, TEXT_CONTRAST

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
    boxes = [Box.about(complex(cell.x, cell.y), cell.ink_width + 0.8 * cell.size, 1.9 * cell.size) for cell in cells]
    return clearings(boxes, background, side=side), *(
        batch for cell in cells for batch in _label(cell, ink_on(background, style), side)
    )


def _label(cell: Cell, ink: str, side: Side | None) -> Iterator[Batch]:
    edge, size = cell.button.edge, cell.size
    if cell.button.label:
        x, larger = cell.x - edge * CHEVRON_EMS * size / 2, 1.15 if cell.button.symbol else 1
        yield Text(
            cell.button.label, x, cell.y, size=size * larger, font=cell.font, color=ink, side=side, space="screen"
        )
    if edge:
        tip = cell.x + edge * cell.ink_width / 2
        across, up = tip - edge * size * np.array([0.3, 0, 0.3]), cell.y + size * np.array([0.27, -0.03, -0.33])
        yield Strokes(across, up, width=size * 0.075, color=ink, side=side, space="screen")
