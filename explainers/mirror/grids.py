"""The sizes of a reading's grids, and moving values from one grid to another."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Floats = NDArray[np.float32]
Shape = tuple[int, int]
"""Rows and columns."""

_INPUT_PIXELS = 320 * 180
"""How many pixels the network gets, if it takes pictures of any shape."""
CELL_PIXELS = 4
"""The side of a first stage's cell in that picture."""
_MOST_ASPECT = 4
"""A picture that is longer than this, either way, is squeezed."""


def grid_shape(cells: int, aspect: float) -> Shape:
    """A grid of about so many square cells, for a picture whose width over its height is `aspect`."""
    aspect = min(max(aspect, 1 / _MOST_ASPECT), _MOST_ASPECT)
    return max(1, round(math.sqrt(cells / aspect))), max(1, round(math.sqrt(cells * aspect)))


def network_picture(picture: NDArray[np.uint8], side: int | None) -> NDArray[np.uint8]:
    """The whole picture as the network gets it: in its own shape, or squeezed into a square if it needs that `side`."""
    rows, columns = grid_shape(_INPUT_PIXELS // CELL_PIXELS**2, picture.shape[1] / picture.shape[0])
    size = (side, side) if side else (CELL_PIXELS * columns, CELL_PIXELS * rows)
    return np.asarray(Image.fromarray(picture).resize(size, Image.Resampling.BICUBIC, reducing_gap=2))


def resized_mask(mask: NDArray[np.floating], shape: Shape) -> Floats:
    """A mask over a picture, (rows, columns) from 0 to 1, on another grid over the same picture."""
    image = Image.fromarray(np.nan_to_num(np.asarray(mask, np.float32)).clip(0, 1))
    method = Image.Resampling.BOX if image.width >= shape[1] else Image.Resampling.BILINEAR
    return np.asarray(image.resize(shape[::-1], method), np.float32)


def interpolated(values: Floats, shape: Shape) -> Floats:
    """Values (rows, columns, channels) at the centres of another grid's cells, by linear interpolation."""
    rows, columns, channels = values.shape
    if (rows, columns) == shape:
        return values
    across = _weights(columns, shape[1]) @ values
    return (_weights(rows, shape[0]) @ across.reshape(rows, -1)).reshape(*shape, channels)


@lru_cache(maxsize=64)
def _weights(given: int, wanted: int) -> Floats:
    """(wanted, given): each new cell as a mix of the two given ones that are nearest."""
    places = ((np.arange(wanted) + 0.5) * given / wanted - 0.5).clip(0, given - 1)
    return np.asarray((1 - np.abs(places[:, None] - np.arange(given))).clip(min=0), np.float32)
