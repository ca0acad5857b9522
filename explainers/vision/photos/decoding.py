"""A photo file, cut to what a network sees and what a visitor is shown."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from pellucid.common.errors import UserError
from pellucid.common.photos.bit_depth import Peak, read_deep
from pellucid.common.photos.decoding import FORMATS, decoding_errors, read_photo

Pixels = NDArray[np.uint8]
"""8-bit sRGB, rows x columns x 3, or a batch of such images."""

MIN_SIDE = 32
"""In pixels. A smaller photo is refused."""
_LONGEST = 3
"""The longer side of a photo as it is shown, at most, as a multiple of the shorter."""


def read_square(path: Path | str, size: int, white: float | None = None) -> Pixels:
    """What the network sees of a photo: its centre square, `size` x `size` x 3. `white` is as in `read_photo`."""
    image = read_photo(path, at_least=size, white=white)
    _check_sides(path, *image.size)
    return np.array(ImageOps.fit(image, (size, size), Image.Resampling.BICUBIC))


def read_whole(path: Path | str, size: int, white: float | None = None) -> Pixels:
    """The photo to show, with `size` pixels on its shorter side. Its centre square is what `read_square` gives.

    Only a panorama is cut, to three times that length.
    """
    image = read_photo(path, at_least=size, white=white)
    _check_sides(path, *image.size)
    # Both margins are whole pixels, so that the centre square lies exactly on the grid.
    width, height = (size + 2 * round(size * (min(side / min(image.size), _LONGEST) - 1) / 2) for side in image.size)
    return np.array(ImageOps.fit(image, (width, height), Image.Resampling.BICUBIC))


def read_peak(path: Path | str) -> Peak | None:
    """The largest value in a photo of more than 8 bits, or None for any other photo."""
    with decoding_errors(path):
        deep = read_deep(path, FORMATS)
    if deep:
        _check_sides(path, deep.colours.shape[1], deep.colours.shape[0])
    return deep.peak() if deep else None


def _check_sides(path: Path | str, width: int, height: int) -> None:
    if min(width, height) < MIN_SIDE:
        raise UserError(f"{path} is only {width}x{height} pixels. A photo needs {MIN_SIDE} on each side.")
