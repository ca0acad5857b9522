"""Parts of the centre square, as boxes in photo units."""

import numpy as np
from numpy.typing import ArrayLike

from pellucid.engine import Box, Floats

SQUARE = Box(-1.0, -1.0, 1.0, 1.0)
"""What the network saw of a photograph."""
_POSITIONS = 25
"""How many places a patch is tried at, each way."""


def cell_box(row: int, column: int, rows: int, columns: int) -> Box:
    """One cell of a grid over the centre square, such as a heat map's. Row 0 is at the top."""
    return Box(2 * column / columns - 1, 1 - 2 * (row + 1) / rows, 2 * (column + 1) / columns - 1, 1 - 2 * row / rows)


def hottest_patch(heat: ArrayLike, side: float = 80 / 224) -> Box:
    """The square that covers most of a heat map (rows x columns). `side` is a share of the centre square's."""
    values = np.asarray(heat, float)
    starts = np.linspace(0, 1 - side, _POSITIONS)

    def covered(cells: int) -> Floats:
        """Positions x cells: how much of each cell a patch covers, along one axis."""
        edges = np.linspace(0, 1, cells + 1)
        return np.diff(edges.clip(starts[:, None], starts[:, None] + side))

    totals = covered(values.shape[0]) @ values @ covered(values.shape[1]).T
    top, left = (2 * float(starts[index]) for index in divmod(int(totals.argmax()), _POSITIONS))
    return Box(left - 1, 1 - top - 2 * side, left - 1 + 2 * side, 1 - top)
