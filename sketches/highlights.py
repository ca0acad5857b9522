"""A photo with rounded corners, lit where something was found in it. Pixels are RGBA bytes, (rows, columns, 4)."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from pellucid.engine import Floats, Pixels, ease, mix

PHOTO_PIXELS = 512
"""The shorter side of a highlighted photo."""
CORNER_POWER = 6
"""A photo's outline is a superellipse of this power. That rounds it so little that no heat is lost in a corner."""
_MOST_EXCESS = 2
"""How much longer than wide a photo is shown, in widths. Only a damaged study holds a longer one."""


def resized(values: NDArray[np.generic], side: int) -> Floats:
    """A square of values or of pixels, at another size."""
    return np.asarray(Image.fromarray(values).resize((side, side), Image.Resampling.BICUBIC), "f4")


def rounded(photo: Pixels) -> Pixels:
    """A photo with its corners cut off, in place."""
    photo[..., 3] = photo[..., 3] * _corners(*photo.shape[:2])
    return photo


def highlighted(photo: Pixels, heat: Floats, color: Floats, unlit: float = 0.3) -> Pixels:
    """A photo that is bright where a heat map is, and has a line round where that passes half its peak.

    The heat map lies over the centre square, which is all that the network saw. Its light fades out just beyond.
    `unlit` is a factor on the brightness of the rest.
    """
    heat = resized(heat.astype("f4"), PHOTO_PIXELS)
    heat = heat / max(heat.max(), 1e-9)
    slope = np.hypot(*np.gradient(heat)) + 1e-6
    excess = np.minimum(np.divide(photo.shape[:2], min(photo.shape[:2])) - 1, _MOST_EXCESS)
    margins = [(margin, margin) for margin in np.round(excess * PHOTO_PIXELS / 2).astype(int)]
    line = np.pad(ease(abs(heat - 0.5) / slope, 1.8, 0.6), margins)[..., None]
    down, across = (np.linspace(-1, 1, PHOTO_PIXELS + 2 * margin) for margin, _ in margins)
    beyond = np.maximum(abs(down[:, None]) * (1 + excess[0]), abs(across) * (1 + excess[1]))
    lit = np.pad(ease(heat, 0.15, 0.6), margins, mode="edge") * ease(beyond, 1.12, 1)
    pixels = np.asarray(ImageOps.fit(Image.fromarray(photo), (len(across), len(down))), "f4")
    pixels[..., :3] = mix(pixels[..., :3] * mix(unlit, 1.0, lit)[..., None], 255 * color, line)
    pixels[..., 3] *= _corners(len(down), len(across))
    return pixels.astype(np.uint8)


@lru_cache(maxsize=4)
def _corners(rows: int, columns: int) -> Floats:
    down, across = np.linspace(-1, 1, rows)[:, None], np.linspace(-1, 1, columns)
    return ease((across**CORNER_POWER + down**CORNER_POWER) ** (1 / CORNER_POWER), 1, 0.99)
