"""A table holds how each concept of a class stands, or each of its sparks: (fields, concepts) or (fields, photos).

Tables are plain arrays, so the way from one shot to another is a weighted mean of theirs.
"""

from enum import IntEnum

import numpy as np

from pellucid.engine import Floats, Points

BODY_RADIUS = 0.39
"""The radius of what shows of a concept's picture, as a share of its size. The rest of its canvas is clear."""
_LEAST_SIZE = 0.04
"""Of the largest picture's, so that a concept with no share can still be found."""


class Field(IntEnum):
    """The rows of a table. Lengths are in picture units."""

    X = 0
    Y = 1
    DEPTH = 2
    """Toward the viewer. It shows only when the piece is tilted."""
    SIZE = 3
    """The side of a picture's canvas, or the radius of a spark."""
    BLUR = 4
    OPACITY = 5
    SWAY = 6
    """How far it wanders from its position."""
    PROGRESS = 7
    """A concept's way through its optimisation, from 0, which is noise, to 1."""
    HAZE = 8
    """A factor on the opacity of the haze round a spark."""
    FILAMENT = 9
    """A factor on the opacity of the line from a spark to its concept."""


def new_table(positions: Points, **fields: Floats | float) -> Floats:
    """A table with a column for each position. Keywords are fields in lower case, and the others are 0."""
    return changed(np.zeros((len(Field), len(positions))), positions, **fields)


def changed(table: Floats, positions: Points | None = None, **fields: Floats | float) -> Floats:
    """A copy of a table with other positions or fields, given as for `new_table`."""
    table = table.copy()
    if positions is not None:
        table[Field.X], table[Field.Y] = positions.real, positions.imag
    for name, values in fields.items():
        table[Field[name.upper()]] = values
    return table


def relative_sizes(weights: Floats) -> Floats:
    """The sides of pictures whose areas are in proportion to these weights, with 1 for a weight of 1."""
    return np.maximum(np.sqrt(weights), _LEAST_SIZE)


def positions_in(table: Floats) -> Points:
    """Each column's x + iy."""
    return np.asarray(table[Field.X] + 1j * table[Field.Y])
