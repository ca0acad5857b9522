"""Telling whether a file shows a linked photo, whatever its size or compression. It is a perceptual hash."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_SIDE, _FREQUENCIES = 64, 16
_COSINES = np.cos(np.pi * np.arange(1, _FREQUENCIES + 1)[:, None] * (np.arange(_SIDE) + 0.5) / _SIDE)
_MOST_BITS_CHANGED = 24
"""Of 256."""
_ASPECT_TOLERANCE = 0.02


def fingerprint(image: Image.Image) -> NDArray[np.uint8]:
    """32 bytes: the signs of the lowest frequencies of its brightness."""
    grey = np.asarray(image.convert("F").resize((_SIDE, _SIDE), Image.Resampling.LANCZOS))
    return np.packbits(_COSINES @ grey @ _COSINES.T > 0)


def is_alike(image: Image.Image, wanted: NDArray[np.uint8], aspect: float) -> bool:
    """Whether this is the photo with that fingerprint and aspect, uncropped and the same way round."""
    if abs(math.log(image.width / image.height / aspect)) > _ASPECT_TOLERANCE:
        return False
    return int(np.bitwise_count(fingerprint(image) ^ wanted).sum()) <= _MOST_BITS_CHANGED
