"""Preparing a picture's pixels for the GPU: sharp, and at a ladder of true Gaussian blurs.

Colours are premultiplied in linear light and stored as square roots, which 8 bits can hold without banding.
"""

import math
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from threadpoolctl import ThreadpoolController

from pellucid.engine.shapes.color import Floats, to_linear
from pellucid.engine.shapes.images import Pixels

BLURS = (0.0, *(2.0**power for power in range(-8, -1)))
"""Sigmas, as shares of the picture's longer side. A draw mixes the two nearest."""
_SIGMA_IN_TEXELS = 1.6
_MARGIN_IN_SIGMAS = 3.5
_LINEAR = to_linear(np.arange(256) / 255).astype("f4")
_ROWS_AT_ONCE = 64
_MOST_TEXELS_TO_BLUR = 512


def half_sides(rung: int, aspect: float) -> Floats:
    """Where a rung's right and top edges lie, in units of the picture's longer side from its centre."""
    return np.array([min(side, 1) / 2 + _MARGIN_IN_SIGMAS * BLURS[rung] for side in (aspect, 1 / aspect)])


def sharp_texels(pixels: Pixels) -> Pixels:
    texels = pixels.copy()
    for start in range(0, len(pixels), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        texels[rows, :, :3] = np.sqrt(_light(pixels[rows])[..., :3]) * 255 + 0.5
    return texels


def blurred_texels(pixels: Pixels, aspect: float) -> list[NDArray[Any]]:
    """Every rung but the sharp one. Each is made from the last, so that only the first costs anything."""
    light, ladder = _reduced(_light(pixels)), []
    # More threads would only take the cores from the drawing.
    with _thread_pools().limit(limits=1):
        for rung in range(1, len(BLURS)):
            sigma = math.sqrt(BLURS[rung] ** 2 - BLURS[rung - 1] ** 2)
            before, after = half_sides(rung - 1, aspect), half_sides(rung, aspect)
            counts = np.ceil(2 * after / max(BLURS[rung] / _SIGMA_IN_TEXELS, 1 / max(pixels.shape))).astype(int)
            across, down = map(partial(_weights, sigma=sigma), light.shape[1::-1], before, counts, after)
            light = across @ np.tensordot(down, light, 1)
            ladder.append(np.concatenate([np.sqrt(light[..., :3]), light[..., 3:]], axis=-1, dtype="f2"))
    return ladder


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _reduced(light: Floats) -> Floats:
    """No larger than the first blur can show."""
    if (share := _MOST_TEXELS_TO_BLUR / max(light.shape)) >= 1:
        return light
    width, height = (math.ceil(side * share) for side in light.shape[1::-1])
    planes = (
        Image.fromarray(light[..., channel]).resize((width, height), Image.Resampling.BILINEAR) for channel in range(4)
    )
    return np.dstack([np.asarray(plane) for plane in planes])


def _light(pixels: Pixels) -> Floats:
    alpha = pixels[..., 3:] * np.float32(1 / 255)
    return np.concatenate([_LINEAR[pixels[..., :3]] * alpha, alpha], axis=-1)


def _weights(count: int, half: float, new_count: int, new_half: float, sigma: float) -> Floats:
    """The Gaussian weight of each old texel in each new one."""
    old, new = (((np.arange(n) + 0.5) / n * 2 - 1) * reach for n, reach in ((count, half), (new_count, new_half)))
    spacing = 2 * half / count
    # A picture too small to show the blur is smoothed just enough to hide its pixels.
    sigma = max(sigma, 0.6 * spacing)
    sigmas = (new[:, None] - old) / sigma
    weights = np.exp(-0.5 * sigmas**2) * (abs(sigmas) < 5) * spacing / (sigma * math.sqrt(2 * math.pi))
    return np.asarray(weights, "f4")
